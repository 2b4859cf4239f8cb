"""The lasso for squared loss, by the homotopy method, also known as LARS-lasso.

Each column has a coefficient θⱼ and a correlation aⱼᵀ(b − Aθ), and one of them is
known: an active column's correlation is ±l1, and a free column's coefficient is 0.
The unknowns are linear in l1 until a knot, where a correlation reaches ±l1 or a
coefficient reaches 0, and that column enters or leaves the active set.

Osborne, Presnell and Turlach (2000), "A new approach to variable selection in least
squares problems". Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle
Regression".
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator

import numpy as np

from .._linalg import backend
from .._linalg.arrays import (
    count_leading_true,
    find_used_columns,
    multiply_sparse_rows,
)
from .._linalg.cholesky import MIN_GRAM_RCOND, solve_factored
from .._optimality import compute_l1_violations
from .._problem import Problem
from ..objective import EPS, Mask, Matrix, Vector
from .active_set import complete_path
from .pseudoinverse import PseudoinverseTableau
from .sweep import SweepTableau
from .tableau import Tableau

MIN_RELATIVE_PIVOT = 1e-11  # of a column's sum of squares; below, it is mostly rounding
MAX_REFINEMENT_COUNT = 3
REFINEMENT_TOLERANCE = 1e-7  # the remaining error is about its square
STEPS_PER_CHECK = 400  # each check reads the Gram matrix
MAX_STEPS_PER_COLUMN = 50  # ties could make the active set cycle
CORRELATION_ROUNDING = 64 * EPS
# Multiples of that rounding: the error of a knot, and of a redundant column's origin.
KNOT_ERROR = 0.25
MAX_REDUNDANT_ORIGIN = 16

DataSource = Callable[[], tuple[Matrix, Vector]]


def solve_homotopy_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Yield solutions until one fails its check, and then switch to the active set."""
    return _solve_path(problem, lams, warm_start, SweepTableau(problem.design.gram))


