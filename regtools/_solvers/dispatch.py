"""Choose a solver for a problem, and run it."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from .._problem import Problem
from .._progress import report_progress
from .._validation.fit_inputs import FitInputs
from ..objective import Matrix, Vector
from .active_set import solve_active_set_path
from .batched_newton import solve_batched_elastic_net_path, solve_batched_logistic_path
from .heavy_ball import solve_heavy_ball_path
from .homotopy import solve_gram_free_homotopy_path, solve_homotopy_path
from .logistic import solve_logistic_path
from .restarted_homotopy import solve_restarted_homotopy_path
from .ridge import solve_ridge_path

Solver = Callable[[Problem, Vector, Vector | None], Iterator[Matrix]]

# The homotopy needs the whole p × p Gram matrix, and always starts from θ = 0.
MAX_WIDE_COLUMN_COUNT = 600
MAX_WARM_START_COLUMN_COUNT = 25
MAX_SHORT_PATH_GRAM_WORK = 30_000_000  # n p², on wide data
# With no Gram matrix, it reads all of X at each knot, and there are about n knots.
MAX_GRAM_FREE_ROW_COUNT = 150
MAX_GRAM_FREE_SIZE = 300_000  # elements of X
MIN_GRAM_FREE_COLUMN_COUNT = 400
# A long path that activates many columns repays the Gram matrix of wider data.
MIN_LONG_PATH_LENGTH = 20
MAX_LONG_PATH_LAM_RATIO = 0.02
MAX_LONG_PATH_ASPECT_RATIO = 2
# Beyond this many columns, memory and the sweeps' p² updates call for a lower ratio.
LARGE_GRAM_COLUMN_COUNT = 1200
MAX_LARGE_GRAM_ASPECT_RATIO = 1.5
# The Gram matrix of fewer columns costs little more than a few passes over X.
MIN_SPARSE_FIT_COLUMN_COUNT = 350
MIN_SPARSE_FIT_LAM_RATIO = 0.6  # to the gradient of a column that is unrelated to y
# Batched Newton steps save overhead, but factorize a full Hessian at each step.
MAX_BATCHED_LOGISTIC_COLUMN_COUNT = 24
MAX_BATCHED_LOGISTIC_ROW_COUNT = 500
MIN_BATCHED_LAM_COUNT = 50
MAX_BATCHED_LAM_COUNT = 500
MAX_BATCHED_ELASTIC_NET_COLUMN_COUNT = 40
MIN_BATCHED_CONDITION_NUMBER = 40  # of ZᵀZ; below it, gradient steps are faster


def solve_path(
    problem: Problem, lams: Vector, warm_start: Vector | None = None
) -> Matrix:
    """Return the optimal (θ₀, θ) for each of the descending `lams`."""
    l1_count = np.count_nonzero(lams * problem.l1_ratio)  # the rest are smooth
    solvers = (
        select_solver(problem, part, warm_start)(problem, part, warm_start)
        for part in (lams[:l1_count], lams[l1_count:])
        if len(part)
    )
    blocks = report_progress(chain(*solvers), len(lams), "values of lam", len)
    return _stack_blocks(blocks, len(lams))


def _stack_blocks(blocks: Iterator[Matrix], row_count: int) -> Matrix:
    """Concatenate `blocks` as they arrive, so that their memory is reused."""
    stacked = next(blocks)
    end = len(stacked)
    if end < row_count:
        first_block = stacked
        stacked = np.empty((row_count, first_block.shape[1]))
        stacked[:end] = first_block
        del first_block
    for block in blocks:  # always exhausted: a solver can raise after its last block
        stacked[end : end + len(block)] = block
        end += len(block)
    return stacked


def select_solver(problem: Problem, lams: Vector, warm_start: Vector | None) -> Solver:
    """Return the solver for `lams`, of which all or none give the L1 norm weight."""
    if problem.loss == "logistic" and use_batched_logistic(problem, lams):
        return solve_batched_logistic_path
    if problem.loss == "logistic":
        return solve_logistic_path
    if lams[0] * problem.l1_ratio == 0:
        return solve_ridge_path
    if problem.l1_ratio == 1 and use_gram_free_homotopy(problem, warm_start):
        return solve_gram_free_homotopy_path
    if problem.l1_ratio == 1 and use_homotopy(problem, lams, warm_start):
        return solve_homotopy_path
    if problem.l1_ratio == 1 and use_restarted_homotopy(problem, lams, warm_start):
        return solve_restarted_homotopy_path
    if use_batched_elastic_net(problem, lams):
        return solve_batched_elastic_net_path
    if use_heavy_ball(problem, lams):
        return solve_heavy_ball_path
    return solve_active_set_path


def use_batched_logistic(problem: Problem, lams: Vector) -> bool:
    """Return whether the overhead of NumPy calls would dominate a logistic L1 path."""
    n = problem.design.n
    p = problem.design.p
    return bool(
        lams[0] * problem.l1_ratio > 0
        and MIN_BATCHED_LAM_COUNT <= len(lams) <= MAX_BATCHED_LAM_COUNT
        and 0 < p <= MAX_BATCHED_LOGISTIC_COLUMN_COUNT
        and p < n <= MAX_BATCHED_LOGISTIC_ROW_COUNT
    )


def use_gram_free_homotopy(problem: Problem, warm_start: Vector | None) -> bool:
    """Return whether wide data are small enough to read in full at each knot."""
    n = problem.design.n
    p = problem.design.p
    return (
        warm_start is None
        and n <= MAX_GRAM_FREE_ROW_COUNT
        and p >= MIN_GRAM_FREE_COLUMN_COUNT
        and n * p <= MAX_GRAM_FREE_SIZE
    )


def use_homotopy(problem: Problem, lams: Vector, warm_start: Vector | None) -> bool:
    """Return whether the homotopy on all columns is the fastest for this lasso."""
    n = problem.design.n
    p = problem.design.p
    if p == 0 or not problem.allows_gram:
        return False
    if warm_start is not None:
        return p <= MAX_WARM_START_COLUMN_COUNT
    if p < n or problem.design.has_precomputed_gram:
        return True
    if len(lams) < MIN_LONG_PATH_LENGTH:
        return p <= MAX_WIDE_COLUMN_COUNT and n * p * p <= MAX_SHORT_PATH_GRAM_WORK
    return p <= MAX_WIDE_COLUMN_COUNT or bool(
        lams[-1] < MAX_LONG_PATH_LAM_RATIO * problem.lam_max and is_nearly_square(n, p)
    )


def is_nearly_square(n: int, p: int) -> bool:
    """Return whether a long lasso path on wide data repays a p × p Gram matrix."""
    if p <= LARGE_GRAM_COLUMN_COUNT:
        return p <= MAX_LONG_PATH_ASPECT_RATIO * n
    return p <= MAX_LARGE_GRAM_ASPECT_RATIO * n


def use_restarted_homotopy(
    problem: Problem, lams: Vector, warm_start: Vector | None
) -> bool:
    """Return whether, on working sets, the homotopy is faster than the active set."""
    if problem.design.p == 0 or warm_start is not None:
        return False
    return len(lams) >= MIN_LONG_PATH_LENGTH


def use_batched_elastic_net(problem: Problem, lams: Vector) -> bool:
    """Return whether a small elastic-net path would take many gradient steps."""
    design = problem.design
    if not (
        MIN_BATCHED_LAM_COUNT <= len(lams) <= MAX_BATCHED_LAM_COUNT
        and 0 < design.p <= MAX_BATCHED_ELASTIC_NET_COLUMN_COUNT
    ):
        return False
    eigenvalues = design.gram_eigenvalues if problem.is_compressible else None
    if eigenvalues is None or len(eigenvalues) < design.p:
        return True
    return bool(eigenvalues[0] > MIN_BATCHED_CONDITION_NUMBER * eigenvalues[-1])


def use_heavy_ball(problem: Problem, lams: Vector) -> bool:
    """Return whether there are enough λ to share each product with the Gram matrix."""
    has_gram = problem.is_compressible and problem.design.p > 0
    return has_gram and len(lams) >= MIN_LONG_PATH_LENGTH


def use_implicit_design(inputs: FitInputs, lams: Vector) -> bool:
    """Return whether the fits are likely to use few of the columns of a large X."""
    n, p = inputs.X.shape
    min_l1_lam = lams[-1] * inputs.l1_ratio
    if inputs.loss != "squared" or min_l1_lam == 0 or n * p <= MAX_GRAM_FREE_SIZE:
        return False
    is_short = len(lams) < MIN_LONG_PATH_LENGTH
    if n <= p:
        return is_short or not is_nearly_square(n, p)
    if not (is_short and inputs.standardize and p >= MIN_SPARSE_FIT_COLUMN_COUNT):
        return False
    with np.errstate(all="ignore"):  # `build_response` rejects an extreme y
        noise_gradient = inputs.y.std() / n**0.5  # of a column unrelated to y
    return bool(min_l1_lam > MIN_SPARSE_FIT_LAM_RATIO * noise_gradient)
