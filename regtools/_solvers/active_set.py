"""The lasso and the elastic net for squared loss, by feature-sign search.

Given the active set and its signs, ‖θ‖₁ is linear, and the optimum is one linear solve
away. So step toward it, and deactivate any coefficient that reaches zero. On arrival,
activate the columns whose gradient exceeds l1. Every step lowers the objective, so no
active set recurs, even with ties. Columns enter in batches that double in size, and one
step may pass several zero crossings, so the number of steps need not grow with p.

Lee, Battle, Raina and Ng (2007), "Efficient sparse coding algorithms", NIPS 19.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from .._linalg.arrays import compute_column_norms, take_columns
from .._linalg.cholesky import UpdatableCholesky, solve_wide_normal_equations
from .._problem import Problem
from ..objective import EPS, Mask, Matrix, Vector
from .working_set import solve_on_working_sets

BASE_MAX_STEPS = 1000
MAX_STEPS_PER_COLUMN = 50
FIRST_BATCH_FRACTION = 0.25  # of the starting active set, to enter in the first step
MAX_SOLVES_PER_ACTIVE_SET = 4  # all but the first are iterative refinement
ZERO_CROSSING_TOLERANCE = 1e-12  # a coefficient that shrinks by this factor is zero
RESIDUAL_REFRESH_RATIO = 8
GRADIENT_ROUNDING = 4 * EPS  # relative to ‖b‖ ‖aⱼ‖
# Multiples of that rounding: the violation that activates a column, and the gradient
# contribution below which a coefficient is zero.
ACTIVATION_MARGIN = 2
NEGLIGIBLE_CONTRIBUTION = 16
# Woodbury's identity is used above this many active columns, and this many per row.
MIN_WOODBURY_SIZE = 100
MIN_WOODBURY_ASPECT_RATIO = 2
MIN_NEUMANN_SIZE = 200  # active columns; a smaller factor is faster to rebuild
COLUMNS_PER_NEUMANN_TERM = 30
NEUMANN_TOLERANCE = 1e-14


def solve_active_set_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Yield the solutions, each started from the one before."""
    return solve_on_working_sets(
        problem, lams, warm_start, iterate_active_set_solutions
    )


def complete_path(
    problem: Problem, lams: Vector, warm_start: Vector | None, blocks: Iterable[Matrix]
) -> Iterator[Matrix]:
    """Yield another solver's `blocks` of solutions, then solve what remains."""
    solved_count = 0
    for parameters in blocks:
        yield parameters
        solved_count += len(parameters)
        warm_start = parameters[-1]
    if solved_count < len(lams):
        yield from solve_active_set_path(problem, lams[solved_count:], warm_start)


def iterate_active_set_solutions(
    A: Matrix, b: Vector, l1s: Vector, l2s: Vector, start: Vector
) -> Iterator[Vector]:
    """Yield (0, θ) for each (l1, l2), from `start` = (0, θ)."""
    solver = ActiveSetSolver(A, b, start[1:])
    for l1, l2 in zip(l1s.tolist(), l2s.tolist(), strict=True):
        yield np.concatenate([[0.0], solver.minimize(l1, l2)])


def estimate_gradient_rounding(thetas: Matrix, norms: Vector, b_norm: float) -> Matrix:
    """Return the rounding error of each row's gradient, computed from AᵀA and Aᵀb."""
    sizes = b_norm + np.abs(thetas) @ norms
    return np.outer(sizes, GRADIENT_ROUNDING * norms)


def remove_negligible_coefficients(
    theta: Vector, curvatures: Vector, gradient_rounding: Vector
) -> Vector:
    """Zero each coefficient whose gradient contribution is rounding, as at a knot."""
    contributions = np.abs(theta) * curvatures
    is_negligible = contributions <= NEGLIGIBLE_CONTRIBUTION * gradient_rounding
    return np.where(is_negligible, 0.0, theta)


