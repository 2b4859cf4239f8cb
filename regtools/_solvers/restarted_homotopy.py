"""The lasso's homotopy on working sets, with no Gram matrix of all the columns.

On each working set, the path restarts from the last solution that is optimal for all
columns.
"""

from collections.abc import Iterator

import numpy as np

from .._linalg import backend
from .._linalg.cholesky import MIN_GRAM_RCOND, solve_factored
from .._linalg.columns import Columns
from .._problem import Problem
from ..objective import Indices, Mask, Matrix, Vector
from .active_set import (
    iterate_active_set_solutions,
    solve_active_set_path,
)
from .homotopy import MIN_RELATIVE_PIVOT, PathSegment, trace_path
from .sweep import FactoredTableau, SweepTableau
from .working_set import WorkingSetSearch

# With this many times √p added columns, their Gram matrix costs about as much as a
# check against all columns.
ADDED_COLUMN_FACTOR = 2.5
# The homotopy yields solutions this often, so that few steps overrun a batch's end.
STEPS_PER_FREE_COLUMN = 0.2
# To bound memory, the active set takes over if the set's Gram matrix outgrows this
# fraction of the data, the data's own smaller Gram matrix, and this many columns.
MAX_GRAM_FRACTION = 1 / 3
SMALL_GRAM_COLUMN_COUNT = 600
FALLBACK_LAM_COUNT = 4  # solved by the active set where the homotopy fails its check


def solve_restarted_homotopy_path(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> Iterator[Matrix]:
    """Yield blocks of solutions along the path from θ = 0, ignoring `warm_start`."""
    search = WorkingSetSearch(problem, lams, None)
    yield from _iterate_blocks(problem, search)
    if len(search.l1s):
        rest = lams[-len(search.l1s) :]
        yield from solve_active_set_path(problem, rest, search.guess)


def _iterate_blocks(problem: Problem, search: WorkingSetSearch) -> Iterator[Matrix]:
    """Yield blocks of solutions, until the path ends or the set is too large."""
    A, b = problem.compressed_columns
    n = len(b)
    p = problem.design.p
    max_column_count = max(
        (MAX_GRAM_FRACTION * n * p) ** 0.5, min(n, p), SMALL_GRAM_COLUMN_COUNT
    )
    min_added_count = int(ADDED_COLUMN_FACTOR * p**0.5)
    working = WorkingColumns(A, n)
    while len(search.l1s):
        columns = search.select_columns(min_added_count)
        if len(columns) > max_column_count:
            return
        theta = search.last_accepted[1:]
        working.replace(columns, is_leading=theta != 0)
        l1s = search.l1s[: search.batch_size]
        solutions = _iterate_solutions(working, b, l1s, theta[working.columns])
        yield search.accept_solutions(working.columns, working.A, solutions)
        del solutions  # frees the tableau


class WorkingColumns:
    """Some columns of a matrix and their Gram matrix, reused by the next set."""

    def __init__(self, source: Columns, row_count: int) -> None:
        self._source = source
        self.columns: Indices = np.empty(0, dtype=np.intp)
        self.A = np.empty((row_count, 0), order="F")
        self.gram = np.empty((0, 0))

    def replace(self, columns: Indices, is_leading: Mask) -> None:
        """Hold `columns`. Those flagged in `is_leading`, held already, come first."""
        is_new = np.zeros(len(is_leading), dtype=bool)
        is_new[columns] = True
        kept = np.flatnonzero(is_new[self.columns])
        kept = kept[np.argsort(~is_leading[self.columns[kept]], kind="stable")]
        is_new[self.columns] = False
        new_columns = np.flatnonzero(is_new)
        self.columns = np.concatenate([self.columns[kept], new_columns])

        k = len(kept)
        A = np.empty((len(self.A), len(columns)), order="F")
        A[:, :k] = self.A[:, kept]
        A[:, k:] = self._source.take(new_columns)
        self.A = A
        gram = np.empty((len(columns), len(columns)))
        gram[:k, :k] = self.gram[kept].take(kept, axis=1)
        gram[k:, :k] = A[:, k:].T @ A[:, :k]
        gram[:k, k:] = gram[k:, :k].T
        gram[k:, k:] = A[:, k:].T @ A[:, k:]
        self.gram = gram


def _iterate_solutions(
    working: WorkingColumns, b: Vector, l1s: Vector, theta: Vector
) -> Iterator[Vector]:
    """Yield (0, θ) for some leading `l1s`, from the solution `theta` at a larger l1."""
    A = working.A
    leading_signs = np.sign(theta[theta != 0])
    free_count = len(theta) - len(leading_signs)
    steps_per_check = 1 + int(STEPS_PER_FREE_COLUMN * free_count)
    segment = resume_path(working.gram, b @ A, leading_signs)
    blocks = (
        trace_path(segment, lambda: (A, b), l1s, steps_per_check) if segment else ()
    )
    solved_count = 0
    for solutions in blocks:
        yield from solutions
        solved_count += len(solutions)
        theta = solutions[-1, 1:]
    l1s = l1s[solved_count : solved_count + FALLBACK_LAM_COUNT]
    if len(l1s):
        l2s = np.zeros_like(l1s)
        yield from iterate_active_set_solutions(A, b, l1s, l2s, np.r_[0, theta])


def resume_path(gram: Matrix, moment: Vector, signs: Vector) -> PathSegment | None:
    """Return the piece of the path whose active columns lead, and have `signs`.

    Return None if those columns are nearly dependent.
    """
    k = len(signs)
    if k == 0:
        return PathSegment(SweepTableau(gram), moment)
    R = backend.factorize_cholesky(gram[:k, :k].copy())
    if R is None:
        return None
    min_pivot = (R.diagonal() ** 2 / gram.diagonal()[:k]).min()
    if not min_pivot > MIN_RELATIVE_PIVOT:
        return None
    segment = PathSegment(FactoredTableau(gram, R), moment)
    segment.signs[:k] = signs
    segment.active_mask[:k] = 1
    segment.free_mask[:k] = 0
    segment.origin[:k] = solve_factored(R, moment[:k])
    segment.slope[:k] = solve_factored(R, -signs)
    segment.line[:, k:] -= segment.line[:, :k] @ gram[:k, k:]
    segment.has_small_pivot = bool(min_pivot < MIN_GRAM_RCOND)
    segment.needs_refinement = segment.has_small_pivot
    return segment
