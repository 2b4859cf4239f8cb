"""Solve on a working set of columns, then check the solutions against all columns.

The set holds the active columns and those nearest to violating the KKT conditions. It
grows until no other column violates them.

Massias, Gramfort and Salmon (2018), "Celer: a Fast Solver for the Lasso with Dual
Extrapolation", describes such working sets.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from .._linalg.arrays import count_leading_true
from .._optimality import compute_gradients
from .._problem import Problem
from ..objective import Indices, Matrix, Vector, compute_mean_response

MIN_LAMS_PER_CHECK = 10
MAX_LAMS_PER_CHECK = 30  # solutions checked with one matrix product
MIN_ADDED_COLUMN_COUNT = 50
# Each column of the working set costs more if it is long, so fewer are added.
LONG_COLUMN_ROW_COUNT = 5000
MIN_ADDED_LONG_COLUMN_COUNT = 10
ADDED_FRACTION = 0.4  # of the columns that the set keeps
# Once this fraction of the added columns has entered, one outside the set is likely to.
MAX_ENTERED_FRACTION = 0.3
EXTRAPOLATION_LAM_COUNT = 4  # how far ahead the gradients are predicted
MAX_WORKING_FRACTION = 0.5  # a larger working set does not repay the checks
MIN_SATURATED_FRACTION = 0.95  # of a set's columns, that are active
ADDED_COLUMNS_PER_VIOLATOR = 4  # at most, if no solution is accepted

# Given A, b, l1s, l2s and a starting (θ₀, θ), yields (θ₀, θ) for each (l1, l2).
SubproblemSolver = Callable[[Matrix, Vector, Vector, Vector, Vector], Iterator[Vector]]


def solve_on_working_sets(
    problem: Problem,
    lams: Vector,
    warm_start: Vector | None,
    solve_subproblem: SubproblemSolver,
) -> Iterator[Matrix]:
    """Yield blocks of solutions for `lams`, all of which give the L1 norm weight."""
    A, b = problem.compressed_columns
    is_long = len(b) >= LONG_COLUMN_ROW_COUNT
    min_added_count = MIN_ADDED_LONG_COLUMN_COUNT if is_long else MIN_ADDED_COLUMN_COUNT
    search = WorkingSetSearch(problem, lams, warm_start)
    while len(search.l1s):
        columns = search.select_columns(min_added_count)
        if _should_use_all_columns(problem, len(columns), search.missing_count):
            if not problem.allows_gram:
                problem = replace(problem, allows_gram=True)
            solutions = solve_subproblem(
                *problem.compressed_data, search.l1s, search.l2s, search.guess
            )
            yield from (solution[None] for solution in solutions)
            return
        working_A = A.take(columns)
        solutions = solve_subproblem(
            working_A,
            b,
            search.l1s[: search.batch_size],
            search.l2s[: search.batch_size],
            search.guess[np.r_[0, columns + 1]],
        )
        yield search.accept_solutions(columns, working_A, solutions)


def _should_use_all_columns(
    problem: Problem, working_count: int, missing_count: int
) -> bool:
    """Return whether the solution is too dense for working sets to save time."""
    design = problem.design
    expected_count = working_count
    # Tall data are then compressed, which costs less than several larger sets.
    if design.n > design.p and not problem.allows_gram:
        expected_count += missing_count
    return expected_count >= MAX_WORKING_FRACTION * design.p


class WorkingSetSearch:
    """Selects the working sets along a path, and checks the solutions on each."""

    def __init__(
        self, problem: Problem, lams: Vector, warm_start: Vector | None
    ) -> None:
        self._problem = problem
        self.l1s, self.l2s = problem.compute_penalty_weights(lams)  # not yet solved
        if warm_start is None:
            warm_start = problem.build_null_parameters()
            self._priorities = np.abs(problem.moment)
        else:
            self._priorities = np.abs(compute_gradients(problem, warm_start[None])[0])
        self.last_accepted = warm_start
        self.guess = warm_start  # the best known start for the next λ
        self._is_working = warm_start[1:] != 0
        self._is_added = np.zeros_like(self._is_working)
        self._added_fraction = 1.0
        self.batch_size = MAX_LAMS_PER_CHECK  # the most solutions in the next check
        self.missing_count = 0  # columns outside the set that are expected to enter

    def select_columns(self, min_added_count: int) -> Indices:
        """Add the columns of highest priority to the set, and return its columns."""
        kept_count = int(np.count_nonzero(self._is_working))
        added_count = max(min_added_count, int(self._added_fraction * kept_count))
        added_count = min(added_count, len(self._is_working) - kept_count)
        self._is_added[:] = False
        if added_count:
            self._priorities[self._is_working] = -np.inf
            ranking = np.argpartition(self._priorities, -added_count)
            self._is_added[ranking[-added_count:]] = True
        self._is_working |= self._is_added
        return np.flatnonzero(self._is_working)

    def accept_solutions(
        self, columns: Indices, working_A: Matrix, solutions: Iterator[Vector]
    ) -> Matrix:
        """Return the leading `solutions` on `columns` that are optimal for all columns.

        Only as many are drawn from the iterator as are likely to be.
        """
        A, b = self._problem.compressed_columns
        batch = self._take_batch(columns, solutions)
        scores = batch[:, :1] + batch[:, 1:] @ working_A.T
        gradients = A.correlate(compute_mean_response(scores, self._problem.loss) - b)
        l1s = self.l1s[: len(batch)]
        outside_gradients = np.abs(gradients)
        outside_gradients[:, columns] = 0
        optimal_count = count_leading_true(outside_gradients.max(axis=1) <= l1s)
        violator_count = int(np.count_nonzero(outside_gradients[-1] > l1s[-1]))
        # The first set can be saturated by one factor that all the columns share.
        is_first = self._is_added[columns].all()
        active_fraction = np.count_nonzero(batch[-1, 1:]) / len(columns)
        is_saturated = active_fraction >= MIN_SATURATED_FRACTION and not is_first
        self.missing_count = violator_count if is_saturated else 0

        parameters = np.zeros((len(batch), self._problem.design.p + 1))
        parameters[:, np.r_[0, columns + 1]] = batch
        self.l1s = self.l1s[optimal_count:]
        self.l2s = self.l2s[optimal_count:]
        # Doubling bounds the number of failed checks, but a few violators need less.
        self._added_fraction = min(
            1.0, ADDED_COLUMNS_PER_VIOLATOR * violator_count / len(columns)
        )
        if optimal_count:
            self.last_accepted = parameters[optimal_count - 1]
            self._is_working = parameters[optimal_count - 1 :, 1:].any(axis=0)
            self._added_fraction = ADDED_FRACTION
        if optimal_count == len(batch):
            self.guess = self.last_accepted
            self.batch_size = min(2 * self.batch_size, MAX_LAMS_PER_CHECK)
            self._priorities = _extrapolate_gradients(gradients, l1s)
        else:
            self.guess = parameters[optimal_count]
            self.batch_size = max(
                MIN_LAMS_PER_CHECK, min(len(batch), self.batch_size // 2)
            )
            rejected = slice(optimal_count, None)
            weights = l1s[-1] / l1s[rejected, None]
            self._priorities = (np.abs(gradients[rejected]) * weights).max(axis=0)
        return parameters[:optimal_count]

    def _take_batch(self, columns: Indices, solutions: Iterator[Vector]) -> Matrix:
        added_indices = 1 + np.flatnonzero(self._is_added[columns])
        max_entered_count = MAX_ENTERED_FRACTION * len(added_indices)
        batch = []
        for solution in solutions:
            batch.append(solution)
            if np.count_nonzero(solution[added_indices]) > max_entered_count:
                break
        return np.array(batch)


def _extrapolate_gradients(gradients: Matrix, l1s: Vector) -> Vector:
    """Predict the size of the gradients some values of λ ahead, relative to l1."""
    earlier = max(0, len(l1s) - 1 - EXTRAPOLATION_LAM_COUNT)
    return np.abs(2 * gradients[-1] - l1s[-1] / l1s[earlier] * gradients[earlier])
