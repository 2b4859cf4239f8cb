"""The homotopy's tableau: G = AᵀA with the active columns' block inverted.

With a for the active columns and f for the free ones, the tableau is

    −Gaa⁻¹        Gaa⁻¹ Gaf
    Gfa Gaa⁻¹     Gff − Gfa Gaa⁻¹ Gaf

`sweep` stores it, and `pseudoinverse` computes its rows from A.
"""

from abc import ABC, abstractmethod

from ..objective import Indices, Matrix, Vector


class Tableau(ABC):
    """The tableau of the current active set, and products with G itself."""

    squared_norms: Vector  # the diagonal of G

    @abstractmethod
    def compute_row(self, j: int) -> Vector:
        """Return row j, as a new array."""

    @abstractmethod
    def sweep(self, j: int, row: Vector) -> None:
        """Make a free column j active, or an active one free.

        `row` is the result of the last call to `compute_row`, which was for j.
        """

    @abstractmethod
    def multiply_gram(self, rows: Matrix) -> Matrix:
        """Return `rows` times G."""

    @abstractmethod
    def take_gram(self, columns: Indices) -> Matrix:
        """Return the Gram matrix of `columns`, as a new array."""
