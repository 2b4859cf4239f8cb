"""The elastic net on well-conditioned, tall data, for many λ at once.

The active set must correct its factor at each λ, because l2 changes. Proximal gradient
steps need no factor, so one matrix product advances a whole block of λ. With Polyak's
momentum, each step shrinks the error by about (√κ − 1) / (√κ + 1), where κ is the
condition number of the correlation matrix of the block's columns, with the L2 term.

The steps run in float32, and solve for a correction to θ. As in iterative refinement,
corrections are added until the KKT conditions hold to the rounding of float64.

Polyak (1964), "Some methods of speeding up the convergence of iteration methods".
"""

from collections.abc import Iterator
from math import ceil, log, sqrt

import numpy as np
from numpy.typing import NDArray

from .._linalg.arrays import SMALL_BLOCK_SIZE, multiply_sparse_rows, split_rows
from .._linalg.lanczos import estimate_eigenvalue_range
from .._problem import Problem
from ..objective import Indices, Mask, Matrix, Vector, kkt_violation
from .active_set import (
    GRADIENT_ROUNDING,
    complete_path,
    estimate_gradient_rounding,
    remove_negligible_coefficients,
)

MAX_CONDITION_NUMBER = 200
EIGENVALUE_MARGIN = 1.03  # the estimates lie inside the true range
# Smaller blocks have fewer columns and a smaller κ, but more overhead for each step.
MIN_BLOCK_LAM_COUNT = 25
MIN_BLOCK_SIZE = 2**12
MIN_USED_FRACTION = 0.85  # of a subset's columns; with fewer, a new subset is faster
MIN_RATE = 1e-3  # of convergence; a huge l2 would round it to 0
MAX_CORRECTION_COUNT = 10
# The factors by which a correction shrinks the error. The first only has to find the
# active columns, and float32 limits the others.
FIRST_ERROR_REDUCTION = 30
MAX_ERROR_REDUCTION = 1e6
ERROR_REDUCTION_MARGIN = 10
NEAR_VIOLATION_RATIO = 0.8  # of l1; a column with a smaller gradient is left at zero


