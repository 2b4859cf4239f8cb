"""The homotopy's tableau for wide data, from the pseudoinverse of the active columns.

Each row of the tableau is one product with A, so no p × p matrix is needed. A column
that enters or leaves changes the pseudoinverse Gaa⁻¹Aaᵀ by a rank-one update.

Greville (1960), "Some Applications of the Pseudoinverse of a Matrix", SIAM Review 2.
"""

import numpy as np

from .._linalg.arrays import compute_column_norms, multiply_sparse_rows
from ..objective import Indices, Matrix, Vector
from .tableau import Tableau


class PseudoinverseTableau(Tableau):
    """All columns start free."""

    def __init__(self, A: Matrix) -> None:
        self.squared_norms = compute_column_norms(A) ** 2
        self._A = A
        self._active_count = 0
        self._slots: dict[int, int] = {}  # of each active column, in these three arrays
        self._active = np.empty(len(A), dtype=np.intp)
        self._active_columns = np.empty((len(A), len(A)))  # one in each row
        self._pseudoinverse = np.empty((len(A), len(A)))
        # The last row computed is `direction` A, and `weights` in the active columns.
        self._direction = np.empty(0)
        self._weights = np.empty(0)

    def compute_row(self, j: int) -> Vector:
        k = self._active_count
        pseudoinverse = self._pseudoinverse[:k]
        if j in self._slots:
            direction = pseudoinverse[self._slots[j]].copy()
            weights = -pseudoinverse.dot(direction)
            row = direction.dot(self._A)
        else:
            column = self._A[:, j].copy()
            weights = pseudoinverse.dot(column)
            direction = column - weights.dot(self._active_columns[:k])
            # Without a second projection, the error grows with each collinear column.
            correction = pseudoinverse.dot(direction)
            direction -= correction.dot(self._active_columns[:k])
            weights += correction
            row = direction.dot(self._A)
            row[j] = direction.dot(direction) if k < len(column) else 0
        row[self._active[:k]] = weights
        self._direction = direction
        self._weights = weights
        return row

    def sweep(self, j: int, row: Vector) -> None:
        k = self._active_count
        new_row = self._direction / row.item(j)
        self._pseudoinverse[:k] -= self._weights[:, None].dot(new_row[None])
        if j in self._slots:
            self._remove_slot(self._slots.pop(j))
        else:
            self._slots[j] = k
            self._active[k] = j
            self._active_columns[k] = self._A[:, j]
            self._pseudoinverse[k] = new_row
            self._active_count += 1

    def multiply_gram(self, rows: Matrix) -> Matrix:
        return multiply_sparse_rows(rows, self._A.T) @ self._A

    def take_gram(self, columns: Indices) -> Matrix:
        part = self._A[:, columns]
        return part.T @ part

    def _remove_slot(self, slot: int) -> None:
        """Free `slot`, by moving the last active column into it."""
        self._active_count -= 1
        last = self._active_count
        if slot < last:
            for array in self._active, self._active_columns, self._pseudoinverse:
                array[slot] = array[last]
            self._slots[self._active.item(slot)] = slot
