"""Summarize large data by sums of products, with no standardized copy of X."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ._linalg.arrays import SMALL_BLOCK_SIZE, compute_column_norms, split_rows
from ._linalg.compression import AugmentedMatrix
from ._validation.fit_inputs import FitInputs
from .objective import EPS, Indices, Matrix, Vector

MIN_ELEMENT_COUNT = 20_000  # of X; a smaller X is faster to copy
# Beyond this spread or its inverse, products of squares leave the range of float64.
MAX_SPREAD = 1e100
# Relative to its offset, a smaller spread is rounding, such as 0.3 beside 0.1 + 0.2.
MAX_CONSTANT_SPREAD = 2 * EPS
# Subtracting rows cancels digits. It costs at most two bits if this fraction of each
# column's sum of squares remains.
MIN_RETAINED_VARIATION = 0.25
MIN_RETAINED_ROWS = 1 / 3  # with fewer, summing the training rows afresh is faster
# Subtracting the squared mean costs at most four digits if this fraction remains.
MIN_CENTERED_VARIATION = 1e-4
ORIGIN_ROW_COUNT = 500  # the mean of this many rows is near enough to that of all

RowSelection = Indices | slice


class Summary(NamedTuple):
    """The statistics of some rows that squared loss needs, in the user's units."""

    offset: Vector
    spread: Vector
    gram: Matrix | None = None  # of the centered columns
    moment: Vector | None = None  # their products with y


@dataclass(frozen=True, eq=False)
class CrossProducts:
    """The Gram matrix of [X − origin, y, 1]. Its last row holds the sums, and n."""

    data: AugmentedMatrix
    total: Matrix
    intercept: bool

    @np.errstate(all="ignore")  # overflow fails the check on `spread`
    def summarize(self, rows: RowSelection) -> Summary | None:
        """Return the summary of `rows`, or None if it would be inaccurate."""
        sums = self.total if isinstance(rows, slice) else self._subtract_others(rows)
        if sums is None:
            return None
        n = sums[-1, -1]
        mean = sums[-1, :-1] / n if self.intercept else np.zeros(len(sums) - 1)
        # Only `total` is shared, so any other matrix of sums can be overwritten.
        gram = sums[:-1, :-1].copy() if sums is self.total else sums[:-1, :-1]
        for block in split_rows(len(mean), len(mean), block_size=SMALL_BLOCK_SIZE):
            gram[block] -= np.outer(n * mean[block], mean)
        offset = self.data.origin + mean[:-1]
        spread = np.sqrt(gram.diagonal() / n)
        is_accurate = (
            (gram.diagonal() > MIN_RETAINED_VARIATION * self.total.diagonal()[:-1])
            & (spread > 1 / MAX_SPREAD)
            & (spread < MAX_SPREAD)
        )
        # Leave a borderline column to the two-pass algorithm, which is more accurate.
        min_spread = 2 * MAX_CONSTANT_SPREAD * np.abs(offset)
        has_constant_column = not (spread[:-1] > min_spread).all()
        if has_constant_column or not is_accurate.all():
            return None
        return Summary(offset, spread[:-1], gram[:-1, :-1], gram[-1, :-1])

    def _subtract_others(self, rows: Indices) -> Matrix | None:
        """Return the cross-products of `rows`, by subtracting those of the others."""
        data = self.data
        counts = np.bincount(rows, minlength=len(data.b))
        if counts.max() > 1 or not MIN_RETAINED_ROWS < len(rows) / len(counts) < 1:
            return None
        is_other = counts == 0
        others = AugmentedMatrix(data.A[is_other], data.b[is_other], data.origin)
        sums = others.compute_gram()
        return np.subtract(self.total, sums, out=sums)


@np.errstate(all="ignore")  # `summarize` detects overflow
def compute_cross_products(
    inputs: FitInputs, allows_wide: bool = False
) -> CrossProducts | None:
    """Return the cross-products for squared loss on a large X, or else None.

    Unless `allows_wide`, X must have fewer columns than rows.
    """
    n, p = inputs.X.shape
    has_usable_shape = n * p > MIN_ELEMENT_COUNT and (p < n or allows_wide)
    if inputs.loss != "squared" or not has_usable_shape:
        return None
    if inputs.intercept:
        origin = inputs.X[:: 1 + n // ORIGIN_ROW_COUNT].mean(axis=0)
        data = AugmentedMatrix(inputs.X, inputs.y - inputs.y.mean(), origin)
    else:
        data = AugmentedMatrix(inputs.X, inputs.y, np.zeros(p))
    return CrossProducts(data, data.compute_gram(), inputs.intercept)


@np.errstate(all="ignore")  # overflow fails the check on `spread`
def summarize_columns(inputs: FitInputs) -> Summary | None:
    """Return the offsets and spreads alone, or None if X needs a standardized copy."""
    X = inputs.X
    n, p = X.shape
    if min(X.strides) != X.itemsize:  # BLAS could not read X without a copy
        return None
    offset = np.ones(n) @ X / n if inputs.intercept else np.zeros(p)
    mean_squares = compute_column_norms(X) ** 2 / n
    spread = np.sqrt(mean_squares - offset**2)
    is_accurate = (
        (spread**2 > MIN_CENTERED_VARIATION * mean_squares)
        & (spread > 1 / MAX_SPREAD)
        & (spread < MAX_SPREAD)
    )
    return Summary(offset, spread) if is_accurate.all() else None