def solve_heavy_ball_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Yield solutions until a block fails its check, then switch to the active set."""
    theta = np.zeros(problem.design.p) if warm_start is None else warm_start[1:]
    blocks = _iterate_blocks(problem, lams, theta)
    return complete_path(problem, lams, warm_start, blocks)


def _iterate_blocks(problem: Problem, lams: Vector, theta: Vector) -> Iterator[Matrix]:
    """Yield blocks of (0, θ) for a prefix of `lams`, or none if κ is too large."""
    design = problem.design
    norms = np.where(design.norms, design.norms, 1.0)
    correlations = np.empty((design.p, design.p), dtype=np.float32)
    for rows in split_rows(design.p, design.p, block_size=SMALL_BLOCK_SIZE):
        correlations[rows] = design.gram[rows] / np.outer(norms[rows], norms)
    np.fill_diagonal(correlations, 1)  # also for a column of zeros
    all_columns = ColumnSubset(np.arange(design.p), correlations)
    if not all_columns.is_well_conditioned:
        return
    solver = HeavyBallSolver(problem, norms, all_columns)
    l1s, l2s = problem.compute_penalty_weights(lams[:, None])
    min_lam_count = max(MIN_BLOCK_LAM_COUNT, MIN_BLOCK_SIZE // design.p)
    block_count = max(1, len(lams) // min_lam_count)
    for block in np.array_split(np.arange(len(lams)), block_count):
        thetas = solver.minimize(l1s[block], l2s[block], theta)
        if thetas is None:
            return
        yield np.column_stack([np.zeros(len(thetas)), thetas])
        theta = thetas[-1]


class ColumnSubset:
    """Some columns, their correlation matrix, and the range of its eigenvalues."""

    def __init__(self, columns: Indices, correlations: NDArray[np.float32]) -> None:
        self.columns = columns
        self.correlations = correlations
        self._smallest, self._largest = estimate_eigenvalue_range(correlations)

    @property
    def is_well_conditioned(self) -> bool:
        """Whether the steps converge faster than the active set."""
        return self._largest < MAX_CONDITION_NUMBER * self._smallest

    def is_reusable_for(self, is_used: Mask) -> bool:
        """Return whether it has all the flagged columns, and few others."""
        used_count = np.count_nonzero(is_used)
        is_superset = np.count_nonzero(is_used[self.columns]) == used_count
        return bool(is_superset and used_count >= MIN_USED_FRACTION * len(self.columns))

    def compute_step_parameters(self, shift: float) -> tuple[float, float]:
        """Return the step size and the rate of convergence, for the matrix + shift I.

        That sum is rescaled to a unit diagonal.
        """
        # The estimate for a subset can reveal a dependence that the first one missed.
        smallest = max(self._smallest, self._largest / MAX_CONDITION_NUMBER)
        low = sqrt(1 - (1 - smallest / EIGENVALUE_MARGIN) / (1 + shift))
        high = sqrt(1 + (self._largest * EIGENVALUE_MARGIN - 1) / (1 + shift))
        return 4 / (high + low) ** 2, max((high - low) / (high + low), MIN_RATE)


class HeavyBallSolver:
    """Minimizes ½‖y − Zθ‖² + l1 ‖θ‖₁ + l2/2 ‖θ‖², with a row of θ for each (l1, l2)."""

    def __init__(
        self, problem: Problem, norms: Vector, all_columns: ColumnSubset
    ) -> None:
        self._problem = problem
        self._norms = norms
        self._all_columns = all_columns
        self._subset = all_columns

    @np.errstate(all="ignore")  # any such error fails the check
    def minimize(self, l1s: Matrix, l2s: Matrix, start: Vector) -> Matrix | None:
        """Return θ for each row of `l1s` and `l2s`, or None if the steps stall."""
        problem = self._problem
        unit_rounding = GRADIENT_ROUNDING * self._norms
        thetas = np.tile(start, (len(l1s), 1))
        gradients = start @ problem.design.gram - problem.moment + l2s * start
        max_reduction: float = FIRST_ERROR_REDUCTION
        for _ in range(MAX_CORRECTION_COUNT):
            tolerances = estimate_gradient_rounding(
                thetas, self._norms, problem.response_norm
            )
            violations = kkt_violation(gradients, thetas, l1s)
            if (violations <= tolerances).all():
                return remove_negligible_coefficients(
                    thetas, self._norms**2 + l2s, problem.response_norm * unit_rounding
                )
            reduction = ERROR_REDUCTION_MARGIN * (violations / tolerances).max()
            reduction = np.fmin(reduction, max_reduction)
            is_near = (np.abs(gradients) > NEAR_VIOLATION_RATIO * l1s).any(axis=0)
            columns = self._select_subset(is_near | thetas.any(axis=0))
            thetas[:, columns] = self._take_steps(
                reduction, thetas[:, columns], gradients[:, columns], l1s, l2s
            )
            gradients = multiply_sparse_rows(thetas, problem.design.gram)
            gradients += l2s * thetas - problem.moment
            max_reduction = MAX_ERROR_REDUCTION
        return None

    def _select_subset(self, is_used: Mask) -> Indices:
        """Hold a subset that has the flagged columns, and return its columns."""
        if self._all_columns.is_reusable_for(is_used) or not is_used.any():
            self._subset = self._all_columns
        elif not self._subset.is_reusable_for(is_used):
            self._subset = self._all_columns  # frees the old subset
            columns = np.flatnonzero(is_used)
            correlations = self._all_columns.correlations[columns].take(columns, axis=1)
            self._subset = ColumnSubset(columns, correlations)
        return self._subset.columns

    def _take_steps(
        self,
        error_reduction: float,
        thetas: Matrix,
        gradients: Matrix,
        l1s: Matrix,
        l2s: Matrix,
    ) -> Matrix:
        """Return the corrected `thetas`, which like `gradients` hold the subset."""
        subset = self._subset
        norms = self._norms[subset.columns]
        min_shift = float(l2s.min() / norms.max() ** 2)
        step_size, rate = subset.compute_step_parameters(min_shift)
        step_count = 2 + ceil(log(error_reduction) / -log(rate))
        step_sizes = step_size / (norms**2 + l2s)
        momentum = rate**2
        # The unknown is the change in θ. In these units, float32 can hold it.
        units = self._problem.response_norm / norms
        change_to_zero = _convert_to_float32(-thetas / units)
        positive_step = _convert_to_float32(-step_sizes * (gradients + l1s) / units)
        negative_step = _convert_to_float32(-step_sizes * (gradients - l1s) / units)
        own_weights = _convert_to_float32(1 + momentum - step_sizes * l2s)
        product_weights = _convert_to_float32(step_sizes * norms**2)
        change = np.zeros_like(change_to_zero)
        previous = change
        for _ in range(step_count):
            point = own_weights * change - momentum * previous
            point -= product_weights * change.dot(subset.correlations)
            previous = change
            # Soft-thresholding: θ is zero, unless the step for one sign has that sign.
            change = np.maximum(change_to_zero, point + positive_step)
            change = np.minimum(change, point + negative_step)
        return np.where(change == change_to_zero, 0.0, thetas + change * units)


def _convert_to_float32(A: Matrix) -> NDArray[np.float32]:
    return np.ascontiguousarray(A, dtype=np.float32)