def solve_gram_free_homotopy_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Do the same with no Gram matrix, by reading all of Z at each knot."""
    tableau = PseudoinverseTableau(problem.design.Z)
    return _solve_path(problem, lams, warm_start, tableau)


def _solve_path(
    problem: Problem, lams: Vector, warm_start: Vector | None, tableau: Tableau
) -> Iterator[Matrix]:
    def get_data() -> tuple[Matrix, Vector]:
        return problem.design.Z, problem.response.y

    l1s, _ = problem.compute_penalty_weights(lams)
    blocks = trace_path(PathSegment(tableau, problem.moment), get_data, l1s)
    return complete_path(problem, lams, warm_start, blocks)


def trace_path(
    segment: "PathSegment",
    get_data: DataSource,
    l1s: Vector,
    steps_per_check: int = STEPS_PER_CHECK,
) -> Iterator[Matrix]:
    """Yield blocks of (0, θ) for a prefix of the descending `l1s`, checked as optimal.

    The path continues from `segment`. `get_data` returns A and b, and is called only if
    the tableau has lost too many digits.
    """
    for _ in range(1 + MAX_STEPS_PER_COLUMN * len(segment.signs) // steps_per_check):
        with np.errstate(all="ignore"):  # any such error fails the check
            solutions = _follow_knots(segment, get_data, l1s, steps_per_check)
            optimal_count = _count_optimal_rows(
                segment, get_data, solutions[:, 1:], l1s
            )
        if optimal_count:
            yield solutions[:optimal_count]
        l1s = l1s[optimal_count:]
        if optimal_count < len(solutions) or len(l1s) == 0 or segment.has_failed:
            return


def _follow_knots(
    segment: "PathSegment", get_data: DataSource, l1s: Vector, step_count: int
) -> Matrix:
    """Return (0, θ) for as many of `l1s` as the next `step_count` steps pass."""
    solutions = np.empty((len(l1s), 1 + len(segment.signs)))
    solutions[:, 0] = 0  # by centering
    thetas = solutions[:, 1:]
    negated_l1s = (-l1s).tolist()  # ascending, for bisection
    basis = np.ones((len(l1s), 2))
    basis[:, 1] = l1s
    solved_count = 0
    for _ in range(step_count):
        j, knot = segment.find_next_knot()
        # A value within rounding of the knot goes to the side on which column j is
        # free, so that its coefficient is exactly zero.
        end = bisect_right(negated_l1s, -knot - segment.estimate_knot_error(j, knot))
        if end > solved_count and segment.needs_refinement:
            segment.refine(*get_data())  # this may move the knot, so search again
        else:
            if end > solved_count:
                theta_line = segment.line * segment.active_mask
                thetas[solved_count:end] = basis[solved_count:end].dot(theta_line)
                solved_count = end
            if solved_count == len(l1s):
                break
            segment.update_active_set(j, knot)
        if segment.has_failed:
            break
    segment.remove_rounding(thetas[:solved_count])
    return solutions[:solved_count]


def _count_optimal_rows(
    segment: "PathSegment", get_data: DataSource, thetas: Matrix, l1s: Vector
) -> int:
    """Return how many leading rows are optimal, after refining any that are not."""
    is_optimal = segment.find_optimal_rows(thetas, l1s[: len(thetas)])
    rows = (~is_optimal).nonzero()[0]
    if len(rows):
        refined = segment.remove_drift(thetas[rows], l1s[rows], get_data)
        thetas[rows] = refined
        is_optimal[rows] = segment.find_optimal_rows(refined, l1s[rows])
    return count_leading_true(is_optimal)


class PathSegment:
    """The current linear piece of the path: the unknowns are `origin + l1 * slope`."""

    def __init__(self, tableau: Tableau, moment: Vector) -> None:
        """Start at θ = 0. `moment` is Aᵀb."""
        p = len(moment)
        self.tableau = tableau
        self.moment = moment
        self.signs = np.zeros(p)
        # Multiplying by floats is faster than selecting with a Boolean mask.
        self.active_mask = np.zeros(p)
        self.free_mask = np.ones(p)
        self.line = np.array([moment, np.zeros(p)])
        self.origin = self.line[0]  # views of `line`, so update them in place
        self.slope = self.line[1]
        self.norms = np.sqrt(tableau.squared_norms)
        self.inverse_norms = 1 / np.where(self.norms, self.norms, 1)
        self.response_scale = (np.abs(moment) * self.inverse_norms).max()
        self.rounding = CORRELATION_ROUNDING * self.response_scale * self.norms
        self.has_small_pivot = False
        self.needs_refinement = False
        self.has_failed = False

    def find_next_knot(self) -> tuple[int, float]:
        """Return the next column to enter or leave as l1 falls, and that l1."""
        # Each unknown approaches its origin. A correlation meets the bound on that
        # side, and a coefficient meets 0 unless it has the origin's sign already.
        side = np.sign(self.origin)
        knots = self.origin / (side * self.free_mask - self.slope)
        np.putmask(knots, side == self.signs, 0)
        j = int(knots.argmax())
        return j, knots.item(j)

    def estimate_knot_error(self, j: int, knot: float) -> float:
        """Return how far rounding can move the knot, toward where j is active."""
        if not knot > 0:
            return 0.0
        rounding = KNOT_ERROR * self.rounding.item(j)
        if self.signs.item(j):
            return min(rounding, knot / 2)
        # The error is larger where a correlation meets its bound at a shallow angle.
        return -min(rounding * max(1, knot / abs(self.origin.item(j))), knot / 2)

    def update_active_set(self, j: int, knot: float) -> None:
        """Let column j enter or leave, unless it depends on the active columns."""
        old_sign = self.signs.item(j)
        origin = self.origin.item(j)
        squared_norm = self.tableau.squared_norms.item(j)
        correlation = abs(origin) * squared_norm if old_sign else abs(origin)
        if correlation <= self.rounding.item(j):
            self._remove_spurious_knots()
            return
        row = self.tableau.compute_row(j)
        pivot = row.item(j)
        if old_sign:
            new_sign = 0.0
            is_valid_pivot = pivot < 0
        else:
            new_sign = 1.0 if origin > 0 else -1.0
            is_valid_pivot = pivot > MIN_RELATIVE_PIVOT * squared_norm
        if not is_valid_pivot:
            # An exact combination of the active columns never needs to enter.
            max_origin = MAX_REDUNDANT_ORIGIN * self.rounding[j]
            is_redundant = not old_sign and abs(origin) < max_origin
            self.origin[j] = 0
            self.has_failed = not is_redundant
            return
        rate = (self.slope.item(j) - new_sign) / pivot
        slope_change = rate * row
        self.slope -= slope_change
        self.origin += knot * slope_change  # the path is continuous at the knot
        slope = old_sign - rate if old_sign else rate
        self.slope[j] = slope
        self.origin[j] = knot * (old_sign - slope)
        self.signs[j] = new_sign
        self.active_mask[j] = abs(new_sign)
        self.free_mask[j] = abs(old_sign)
        self.tableau.sweep(j, row)
        if 0 < pivot < MIN_GRAM_RCOND * squared_norm:
            self.has_small_pivot = True
        self.needs_refinement = self.has_small_pivot

    def refine(self, A: Matrix, b: Vector) -> None:
        """Iterative refinement of the coefficients against the data, rather than AᵀA.

        The correlations need none, because the error is nearly in A's null space.
        """
        active = self.signs.nonzero()[0]
        R = backend.factorize_cholesky(self.tableau.take_gram(active))
        if R is None:
            self.has_failed = True
            return
        active_A = A[:, active]
        theta_line = self.line[:, active]
        for _ in range(MAX_REFINEMENT_COUNT):
            residuals = -theta_line.dot(active_A.T)
            residuals[0] += b
            errors = residuals.dot(active_A)  # should be 0 + l1 * sign
            errors[1] -= self.signs[active]
            changes = np.array([solve_factored(R, error) for error in errors])
            theta_line += changes
            tolerances = REFINEMENT_TOLERANCE * np.abs(theta_line).max(axis=1)
            if (np.abs(changes).max(axis=1) <= tolerances).all():
                self.line[:, active] = theta_line
                self.needs_refinement = False
                return
        self.has_failed = True

    def remove_rounding(self, thetas: Matrix) -> None:
        """Set a coefficient to 0 if its gradient contribution is rounding error."""
        used = find_used_columns(thetas)
        part = thetas[:, used]
        part[np.abs(part) <= (self.rounding * self.inverse_norms**2)[used]] = 0
        thetas[:, used] = part

    def remove_drift(self, thetas: Matrix, l1s: Vector, get_data: DataSource) -> Matrix:
        """Refine each row in place, keeping its signs, and return `thetas`.

        With collinear columns, the rounding of many knots adds up in the line.
        """
        if self.has_small_pivot:
            A, b = get_data()
            gradients = (multiply_sparse_rows(thetas, A.T) - b) @ A
        else:
            gradients = self.tableau.multiply_gram(thetas) - self.moment
        errors = gradients + l1s[:, None] * np.sign(thetas)
        for theta, error in zip(thetas, errors, strict=True):
            active = theta.nonzero()[0]
            R = backend.factorize_cholesky(self.tableau.take_gram(active))
            if R is not None and len(active):
                theta[active] -= solve_factored(R, error[active])
        return thetas

    def find_optimal_rows(self, thetas: Matrix, l1s: Vector) -> Mask:
        """Flag the rows that satisfy the KKT conditions, to rounding."""
        gradients = self.tableau.multiply_gram(thetas)
        gradients -= self.moment
        violations = compute_l1_violations(gradients, thetas, l1s)
        violations *= self.inverse_norms
        used = find_used_columns(thetas)
        scales = self.response_scale + np.abs(thetas[:, used]) @ self.norms[used]
        return violations.max(axis=1) <= CORRELATION_ROUNDING * scales

    def _remove_spurious_knots(self) -> None:
        """Once the residual is zero, the remaining knots are rounding error."""
        weights = np.where(self.signs, self.tableau.squared_norms, 1)
        self.origin[np.abs(self.origin) * weights <= self.rounding] = 0
