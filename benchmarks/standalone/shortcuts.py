"""The gain of each solver shortcut: CPU time without it, over CPU time with it.

Unlike the other benchmarks, this one patches private names of regtools. The tests use
the same table to show that each shortcut is taken, and changes no result.
"""

from contextlib import AbstractContextManager
from math import inf
from typing import NamedTuple
from unittest.mock import patch

from regtools._solvers.active_set import solve_active_set_path

from ..report import print_row, print_table_header
from ..timing import measure_cpu_seconds
from .workloads import Workload, build_calls


class Shortcut(NamedTuple):
    """A shortcut, how to disable it, and a case on which it is taken."""

    description: str
    target: str  # in regtools; setting it to `disabled_value` disables the shortcut
    disabled_value: object
    workload: Workload
    problem_name: str

    def disable(self) -> AbstractContextManager[object]:
        """Return a context in which regtools does without this shortcut."""
        return patch(f"regtools.{self.target}", self.disabled_value)


def _return_constant(value: object) -> object:
    return lambda *_: value


SHORTCUTS = {
    "cross_products": Shortcut(
        "Sum the cross-products of tall X in blocks, with no standardised copy",
        "_cross_products.MIN_ELEMENT_COUNT",
        inf,
        Workload.LASSO_PATH,
        "200000x20",
    ),
    "fold_subtraction": Shortcut(
        "Get a fold's Gram matrix by subtracting its test rows",
        "_cross_products.MIN_RETAINED_ROWS",
        1,
        Workload.LASSO_CV,
        "tall",
    ),
    "gram_svd": Shortcut(
        "Get the SVD from the smaller Gram matrix",
        "_design.Design.gram_svd",
        None,
        Workload.RIDGE_LOO,
        "wide",
    ),
    "refined_gram_svd": Shortcut(
        "Get its weak directions from a second Gram matrix",
        "_design.MIN_REFINED_GRAM_RCOND",
        1,
        Workload.RIDGE_LOO,
        "spectra-140x1500",
    ),
    "gram_eigenvalues": Shortcut(
        "Build the lasso's default grid with no singular vectors",
        "_design.Design.gram_eigenvalues",
        None,
        Workload.DEFAULT_LASSO_PATH,
        "2000x1000",
    ),
    "shared_unit": Shortcut(
        "Skip the Jacobi SVD if the columns are of similar size",
        "_rank.MAX_UNIT_RATIO",
        0,
        Workload.LEAST_SQUARES,
        "spectra",
    ),
    "ridge_cholesky": Shortcut(
        "Solve ridge at one λ by a Cholesky factor",
        "_solvers.ridge._solve_by_cholesky",
        _return_constant(None),
        Workload.RIDGE,
        "correlated",
    ),
    "homotopy": Shortcut(
        "Follow the lasso's knots, instead of using the active set",
        "_solvers.dispatch.solve_homotopy_path",
        solve_active_set_path,
        Workload.LASSO_PATH,
        "tiny",
    ),
    "wide_homotopy": Shortcut(
        "Follow them on all columns of nearly square, wide data, if the path is long",
        "_solvers.dispatch.MAX_LONG_PATH_ASPECT_RATIO",
        1,
        Workload.LASSO_PATH,
        "450x700x0.2",
    ),
    "warm_homotopy": Shortcut(
        "Follow them despite a warm start, if there are few columns",
        "_solvers.dispatch.MAX_WARM_START_COLUMN_COUNT",
        0,
        Workload.CONSTRAINED_LASSO,
        "polynomial",
    ),
    "restarted_homotopy": Shortcut(
        "Follow them on working sets, if the data are wider",
        "_solvers.dispatch.use_restarted_homotopy",
        _return_constant(False),
        Workload.LASSO_PATH,
        "160x2200x0.5",
    ),
    "gram_free_homotopy": Shortcut(
        "Follow them with no Gram matrix, if wide data have few rows",
        "_solvers.dispatch.MAX_GRAM_FREE_SIZE",
        0,
        Workload.LASSO_PATH,
        "spectra-100x750",
    ),
    "short_wide_path": Shortcut(
        "Fit one lasso to nearly square, wide data on a working set",
        "_solvers.dispatch.MAX_SHORT_PATH_GRAM_WORK",
        inf,
        Workload.LASSO,
        "400x600x0.7",
    ),
    "sparse_tall_fit": Shortcut(
        "Fit a sparse model to tall data with no Gram matrix of all columns",
        "_solvers.dispatch.MIN_SPARSE_FIT_COLUMN_COUNT",
        inf,
        Workload.LASSO,
        "mid",
    ),
    "implicit_design": Shortcut(
        "Read working sets from X, with no standardised copy",
        "_cross_products.MIN_CENTERED_VARIATION",
        1,
        Workload.LASSO,
        "large-wide",
    ),
    "drift_removal": Shortcut(
        "Refine the solutions that fail the homotopy's check, and continue",
        "_solvers.homotopy.PathSegment.remove_drift",
        lambda self, thetas, l1s, get_data: thetas,
        Workload.LASSO_PATH,
        "spectra-139x931",
    ),
    "deferred_sweep": Shortcut(
        "Apply the sweep operator's rank-one updates in batches",
        "_solvers.sweep.UPDATE_BATCH_SIZE",
        1,
        Workload.LASSO_PATH,
        "1500x400",
    ),
    "heavy_ball": Shortcut(
        "Take gradient steps for many λ at once, if tall data are well conditioned",
        "_solvers.dispatch.use_heavy_ball",
        _return_constant(False),
        Workload.ELASTIC_NET_PATH,
        "mid",
    ),
    "batched_elastic_net": Shortcut(
        "Take Newton steps for all λ at once, if there are a few correlated columns",
        "_solvers.dispatch.use_batched_elastic_net",
        _return_constant(False),
        Workload.ELASTIC_NET_PATH,
        "tiny",
    ),
    "row_compression": Shortcut(
        "Compress tall data to p rows for the active set",
        "_problem.Problem.compressed_data",
        property(lambda problem: (problem.design.Z, problem.response.y)),
        Workload.ELASTIC_NET_PATH,
        "20000x50x0.9",
    ),
    "working_set": Shortcut(
        "Solve on a working set of columns",
        "_solvers.working_set.MAX_WORKING_FRACTION",
        0,
        Workload.ELASTIC_NET_PATH,
        "wide",
    ),
    "small_working_set": Shortcut(
        "Add fewer columns to it if they are long",
        "_solvers.working_set.LONG_COLUMN_ROW_COUNT",
        inf,
        Workload.LOGISTIC_LASSO,
        "30000x100",
    ),
    "neumann_series": Shortcut(
        "Correct the elastic net's factor for a new λ by a Neumann series",
        "_solvers.active_set.MIN_NEUMANN_SIZE",
        inf,
        Workload.ELASTIC_NET_PATH,
        "3000x800x0.3",
    ),
    "woodbury": Shortcut(
        "Solve in the row space if there are more active columns than rows",
        "_solvers.active_set.MIN_WOODBURY_SIZE",
        inf,
        Workload.DENSE_ELASTIC_NET,
        "50x2000",
    ),
    "corrector": Shortcut(
        "Correct a logistic path's prediction by Newton steps on its support",
        "_solvers.newton.MAX_CONSECUTIVE_FAILURES",
        0,
        Workload.LOGISTIC_PATH,
        "100x30",
    ),
    "batched_newton": Shortcut(
        "Take Newton steps for all λ of a logistic path at once, if the data are small",
        "_solvers.dispatch.use_batched_logistic",
        _return_constant(False),
        Workload.LOGISTIC_PATH,
        "100x10",
    ),
    "hessian_reuse": Shortcut(
        "Reuse Newton's Hessian while the scores stay near",
        "_solvers.newton.compute_hessian_reuse_radius",
        _return_constant(0.0),
        Workload.LOGISTIC_RIDGE_PATH,
        "1500x400",
    ),
    "hessian_compression": Shortcut(
        "Compress Newton's weighted least-squares problem to p rows",
        "_solvers.newton.MIN_COMPRESSION_SIZE",
        inf,
        Workload.LOGISTIC_RIDGE_PATH,
        "4000x200x0.9",
    ),
    "sign_preserving_step": Shortcut(
        "Take a Newton step with one linear solve if no sign changes",
        "_solvers.active_set.ActiveSetSolver.compute_sign_preserving_step",
        _return_constant(None),
        Workload.LOGISTIC_RIDGE_PATH,
        "tiny",
    ),
    "path_extrapolation": Shortcut(
        "Start Newton's method by extrapolating the path",
        "_solvers.newton.extrapolate_path",
        lambda history: history[-1],
        Workload.LOGISTIC_RIDGE_PATH,
        "spectra",
    ),
    "logistic_ridge_without_svd": Shortcut(
        "Solve logistic ridge with no SVD if the penalty conditions it",
        "_solvers.logistic.is_strongly_convex",
        _return_constant(False),
        Workload.LOGISTIC_RIDGE,
        "correlated",
    ),
    "gram_gradients": Shortcut(
        "Compute the gradients of tall data from the Gram matrix",
        "_optimality.MAX_GRAM_CANCELLATION",
        -1,
        Workload.LASSO,
        "spectra",
    ),
    "sparse_scores": Shortcut(
        "Compute scores and gradients from the non-zero coefficients alone",
        "_linalg.arrays.MAX_SPARSE_DENSITY",
        0,
        Workload.LASSO_PATH,
        "600x20000x0.9",
    ),
    "deferred_path": Shortcut(
        "Fit wide data at `best` and `one_se` only, until the path is read",
        "leave_one_out.MIN_DEFERRED_WORK",
        inf,
        Workload.RIDGE_LOO,
        "wide",
    ),
    "duplicate_fingerprints": Shortcut(
        "Rule out copied rows from y and a few columns",
        "_duplicates._may_have_equal_rows",
        _return_constant(True),
        Workload.RIDGE_LOO,
        "30x3",
    ),
}


def report_shortcut_gains() -> None:
    print_table_header("Shortcuts", "Shortcut", "Workload", "Problem", "Gain")
    for shortcut in SHORTCUTS.values():
        call = build_calls(shortcut.problem_name)[shortcut.workload]
        enabled_seconds = measure_cpu_seconds(call)
        with shortcut.disable():
            disabled_seconds = measure_cpu_seconds(call)
        gain = f"{disabled_seconds / enabled_seconds:.1f}"
        print_row(shortcut.description, shortcut.workload, shortcut.problem_name, gain)