class ActiveSetSolver:
    """Minimizes ½‖b − Aθ‖² + l1 ‖θ‖₁ + l2/2 ‖θ‖², keeping its factor between calls."""

    def __init__(self, A: Matrix, b: Vector, theta: Vector) -> None:
        self.A = np.asfortranarray(A)
        self.b = b
        self._norms = compute_column_norms(A)
        self._tolerance = GRADIENT_ROUNDING * b.dot(b) ** 0.5 * self._norms
        self._theta = theta.copy()
        self._signs = np.sign(theta)
        self._active = theta.nonzero()[0]
        self._factor = UpdatableCholesky(self.A, 0.0)  # of the active columns
        first_batch_size = int(FIRST_BATCH_FRACTION * len(self._active))
        self._activation_batch_size = max(1, first_batch_size)

    def minimize(
        self, l1: float, l2: float, linear_term: Vector | float = 0.0
    ) -> Vector:
        """Move to the minimum of the objective plus linear_termᵀθ, and return it."""
        # The residual is updated and not recomputed: for a huge θ, cancellation in
        # b − Aθ would hide the gradients of the inactive columns.
        residual = self.b - self.A @ self._theta
        solve_count = 0
        peak_size = 0.0
        for _ in range(BASE_MAX_STEPS + MAX_STEPS_PER_COLUMN * min(self.A.shape)):
            size = float(self._norms @ np.abs(self._theta))
            if size < peak_size / RESIDUAL_REFRESH_RATIO:
                # Discard the rounding that a much larger θ left in the residual.
                residual = self.b - self.A @ self._theta
                peak_size = 0.0
            peak_size = max(peak_size, size)
            gradient = l2 * self._theta + linear_term - residual @ self.A
            is_violated = np.abs(gradient + l1 * self._signs) > self._tolerance
            is_solved = not is_violated[self._active].any()
            if is_solved or solve_count == MAX_SOLVES_PER_ACTIVE_SET:
                if not self._activate_violators(gradient, l1, l2):
                    break
                solve_count = 0
            step, is_full_step = self._compute_step(gradient + l1 * self._signs, l2)
            self._theta += step
            residual -= self.A @ step
            self._deactivate(self._theta == 0)
            solve_count = solve_count + 1 if is_full_step else 0
        curvatures = self._norms**2 + l2
        return remove_negligible_coefficients(self._theta, curvatures, self._tolerance)

    def compute_sign_preserving_step(
        self, theta: Vector, gradient: Vector, l1: float, l2: float
    ) -> Vector | None:
        """Return the step to the optimum from `theta`, where the loss has `gradient`.

        Return None if the optimum has other signs, and so needs more than one solve.
        """
        if l1 == 0:  # the objective is smooth, so every column is active
            self._active = np.arange(len(theta))
        elif (np.sign(theta) != self._signs).any():
            return None
        step = -self._solve_hessian(gradient + l1 * self._signs + l2 * theta, l2)
        if l1 == 0:
            return step
        new_gradient = gradient + self.A.dot(step).dot(self.A)
        is_violated = np.where(
            self._signs, (theta + step) * self._signs <= 0, abs(new_gradient) > l1
        )
        return None if is_violated.any() else step

    def _activate_violators(self, gradient: Vector, l1: float, l2: float) -> bool:
        """Activate the worst violators of the KKT conditions. Return False if none."""
        excess = np.abs(gradient) - l1 - ACTIVATION_MARGIN * self._tolerance
        excess[self._active] = 0
        violators = (excess > 0).nonzero()[0]
        if len(violators) == 0:
            return False
        limit = self._activation_batch_size
        if not l2:  # the lasso's Hessian is singular with more columns than rows
            limit = min(limit, max(1, len(self.b) - 1 - len(self._active)))
        entering = violators[(-excess[violators]).argsort(kind="stable")][:limit]
        self._activation_batch_size = max(
            self._activation_batch_size, 2 * len(entering)
        )
        self._signs[entering] = -np.sign(gradient[entering])
        self._active = np.concatenate([self._active, entering])
        return True

    def _compute_step(self, gradient: Vector, l2: float) -> tuple[Vector, bool]:
        """Return a descent step that keeps the signs, and whether it is Newton's."""
        theta = self._theta
        signs = self._signs
        while True:
            newton_step = -self._solve_hessian(gradient, l2)
            has_wrong_sign = (theta == 0) & (newton_step * signs < 0)
            if not has_wrong_sign.any():
                break
            self._deactivate(has_wrong_sign)
            self._activation_batch_size = max(1, self._activation_batch_size // 2)

        distances = (1 - ZERO_CROSSING_TOLERANCE) * np.abs(theta)
        crosses_zero = -newton_step * signs > distances
        if not crosses_zero.any():
            return newton_step, True
        # Stopping at the first zero crossing always descends. Try to pass many at once,
        # holding each coefficient at zero once it arrives.
        step_sizes = np.sort(-theta[crosses_zero] / newton_step[crosses_zero])
        crossing_count = len(step_sizes)
        while crossing_count:
            step = step_sizes[crossing_count - 1] * newton_step
            is_clipped = -step * signs > distances
            step[is_clipped] = -theta[is_clipped]
            curvature = np.sum((self.A @ step) ** 2) + l2 * (step @ step)
            if gradient @ step + curvature / 2 < 0:
                break
            crossing_count //= 2
        return step, False

    def _solve_hessian(self, gradient: Vector, l2: float) -> Vector:
        """Return (AᵀA + l2 I)⁻¹ gradient on the active columns, and 0 on the others."""
        active = self._active
        max_factor_size = max(
            MIN_WOODBURY_ASPECT_RATIO * len(self.b), MIN_WOODBURY_SIZE
        )
        solution = np.zeros(len(gradient))
        if l2 and len(active) > max_factor_size:
            self._factor = UpdatableCholesky(self.A, l2)  # frees the old factor
            columns = take_columns(self.A, active)
            solution[active] = solve_wide_normal_equations(
                columns, l2, gradient[active]
            )
        else:
            solution[active] = self._solve_with_factor(gradient[active], l2)
        return solution

    def _solve_with_factor(self, b: Vector, l2: float) -> Vector:
        if self._factor.l2 > l2 and len(b) > MIN_NEUMANN_SIZE:
            solution = self._solve_by_neumann_series(b, l2)
            if solution is not None:
                return solution
        if self._factor.l2 != l2:
            self._factor = UpdatableCholesky(self.A, l2)
        self._factor.extend(self._active)
        return self._factor.solve(b)

    def _solve_by_neumann_series(self, b: Vector, l2: float) -> Vector | None:
        """Reuse the factor G of a larger l2: (G − δI)⁻¹ = G⁻¹ + δG⁻² + δ²G⁻³ + ..."""
        shift = self._factor.l2 - l2
        self._factor.extend(self._active)
        term = self._factor.solve(b)
        total = term
        for _ in range(len(b) // COLUMNS_PER_NEUMANN_TERM):
            term = shift * self._factor.solve(term)
            total = total + term
            if np.abs(term).max() <= NEUMANN_TOLERANCE * np.abs(total).max():
                return total
        return None

    def _deactivate(self, is_leaving: Mask) -> None:
        """Remove the flagged columns from the active set and from its factor."""
        is_removed = is_leaving[self._active]
        if is_removed.any():
            for index in is_removed[: self._factor.size].nonzero()[0][::-1].tolist():
                self._factor.delete(index)
            self._signs[is_leaving] = 0
            self._active = self._active[~is_removed]
