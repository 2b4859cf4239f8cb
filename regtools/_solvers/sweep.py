"""The homotopy's tableau, stored and updated by the sweep operator.

Sweeping one column in or out changes the rest of the tableau by a rank-one update.

Goodnight (1979), "A Tutorial on the SWEEP Operator", The American Statistician 33(3).
"""

import numpy as np

from .._linalg import backend
from .._linalg.arrays import multiply_sparse_rows, split_rows
from .._linalg.cholesky import solve_factored
from ..objective import Indices, Matrix, Vector
from .tableau import Tableau

UPDATE_BATCH_SIZE = 64  # rank-one updates to defer, and apply as one matrix product
STRIP_HEIGHT = 128  # rows of the upper triangle that one such product updates


class SweepTableau(Tableau):
    """The tableau, stored as `base − leftᵀ right`. All columns start free.

    It is symmetric, so each strip of rows is updated only from its diagonal block on.
    """

    def __init__(self, gram: Matrix) -> None:
        self.squared_norms = gram.diagonal()
        self._gram = gram
        self._base = gram.copy()
        self._strips = split_rows(len(gram), 1, block_size=STRIP_HEIGHT)
        self._updates = np.empty((2, UPDATE_BATCH_SIZE, len(gram)))
        self._left = self._updates[0]
        self._right = self._updates[1]
        self._update_count = 0

    def compute_row(self, j: int) -> Vector:
        k = self._update_count
        if j >= STRIP_HEIGHT:
            self._base[j, :j] = self._base[:j, j]
        return self._base[j] - self._left[:k, j].dot(self._right[:k])

    def sweep(self, j: int, row: Vector) -> None:
        k = self._update_count
        pivot = row.item(j)  # negative if the column is active
        new_row = row / abs(pivot)
        self._right[k] = row
        self._left[k] = new_row if pivot > 0 else -new_row
        new_row[j] = -1 / pivot
        end = j + STRIP_HEIGHT
        self._base[j] = new_row
        self._base[:end, j] = new_row[:end]
        self._updates[:, :, j] = 0  # row and column j are now up to date
        self._update_count += 1
        if self._update_count == UPDATE_BATCH_SIZE:
            self._apply_updates()

    def multiply_gram(self, rows: Matrix) -> Matrix:
        return multiply_sparse_rows(rows, self._gram)

    def take_gram(self, columns: Indices) -> Matrix:
        return self._gram[columns[:, None], columns]

    def _apply_updates(self) -> None:
        for strip in self._strips:
            start = strip.start
            self._base[strip, start:] -= self._left[:, strip].T @ self._right[:, start:]
        self._update_count = 0


class FactoredTableau(SweepTableau):
    """A tableau whose leading columns start active, given R with RᵀR = Gaa.

    Few of those columns leave, so the term −Gaa⁻¹ is left out of `base`, and its rows
    are computed from R on demand.
    """

    def __init__(self, gram: Matrix, R: Matrix) -> None:
        super().__init__(gram)
        k = len(R)
        self._R = R
        self._unswept_mask = np.ones(k)  # a sweep stores its whole row and column
        half_solved = backend.solve_triangular(R, gram[k:, :k].T, transpose=True)
        weights = backend.solve_triangular(R, half_solved)
        self._base[:k, :k] = 0
        self._base[:k, k:] = weights
        self._base[k:, :k] = weights.T
        self._base[k:, k:] -= half_solved.T @ half_solved

    def compute_row(self, j: int) -> Vector:
        row = super().compute_row(j)
        k = len(self._R)
        if j < k and self._unswept_mask[j]:
            unit = np.zeros(k)
            unit[j] = 1
            row[:k] -= solve_factored(self._R, unit) * self._unswept_mask
        return row

    def sweep(self, j: int, row: Vector) -> None:
        super().sweep(j, row)
        if j < len(self._R):
            self._unswept_mask[j] = 0
