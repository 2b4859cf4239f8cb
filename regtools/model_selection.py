"""Choose λ by cross-validation."""

from functools import partial
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._cross_products import CrossProducts, compute_cross_products
from ._folds import Folds, FoldSpecification, Split, build_folds
from ._grid import search_lam_grid
from ._linalg.arrays import MIN_PRODUCT_ROWS, split_rows
from ._problem import build_problem
from ._progress import report_progress
from ._solvers.dispatch import is_nearly_square
from ._threads import limit_blas_threads
from ._validation.arrays import encode_labels
from ._validation.fit_inputs import (
    FitInputs,
    FitKeywords,
    parse_options,
    validate_fit_inputs,
)
from ._validation.labels import validate_row_labels
from .fitting import compute_path
from .objective import Matrix, Vector, compute_prediction_error
from .results import CrossValidation


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    l1_ratio: float,
    folds: FoldSpecification = 10,
    groups: ArrayLike | None = None,
    seed: int = 0,
    **options: Unpack[FitKeywords],
) -> CrossValidation:
    """Estimate the prediction error at each λ by K-fold cross-validation.

    Each training set is centred and scaled afresh, so nothing leaks into it from the
    held-out rows.

    Parameters
    ----------
    X, y, l1_ratio, **options
        As in :func:`fit`.
    lams : array_like, optional
        The default is the grid of :func:`fit_path`, extended to smaller values until it
        brackets the minimum error, or the error stops changing.
    folds : int, splitter, or iterable of (train, test) pairs
        A count assigns the shuffled rows to that many folds, stratified by class for
        logistic loss. Exact copies of a row of continuous data share a fold. A
        scikit-learn splitter, or pairs of row indices, are used as they are: pass
        those for time-ordered rows.
    groups : array_like of shape (n,), optional
        A label for each row, such as a patient's. Rows with the same label share a
        fold, and with fewer groups than ``folds`` each group is one fold. The labels
        replace the search for copies, and are passed on to a splitter.
    seed : int
        Seeds the shuffle.

    Returns
    -------
    CrossValidation
        Folds are weighted by their size, in the mean and in its standard error. Testing
        a row more than once, as repeated folds do, does not shrink the standard error.

    Examples
    --------
    >>> import regtools as rt
    >>> data = rt.datasets.load("diabetes")
    >>> cv = cross_validate(data.X, data.y, l1_ratio=1)
    >>> cv.best.lam < cv.one_se.lam
    True
    """
    inputs = validate_fit_inputs(
        X, y, l1_ratio, parse_options("cross_validate", options)
    )
    group_codes = None
    if groups is not None:
        validate_row_labels(X, groups, "groups")
        group_codes, _ = encode_labels(groups, "groups", len(inputs.y))
    row_folds = build_folds(inputs, folds, group_codes, seed)
    # The homotopy uses the Gram matrix of nearly square, wide data too.
    n, p = inputs.X.shape
    allows_wide = inputs.l1_ratio == 1 and is_nearly_square(n, p)
    with limit_blas_threads(inputs.X.size):
        cross_products = compute_cross_products(inputs, allows_wide)
        problem = build_problem(inputs, cross_products)
        evaluate = partial(_evaluate_folds, inputs, cross_products, row_folds)
        grid, (mean, se) = search_lam_grid(problem, lams, evaluate)
        return CrossValidation(mean, se, compute_path(inputs, problem, grid))


def _evaluate_folds(
    inputs: FitInputs, cross_products: CrossProducts | None, folds: Folds, lams: Vector
) -> Matrix:
    """Return the mean held-out error and its standard error, as two rows."""
    sizes = [len(test) for test in folds.test_rows]
    splits = report_progress(folds.iterate_splits(), len(sizes), "folds")
    errors = np.array(
        [_compute_test_errors(inputs, cross_products, split, lams) for split in splits]
    )
    mean = np.average(errors, axis=0, weights=sizes)
    unit = np.where(mean, mean, 1.0)  # squares of squared errors could overflow
    variance = np.average(((errors - mean) / unit) ** 2, axis=0, weights=sizes)
    se = unit * np.sqrt(variance / (folds.count_independent_folds() - 1))
    return np.array([mean, se])


def _compute_test_errors(
    inputs: FitInputs, cross_products: CrossProducts | None, split: Split, lams: Vector
) -> Vector:
    """Return the mean error on the test rows, of each fit to the training rows."""
    path = compute_path(
        inputs, build_problem(inputs, cross_products, split.train), lams
    )
    total = np.zeros(len(lams))
    for block in split_rows(len(split.test), len(lams), MIN_PRODUCT_ROWS):
        rows = split.test[block]
        scores = path.intercepts + inputs.X[rows] @ path.coefs.T
        errors = compute_prediction_error(inputs.y[rows, None], scores, inputs.loss)
        total += errors.sum(axis=0)
    return total / len(split.test)
