"""Leave-one-out cross-validation for ridge, from one singular value decomposition."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._duplicates import find_copied_rows
from ._grid import search_lam_grid
from ._linalg.arrays import (
    MIN_PRODUCT_ROWS,
    SMALL_BLOCK_SIZE,
    compute_column_norms,
    split_rows,
)
from ._optimality import KKT_TOLERANCE
from ._precision import find_ill_posed_fits
from ._problem import Problem, build_problem
from ._rank import count_free_rows
from ._threads import limit_blas_threads
from ._validation.fit_inputs import DEFAULTS, FitOptions, validate_fit_inputs
from ._warnings import warn_caller
from .fitting import compute_path, validate_path_size
from .objective import Indices, Matrix, Vector
from .results import CrossValidation, DeferredPath, select_lam_indices

MIN_ACCURATE_COMPLEMENT = 1e-3  # below it, computing 1 − h by subtraction loses digits
MIN_COMPLEMENT_NORM = 1e-12  # below it, a row's leverage is exactly 1
# At leverage 1, a row's residual and its 1 − h are both proportional to a small l2.
# This fraction of the least s² stands in for l2 = 0, and gives their limiting ratio.
MIN_RELATIVE_L2 = 1e-60
MAX_COPIES_SHOWN = 3
MIN_DEFERRED_WORK = 2**20  # values of λ times elements of X


def ridge_loo(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    standardize: bool = DEFAULTS.standardize,
    intercept: bool = DEFAULTS.intercept,
    feature_names: Sequence[str] | None = DEFAULTS.feature_names,
) -> CrossValidation:
    """Leave-one-out error for ridge with squared loss, from a single factorisation.

    Leaving out row i divides its residual by 1 − hᵢ, where hᵢ is its leverage. This is
    exact for refits that keep the column scaling and the nλ of the full data, as
    scikit-learn's ``RidgeCV`` does. ``cross_validate(folds=n)`` rescales and keeps λ,
    so it differs slightly. Neither is generalised cross-validation (GCV), which
    replaces each hᵢ by their mean.

    Exact copies of a row of continuous data are left out together, and a warning names
    them.

    Parameters
    ----------
    X, y, lams, standardize, intercept, feature_names
        As in :func:`cross_validate`.

    Returns
    -------
    CrossValidation
        If X is wide, the fits other than ``best`` and ``one_se`` may be computed when
        ``path`` is first read. Until then the result holds a standardised copy of X.

    Examples
    --------
    >>> ridge_loo([0, 0, 1, 3], [0, 2, 1, 1], lams=0).mean.round(4)
    array([1.4694])
    """
    options = FitOptions("squared", standardize, intercept, feature_names)
    inputs = validate_fit_inputs(X, y, 0.0, options)
    if len(inputs.y) < 2:
        raise ValueError(
            "X has one row, so none can be left out. Pass at least two different rows."
        )
    first_indices = find_copied_rows(inputs.X, inputs.y)
    if first_indices is not None:
        warn_caller(_describe_copies(first_indices), UserWarning)
    with limit_blas_threads(inputs.X.size):
        problem = build_problem(inputs, cross_products=None)  # leverages need every row
        evaluate = partial(
            _evaluate_rows, problem, _decompose_rows(problem, first_indices)
        )
        grid, (mean, se) = search_lam_grid(problem, lams, evaluate)
        if not should_defer_path(problem, grid):
            return CrossValidation(mean, se, compute_path(inputs, problem, grid))
        validate_path_size(problem, grid)
        indices = select_lam_indices(mean, se)
        fits = DeferredPath(grid, indices, partial(compute_path, inputs, problem))
        return CrossValidation(mean, se, fits)


def should_defer_path(problem: Problem, lams: Vector) -> bool:
    """Return whether to compute only `best` and `one_se` until `path` is read.

    With wide data, a fit and its certificate read the standardized copy Z. Only the
    certificate of an ill-posed fit reads the caller's X, which may change meanwhile.
    """
    design = problem.design
    if design.n >= design.p or len(lams) * design.n * design.p < MIN_DEFERRED_WORK:
        return False
    l1s, l2s = problem.compute_penalty_weights(lams)
    return not find_ill_posed_fits(problem, l1s, l2s, KKT_TOLERANCE).any()


class _RowDecomposition(NamedTuple):
    """The distinct rows, each multiplied by the square root of its number of copies.

    That keeps U orthonormal, and gives each row the total leverage of its copies.
    """

    counts: Indices
    U: Matrix
    unit: float  # the mean square of y; squares of squared errors could overflow
    coordinates: Vector  # Uᵀy / √unit
    residuals: Vector  # of least squares, divided by √unit
    complements: Vector  # 1 − h for least squares


def _decompose_rows(
    problem: Problem, first_indices: Indices | None
) -> _RowDecomposition:
    n = problem.design.n
    U = problem.svd.get_left_vectors()
    unit = problem.response_norm**2 / n or 1.0
    y = problem.response.y / np.sqrt(unit)
    counts = np.ones(n, dtype=np.intp)
    if first_indices is not None:
        rows, counts = np.unique(first_indices, return_counts=True)
        U = U[rows] * np.sqrt(counts)[:, None]
        y = y[rows] * np.sqrt(counts)
    row_count, rank = U.shape
    intercept = problem.design.intercept
    if rank == count_free_rows(row_count, intercept):  # every leverage is 1
        zeros = np.zeros(row_count)
        return _RowDecomposition(counts, U, unit, y @ U, zeros, zeros)
    constant = np.sqrt(counts / n) if intercept else np.zeros(row_count)

    def project_out(vectors: Matrix) -> Matrix:
        return vectors - vectors @ U @ U.T - (vectors @ constant)[..., None] * constant

    residuals = project_out(y)
    complements = 1 - constant**2 - np.vecdot(U, U)
    # Near h = 1, project the row's own indicator vector instead of subtracting.
    rows = (complements < MIN_ACCURATE_COMPLEMENT).nonzero()[0]
    if len(rows):
        indicators = (rows[:, None] == np.arange(row_count)).astype(float)
        parts = project_out(project_out(indicators)).T
        parts[:, compute_column_norms(parts) < MIN_COMPLEMENT_NORM] = 0
        complements[rows] = compute_column_norms(parts) ** 2
        residuals[rows] = residuals @ parts
    return _RowDecomposition(counts, U, unit, y @ U, residuals, complements)


def _evaluate_rows(problem: Problem, rows: _RowDecomposition, lams: Vector) -> Matrix:
    """Return the mean squared left-out residual and its standard error, as two rows."""
    n = problem.design.n
    s = problem.svd.s
    _, l2s = problem.compute_penalty_weights(lams)
    # The fraction of each direction that ridge leaves in the residual. The part of y
    # orthogonal to U is one more direction, and is left whole.
    squares = s[:, None] ** 2
    l2s = np.maximum(l2s, MIN_RELATIVE_L2 * squares[-1]) if len(s) else l2s
    unfitted_fractions = np.ones((len(s) + 1, len(lams)))
    np.divide(l2s, squares + l2s, out=unfitted_fractions[:-1])
    unfitted = unfitted_fractions.copy()
    unfitted[:-1] *= rows.coordinates[:, None]
    totals = np.zeros(len(lams))
    totals_of_squares = np.zeros(len(lams))
    for block in split_rows(len(rows.U), len(lams), MIN_PRODUCT_ROWS, SMALL_BLOCK_SIZE):
        u = np.concatenate([rows.U[block], rows.residuals[block, None]], axis=1)
        errors = u @ unfitted
        u *= u
        u[:, -1] = rows.complements[block]
        errors /= u @ unfitted_fractions  # 1 − h
        errors *= errors
        totals += np.ones(len(u)) @ errors
        errors *= errors
        totals_of_squares += (1 / rows.counts[block]) @ errors
    mean = totals / n
    variance = np.maximum(totals_of_squares / n - mean**2, 0)
    return rows.unit * np.array([mean, np.sqrt(variance / (len(rows.counts) - 1))])


def _describe_copies(first_indices: Indices) -> str:
    copies = np.flatnonzero(first_indices != np.arange(len(first_indices)))
    examples = ", ".join(
        f"row {row} of row {first_indices[row]}" for row in copies[:MAX_COPIES_SHOWN]
    )
    return (
        f"X and y have {len(copies)} duplicate row(s), which are exact copies: "
        f"{examples} (counting from 0). Copies are left out together."
    )
