"""A path with an L1 term on small data, by Newton steps for all λ at once.

On small data, a step for one λ costs little more than the overhead of its NumPy calls.
Here each call serves every λ that has not converged. As in `corrector`, a step keeps
the signs, so it is one linear solve, and has no line search. A coarse subset of λ is
solved first, and its solutions are interpolated to start the others. From the first λ
that does not reach the KKT conditions, `logistic` or `active_set` completes the path.

Byrd, Chin, Nocedal and Oztoprak (2016), "A family of second-order methods for convex
ℓ1-regularized optimization", describe such orthant-based steps.
"""

from collections.abc import Iterator

import numpy as np

from .._linalg.arrays import count_leading_true
from .._problem import Problem
from ..objective import Matrix, Vector
from .active_set import (
    GRADIENT_ROUNDING,
    complete_path,
    remove_negligible_coefficients,
)
from .batched_losses import BatchedLoss, LogisticLoss, SquaredLoss
from .logistic import solve_logistic_path

COARSE_LAM_COUNT = 12
MAX_STEP_COUNT = 20
COARSE_TOLERANCE = 2e10  # a multiple of the gradient's rounding error


def solve_batched_logistic_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Yield the solutions for `lams`, all of which give the L1 norm weight."""
    solutions = _solve_leading_lams(problem, LogisticLoss(problem), lams)
    if len(solutions):
        yield solutions
    if len(solutions) < len(lams):
        # The last solution is no warm start, because that would disable continuation.
        yield from solve_logistic_path(problem, lams[len(solutions) :], warm_start)


def solve_batched_elastic_net_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Do the same for squared loss."""
    solutions = _solve_leading_lams(problem, SquaredLoss(problem), lams)
    norms = problem.design.norms
    _, l2s = problem.compute_penalty_weights(lams[: len(solutions), None])
    rounding = GRADIENT_ROUNDING * problem.response_norm * norms
    thetas = solutions[:, 1:]
    thetas[:] = remove_negligible_coefficients(thetas, norms**2 + l2s, rounding)
    return complete_path(problem, lams, warm_start, [solutions] if len(thetas) else [])


def _solve_leading_lams(problem: Problem, loss: BatchedLoss, lams: Vector) -> Matrix:
    """Return the solutions up to the first λ that does not converge."""
    null_parameters = problem.build_null_parameters()
    no_solutions = np.empty((0, len(null_parameters)))
    lams = lams[loss.find_safe_lams(lams)]
    if len(lams) < COARSE_LAM_COUNT:
        return no_solutions
    solver = BatchedNewtonSolver(problem, loss)
    indices = np.linspace(0, len(lams) - 1, COARSE_LAM_COUNT).round().astype(int)
    starts = np.tile(null_parameters, (COARSE_LAM_COUNT, 1))
    coarse_solutions = solver.minimize(lams[indices], starts, COARSE_TOLERANCE)
    if not len(coarse_solutions):
        return no_solutions

    indices = indices[: len(coarse_solutions)]
    lams = lams[: indices[-1] + 1]
    starts = _interpolate_path(lams, lams[indices], coarse_solutions)
    starts[lams * problem.l1_ratio >= problem.lam_max] = null_parameters  # exact zeros
    return solver.minimize(lams, starts, tolerance=1)


def _interpolate_path(lams: Vector, known_lams: Vector, solutions: Matrix) -> Matrix:
    """Interpolate the `solutions` at the descending `known_lams`, linearly in log λ."""
    positions = -np.log(lams)
    known_positions = -np.log(known_lams)
    columns = [np.interp(positions, known_positions, column) for column in solutions.T]
    return np.array(columns).T


class BatchedNewtonSolver:
    """Minimizes the penalized loss for many λ. Each matrix has a row for each λ."""

    def __init__(self, problem: Problem, loss: BatchedLoss) -> None:
        self._problem = problem
        self._loss = loss
        self._first_parameter = 0 if loss.has_intercept else 1
        self._is_penalized = np.arange(self._first_parameter, problem.design.p + 1) > 0
        self._identity = np.eye(len(self._is_penalized))

    @np.errstate(all="ignore")  # a step that overflows fails the KKT conditions
    def minimize(self, lams: Vector, starts: Matrix, tolerance: float) -> Matrix:
        """Return (θ₀, θ) for each λ, up to the first that does not converge."""
        l1s, l2s = self._problem.compute_penalty_weights(lams)
        l1s = np.outer(l1s, self._is_penalized)
        l2s = np.outer(l2s, self._is_penalized)
        solutions = starts.copy()
        is_optimal = np.zeros(len(lams), bool)
        pending = np.arange(len(lams))
        thetas = starts[:, self._first_parameter :]
        for _ in range(MAX_STEP_COUNT):
            gradients, rounding, weights = self._loss.differentiate(thetas)
            gradients += l2s * thetas
            tolerances = tolerance * rounding
            signs = np.sign(thetas)
            is_entering = (thetas == 0) & (np.abs(gradients) > l1s + tolerances)
            signs[is_entering] = -np.sign(gradients[is_entering])
            is_active = (signs != 0) | ~self._is_penalized
            gradients = np.where(is_active, gradients + l1s * signs, 0)

            has_converged = (np.abs(gradients) <= tolerances).all(axis=1)
            if has_converged.any():
                converged = pending[has_converged]
                solutions[converged, self._first_parameter :] = thetas[has_converged]
                is_optimal[converged] = True
                if has_converged.all():
                    break
                pending = pending[~has_converged]
                arrays = thetas, weights, gradients, signs, l1s, l2s
                thetas, weights, gradients, signs, l1s, l2s = (
                    array[~has_converged] for array in arrays
                )
            hessians = self._build_hessians(weights, l2s)
            try:
                thetas = self._take_steps(thetas, gradients, hessians, signs)
            except np.linalg.LinAlgError:  # the weights of a diverging λ are zero
                break
        return solutions[: count_leading_true(is_optimal)]

    def _build_hessians(self, weights: Matrix, l2s: Matrix) -> Matrix:
        """Return the stacked Hessians of the loss plus the L2 term."""
        size = len(self._identity)
        hessians = weights @ self._loss.hessian_terms
        hessians[:, :: size + 1] += l2s
        return hessians.reshape(-1, size, size)

    def _take_steps(
        self, thetas: Matrix, gradients: Matrix, hessians: Matrix, signs: Matrix
    ) -> Matrix:
        """Return `thetas` after Newton's steps, with 0 wherever a sign would change."""
        is_active = (signs != 0) | ~self._is_penalized
        # A row of the identity sets the step of an inactive coefficient to −θ.
        matrices = np.where(is_active[:, :, None], hessians, self._identity)
        targets = np.where(is_active, gradients, thetas)
        steps = np.linalg.solve(matrices, targets[:, :, None])[:, :, 0]
        results = np.where(is_active, thetas - steps, 0)
        is_leaving = (results * signs < 0) & self._is_penalized
        rejected = is_leaving.any(axis=1).nonzero()[0]
        if len(rejected):
            # A column that should not have entered can distort the whole step.
            is_spurious = is_leaving & (thetas == 0)
            has_spurious = is_spurious.any(axis=1, keepdims=True)
            signs = np.where(np.where(has_spurious, is_spurious, is_leaving), 0, signs)
            results[rejected] = self._take_steps(
                thetas[rejected],
                gradients[rejected],
                hessians[rejected],
                signs[rejected],
            )
        return results
