"""A design, a response and a penalty: all that a solver needs.

Solvers return *parameters*: one row (θ₀, θ) for each λ, in the units of Z and of the
centered response. They minimize n times the objective, so the weights of the two norms
are l1 = nλρ and l2 = nλ(1 − ρ).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ._cross_products import MAX_SPREAD, CrossProducts, RowSelection, Summary
from ._design import Design, build_design, center_columns, validate_spread
from ._linalg.cholesky import factorize_gram
from ._linalg.columns import Columns, StoredColumns
from ._linalg.compression import AugmentedMatrix
from ._linalg.svd import SVD
from ._rank import NumericalRank
from ._validation.fit_inputs import FitInputs
from .objective import EPS, Loss, Matrix, Vector


@dataclass(frozen=True, eq=False)
class Response:
    """The response, and its best fit with θ = 0: the null model."""

    y: Vector  # less `offset`
    offset: float  # the mean for squared loss with an intercept, and otherwise 0
    spread: float  # the unit of the scores
    null_intercept: float
    null_residual: Vector


@dataclass(frozen=True, eq=False)
class Problem:
    """One penalized regression, for any λ."""

    design: Design
    response: Response
    loss: Loss
    l1_ratio: float
    precomputed_moment: Vector | None = None
    allows_gram: bool = True  # False if a working set of columns is likely to suffice

    @property
    def is_compressible(self) -> bool:
        """Whether the loss is computed from p × p numbers, and not from the data."""
        is_tall = self.design.n > self.design.p
        return self.loss == "squared" and is_tall and self.allows_gram

    @cached_property
    def moment(self) -> Vector:
        """Zᵀ times the null residual: minus the summed loss's gradient at θ = 0."""
        if self.precomputed_moment is not None:
            return self.precomputed_moment
        return self.design.columns.correlate(self.response.null_residual[None])[0]

    @cached_property
    def compressed_data(self) -> tuple[Matrix, Vector]:
        """Z and y or, if the problem is compressible, an equivalent with p rows."""
        design = self.design
        if not self.is_compressible or design.p == 0:
            return design.Z, self.response.y
        return (
            factorize_gram(design.gram, self.moment)
            or AugmentedMatrix(design.Z, self.response.y).compress_by_qr()
        )

    @cached_property
    def compressed_columns(self) -> tuple[Columns, Vector]:
        """The same, for solvers that use a few of the columns."""
        if not self.is_compressible:
            return self.design.columns, self.response.y
        A, b = self.compressed_data
        return StoredColumns(A), b

    @cached_property
    def numerical_rank(self) -> NumericalRank:
        """The rank of Z, which is full if its Gram matrix gives the SVD."""
        design = self.design
        if design.gram_svd is not None:
            return NumericalRank(design.max_rank, False, np.zeros(design.p))
        return design.rank_revealing_svd.select_rank(self.response.null_residual)

    @cached_property
    def svd(self) -> SVD:
        """The SVD of Z, without the directions that are only rounding error."""
        design = self.design
        if design.gram_svd is not None:
            return design.gram_svd
        return design.rank_revealing_svd.truncate(self.numerical_rank.rank)

    @cached_property
    def response_norm(self) -> float:
        """‖y‖."""
        return float(self.response.y @ self.response.y) ** 0.5

    @property
    def row_sum_rounding(self) -> float:
        """The relative rounding error of a sum of p terms."""
        return EPS * (16 + self.design.p**0.5)

    @cached_property
    def gradient_rounding(self) -> Vector:
        """A bound on the rounding error in each column's gradient at θ = 0."""
        design = self.design
        # Repeated values all round the same way, so this grows like n and not √n.
        column_sum_rounding = EPS * (4 + design.n / 8)
        return self.response_norm * (
            self.row_sum_rounding * design.uncentered_norms
            + column_sum_rounding * design.norms
        )

    @cached_property
    def lam_max(self) -> float:
        """The largest gradient at θ = 0: the least λ at which the lasso is all zero."""
        gradient = np.abs(self.moment)
        if (gradient <= self.gradient_rounding).all():
            return 0.0
        return float(gradient.max() / self.design.n)

    def build_null_parameters(self) -> Vector:
        """Return (θ₀, θ) of the null model."""
        parameters = np.zeros(self.design.p + 1)
        parameters[0] = self.response.null_intercept
        return parameters

    def compute_penalty_weights(self, lams: Vector) -> tuple[Vector, Vector]:
        """Return l1 and l2 for each λ."""
        weights = self.design.n * lams
        return weights * self.l1_ratio, weights * (1 - self.l1_ratio)

    def convert_to_user_units(self, parameters: Matrix) -> tuple[Vector, Matrix]:
        """Return the intercepts and the coefficients for the original X and y."""
        coefs = parameters[:, 1:] / self.design.scale
        shifts = coefs @ self.design.offset
        return self.response.offset + parameters[:, 0] - shifts, coefs


def build_response(y: Vector, loss: Loss, intercept: bool) -> Response:
    """Center y for squared loss, and fit the null model."""
    if loss == "squared":
        centered, offset, spread = center_columns(y[:, None], intercept)
        validate_spread(spread, MAX_SPREAD, "y")
        return Response(centered[:, 0], offset[0], spread[0], 0.0, centered[:, 0])
    probability = y.sum() / len(y) if intercept else 0.5
    log_odds = np.log(probability / (1 - probability))
    return Response(y, 0.0, 1.0, log_odds, y - probability)


def build_problem(
    inputs: FitInputs,
    cross_products: CrossProducts | None,
    rows: RowSelection = slice(None),
) -> Problem:
    """Standardize `rows` of the data, from `cross_products` where that is accurate."""
    summary = cross_products.summarize(rows) if cross_products else None
    return build_summarized_problem(inputs, summary, rows)


def build_summarized_problem(
    inputs: FitInputs, summary: Summary | None, rows: RowSelection = slice(None)
) -> Problem:
    """Standardize `rows` of the data, from their `summary` if there is one."""
    design = build_design(inputs, rows, summary)
    response = build_response(inputs.y[rows], inputs.loss, inputs.intercept)
    moment = None
    # For a constant y, the summary holds only rounding.
    if summary and summary.moment is not None and response.spread:
        moment = summary.moment / design.scale
    return Problem(design, response, inputs.loss, inputs.l1_ratio, moment)
