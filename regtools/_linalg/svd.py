"""The thin singular value decomposition A = U diag(s) Vᵀ, in three representations."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..objective import Matrix, Vector
from . import backend
from .arrays import (
    BLOCK_SIZE,
    MIN_PRODUCT_ROWS,
    compute_column_norms,
    multiply_rows,
    split_rows,
)
from .cholesky import MIN_GRAM_RCOND

MIN_QR_ASPECT_RATIO = 2


@dataclass(frozen=True, eq=False)
class SVD(ABC):
    """Products with the factors. The singular values `s` are in descending order."""

    s: Vector

    @abstractmethod
    def get_left_vectors(self) -> Matrix:
        """Return U, which the caller must not modify."""

    @abstractmethod
    def project_rows(self, rows: Matrix) -> Matrix:
        """Return rows V."""

    @abstractmethod
    def expand(self, coordinates: Matrix, out: Matrix | None = None) -> Matrix:
        """Return coordinates Vᵀ."""

    def project_responses(self, responses: Matrix) -> Matrix:
        """Return responses U."""
        return responses @ self.get_left_vectors()

    def project_response(self, response: Vector, moment: Vector) -> Vector:
        """Return response U, given also `moment` = response A."""
        return self.project_responses(response)

    def compute_principal_scores(self) -> Matrix:
        """Return AV = U diag(s) as a new array."""
        return self.get_left_vectors() * self.s

    def compute_ridge_gains(self, l2s: Vector) -> Matrix:
        """Return s / (s² + l2), which replaces 1/s in ridge, with a row for each l2."""
        return self.s / (self.s**2 + l2s[:, None])


@dataclass(frozen=True, eq=False)
class _SVDWithRightVectors(SVD):
    V: Matrix

    def project_rows(self, rows: Matrix) -> Matrix:
        return rows @ self.V

    def expand(self, coordinates: Matrix, out: Matrix | None = None) -> Matrix:
        return np.matmul(coordinates, self.V.T, out=out)


@dataclass(frozen=True, eq=False)
class ExplicitSVD(_SVDWithRightVectors):
    """With both factors stored."""

    U: Matrix

    def get_left_vectors(self) -> Matrix:
        return self.U


@dataclass(frozen=True, eq=False)
class TallGramSVD(_SVDWithRightVectors):
    """From the eigenvectors of AᵀA. Ridge needs neither U = AV/s nor A itself."""

    get_matrix: Callable[[], Matrix]

    @cached_property
    def _left_vectors(self) -> Matrix:
        return self.get_matrix() @ (self.V / self.s)

    def get_left_vectors(self) -> Matrix:
        return self._left_vectors

    def project_responses(self, responses: Matrix) -> Matrix:
        return responses @ self.get_matrix() @ self.V / self.s

    def project_response(self, response: Vector, moment: Vector) -> Vector:
        return moment @ self.V / self.s

    def compute_principal_scores(self) -> Matrix:
        return self.get_matrix() @ self.V


@dataclass(frozen=True, eq=False)
class WideGramSVD(SVD):
    """From the eigenvectors of AAᵀ. V = AᵀU/s is as large as A, and is never formed."""

    U: Matrix
    A: Matrix

    def get_left_vectors(self) -> Matrix:
        return self.U

    def project_rows(self, rows: Matrix) -> Matrix:
        return rows @ self.A.T @ self.U / self.s

    def expand(self, coordinates: Matrix, out: Matrix | None = None) -> Matrix:
        return multiply_rows(coordinates / self.s @ self.U.T, self.A, out)


def refine_gram_svd(
    A: Matrix, eigenvalues: Vector, V: Matrix, rank: int
) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s and V of a tall A, from all descending eigenpairs of AᵀA.

    Below MIN_GRAM_RCOND of the largest, the eigenvalues have lost over six digits, but
    their eigenvectors still span the right subspace. So factorize the Gram matrix of
    A's part in that subspace. `V` is overwritten.
    """
    k = np.count_nonzero(eigenvalues > MIN_GRAM_RCOND * eigenvalues[0])
    strong_s = np.sqrt(eigenvalues[:k])
    U = A @ V
    strong = U[:, :k]
    weak = U[:, k:]
    strong /= strong_s
    # Rounding tilts the two subspaces toward each other, by these angles.
    overlaps = strong.T @ weak
    angles = overlaps / strong_s[:, None]
    strong_change = V[:, k:] @ angles.T
    V[:, k:] -= V[:, :k] @ angles
    V[:, :k] += strong_change
    blocks = split_rows(len(U), len(V), MIN_PRODUCT_ROWS)
    for rows in blocks:
        weak[rows] -= strong[rows] @ overlaps

    ascending, rotation = backend.factorize_symmetric(weak.T @ weak)
    weak_s = np.sqrt(ascending[::-1][: rank - k])
    rotation = np.asfortranarray(rotation[:, ::-1][:, : rank - k])
    V[:, k:rank] = V[:, k:] @ rotation
    rotation /= weak_s
    for rows in blocks:
        U[rows, k:rank] = weak[rows] @ rotation
    return U[:, :rank], np.concatenate([strong_s, weak_s]), V[:, :rank]


def factorize_scaled_columns(A: Matrix, units: Vector) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s and V of A / units, with one temporary array of A's size."""
    if len(A) >= A.shape[1]:
        return _factorize_tall(np.divide(A, units, order="F"))
    V, s, U = _factorize_tall(np.divide(A, units, order="C").T)
    return U, s, V


def _factorize_tall(scratch: Matrix) -> tuple[Matrix, Vector, Matrix]:
    n, p = scratch.shape
    if scratch.size <= BLOCK_SIZE or n < MIN_QR_ASPECT_RATIO * p:
        return backend.factorize_svd(scratch)
    # LAPACK's SVD would allocate U beside its input. Here U overwrites Q.
    Q, R = backend.factorize_qr(scratch)
    rotation, s, V = backend.factorize_svd(R)
    for rows in split_rows(len(Q), len(s), MIN_PRODUCT_ROWS):
        Q[rows] = Q[rows] @ rotation
    return Q, s, V


def rescale_columns(svd: ExplicitSVD, units: Vector) -> ExplicitSVD:
    """Return the SVD of A diag(units), given that of A."""
    if len(svd.s) == 0 or (units == units[0]).all():
        return ExplicitSVD(svd.s * units.max(initial=0), svd.V, svd.U)
    graded = svd.V * svd.s * units[:, None]
    order = np.argsort(-compute_column_norms(graded.T))
    graded = np.asfortranarray(graded[order])
    V, s, rotation = backend.factorize_graded_svd(graded)
    return ExplicitSVD(s, V[np.argsort(order)], svd.U @ rotation)
