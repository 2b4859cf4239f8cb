"""The fitting functions: validate, standardize, solve, certify, and convert back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._cross_products import compute_cross_products, summarize_columns
from ._grid import build_lam_grid
from ._optimality import certify
from ._problem import Problem, build_problem, build_summarized_problem
from ._solvers.dispatch import solve_path, use_implicit_design
from ._threads import limit_blas_threads
from ._validation.arrays import convert_to_lams
from ._validation.fit_inputs import (
    DEFAULTS,
    FitInputs,
    FitKeywords,
    FitOptions,
    parse_options,
    validate_fit_inputs,
)
from ._validation.scalars import validate_array_size, validate_number
from .objective import Loss, Matrix, Vector
from .results import Fit, Path


def fit(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    *,
    l1_ratio: float,
    loss: Loss = DEFAULTS.loss,
    standardize: bool = DEFAULTS.standardize,
    intercept: bool = DEFAULTS.intercept,
    feature_names: Sequence[str] | None = DEFAULTS.feature_names,
) -> Fit:
    """Minimise the mean loss plus λ (ρ‖θ‖₁ + (1 − ρ)/2 ‖θ‖²).

    Parameters
    ----------
    X : array_like of shape (n, p) or (n,)
        The features: an array, nested lists or a data frame. With no columns, only
        the intercept is fitted.
    y : array_like of shape (n,)
        The response. For logistic loss, any two labels; the one that sorts last is
        the positive class.
    lam : float
        The regularization parameter, λ ≥ 0. If several fits are equally good at 0,
        the result is the limit of ridge: the one with the smallest ‖θ‖.
    l1_ratio : float
        The L1 fraction ρ: 0 is ridge, 1 is the lasso, and between is the elastic net.
    loss : {"squared", "logistic"}
        ½(y − ŷ)², or the log loss.
    standardize : bool
        Whether the penalty sees each column divided by its standard deviation
        (divisor n). Coefficients come back in the original units either way.
    intercept : bool
        Whether to fit θ₀, which is never penalised. If not, nothing is centred and
        ``standardize`` divides by the root mean square.
    feature_names : sequence of str, optional
        Names for the columns. A data frame brings its own.

    Returns
    -------
    Fit

    Raises
    ------
    ValueError
        For bad input, and for separable classes at ``lam=0``.

    Examples
    --------
    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> fit(X, [4.5, 3.5, -1.5, -2.5], lam=2, l1_ratio=0.5).coef
    array([1., 0.])
    """
    options = FitOptions(loss, standardize, intercept, feature_names)
    return _fit_one(X, y, lam, l1_ratio, options)


def least_squares(X: ArrayLike, y: ArrayLike, **options: Unpack[FitKeywords]) -> Fit:
    """Fit with no penalty: :func:`fit` at ``lam=0``, with the same options.

    If the columns are dependent, this is the solution with the smallest
    ``coef * scale``. The intercept is outside that norm.

    Examples
    --------
    >>> least_squares([0, 1, 2], [1, 3, 5])
    Fit: least squares, certified optimal
      intercept  1
      x1         2
    """
    return _fit_one(X, y, 0.0, 0.0, parse_options("least_squares", options))


def ridge(
    X: ArrayLike, y: ArrayLike, lam: float, **options: Unpack[FitKeywords]
) -> Fit:
    """Penalise by λ/2 ‖θ‖²: :func:`fit` at ``l1_ratio=0``, with the same options.

    Examples
    --------
    >>> ridge([-1, 1], [-3, 3], lam=2).coef  # 3 / (1 + λ)
    array([1.])
    """
    return _fit_one(X, y, lam, 0.0, parse_options("ridge", options))


def lasso(
    X: ArrayLike, y: ArrayLike, lam: float, **options: Unpack[FitKeywords]
) -> Fit:
    """Penalise by λ ‖θ‖₁: :func:`fit` at ``l1_ratio=1``, with the same options.

    Examples
    --------
    >>> lasso([-1, 1], [-3, 3], lam=0.5).coef  # 3 − λ
    array([2.5])
    """
    return _fit_one(X, y, lam, 1.0, parse_options("lasso", options))


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    l1_ratio: float,
    **options: Unpack[FitKeywords],
) -> Path:
    """Fit at many values of λ, for little more than the cost of one.

    Parameters
    ----------
    X, y, l1_ratio, **options
        As in :func:`fit`.
    lams : array_like, optional
        Up to 10,000 values, in any order. The default is 100, evenly spaced on a log
        scale from where θ is zero (for ridge, nearly zero) to where the penalty
        hardly matters. It reaches lower when the columns are strongly correlated.

    Returns
    -------
    Path
        With λ in descending order.

    Examples
    --------
    >>> fit_path([-1, 1], [-3, 3], l1_ratio=1)
    Path: lasso, 100 values of lam from 3 to 0.003, p = 1, certified optimal
    """
    inputs = validate_fit_inputs(X, y, l1_ratio, parse_options("fit_path", options))
    if lams is not None:
        return _fit_lams(inputs, convert_to_lams(lams))
    with limit_blas_threads(inputs.X.size):
        problem = build_problem(inputs, compute_cross_products(inputs))
        return compute_path(inputs, problem, build_lam_grid(problem, None))


def _fit_one(
    X: ArrayLike, y: ArrayLike, lam: float, l1_ratio: float, options: FitOptions
) -> Fit:
    lams = np.array([validate_number(lam, "lam")])
    return _fit_lams(validate_fit_inputs(X, y, l1_ratio, options), lams)[0]


def _fit_lams(inputs: FitInputs, lams: Vector) -> Path:
    with limit_blas_threads(inputs.X.size):
        if use_implicit_design(inputs, lams):
            problem = build_summarized_problem(inputs, summarize_columns(inputs))
            problem = replace(problem, allows_gram=False)
        else:
            problem = build_problem(inputs, compute_cross_products(inputs))
        return compute_path(inputs, problem, lams)


def compute_path(inputs: FitInputs, problem: Problem, lams: Vector) -> Path:
    """Solve `problem` at each of the descending `lams`."""
    validate_path_size(problem, lams)
    # The load can change between the folds or the repeats of one call.
    with limit_blas_threads(inputs.X.size):
        return build_path(inputs, problem, lams, solve_path(problem, lams))


def validate_path_size(problem: Problem, lams: Vector) -> None:
    """Raise ValueError if the matrix of coefficients would be too large."""
    shape = len(lams), problem.design.p
    validate_array_size(shape, "The path", "Pass fewer values of lam.")


def build_path(
    inputs: FitInputs, problem: Problem, lams: Vector, parameters: Matrix
) -> Path:
    """Certify the solutions, and convert them to the user's units."""
    certificate = certify(problem, lams, parameters)
    intercepts, coefs = problem.convert_to_user_units(parameters)
    return Path(
        coefs=coefs,
        intercepts=intercepts,
        lams=lams,
        kkts=certificate.kkts,
        certified=certificate.certified,
        l1_ratio=problem.l1_ratio,
        loss=problem.loss,
        scale=problem.design.scale,
        names=inputs.names,
        classes=inputs.classes,
        _column_names=inputs.column_names,
        _column_spread=problem.design.spread,
        _score_spread=problem.response.spread,
    )
