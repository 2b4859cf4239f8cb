"""The three uses that working sets make of a large matrix A, stored or not."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..objective import Indices, Matrix, Vector
from .arrays import multiply_rows, multiply_sparse_rows, take_columns


class Columns(ABC):
    """The columns of A."""

    @abstractmethod
    def take(self, columns: Indices) -> Matrix:
        """Return A[:, columns], which the caller must not modify."""

    @abstractmethod
    def combine(self, coefficients: Matrix) -> Matrix:
        """Return `coefficients` Aᵀ. It is faster if most of them are zero."""

    @abstractmethod
    def correlate(self, residuals: Matrix) -> Matrix:
        """Return `residuals` A."""


@dataclass(frozen=True, eq=False)
class StoredColumns(Columns):
    """A is in memory."""

    A: Matrix

    def take(self, columns: Indices) -> Matrix:
        return take_columns(self.A, columns)

    def combine(self, coefficients: Matrix) -> Matrix:
        return multiply_sparse_rows(coefficients, self.A.T)

    def correlate(self, residuals: Matrix) -> Matrix:
        return multiply_rows(residuals, self.A)


@dataclass(frozen=True, eq=False)
class ImplicitColumns(Columns):
    """A = (X − offset) / scale is never formed. A large offset costs digits."""

    X: Matrix
    offset: Vector
    scale: Vector

    def take(self, columns: Indices) -> Matrix:
        part = self.X[:, columns]
        part -= self.offset[columns]
        part /= self.scale[columns]
        return part

    def combine(self, coefficients: Matrix) -> Matrix:
        weights = coefficients / self.scale
        scores = multiply_sparse_rows(weights, self.X.T)
        scores -= (weights @ self.offset)[:, None]
        return scores

    def correlate(self, residuals: Matrix) -> Matrix:
        products = multiply_rows(residuals, self.X)
        for row, total in zip(products, residuals.sum(axis=1), strict=True):
            row -= total * self.offset
        products /= self.scale
        return products
