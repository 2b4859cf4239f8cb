"""Each shortcut is taken, and gives the result of the code path that it replaces."""

import pkgutil
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regtools as rt
from benchmarks.standalone.shortcuts import SHORTCUTS
from benchmarks.standalone.workloads import build_calls
from regtools._linalg import backend
from regtools._solvers import dispatch, newton
from tests.support.optimality import assert_optimal


class Probe(NamedTuple):
    """A small problem, and a function whose work shows that a shortcut was taken."""

    problem_name: str
    target: str
    is_avoided: bool = True  # by the shortcut; otherwise it is the shortcut's own work
    measure: object = lambda *args, **kwargs: 1


def count_matrix_elements(*args):
    return next(arg.size for arg in args if isinstance(arg, np.ndarray))


ACTIVE_SET = "_solvers.active_set.ActiveSetSolver"
PROBES = {
    "cross_products": Probe("3000x10", "_design.center_columns"),
    "fold_subtraction": Probe("3000x10", "_design.center_columns"),
    "gram_svd": Probe("20x100", "_design.reveal_rank"),
    "refined_gram_svd": Probe("spectra-40x200", "_design.reveal_rank"),
    "gram_eigenvalues": Probe("100x20", "_linalg.backend.factorize_symmetric"),
    "shared_unit": Probe("spectra", "_linalg.backend.factorize_graded_svd"),
    "ridge_cholesky": Probe("100x20", "_solvers.ridge._solve_by_svd"),
    "homotopy": Probe("tiny", f"{ACTIVE_SET}.minimize"),
    "wide_homotopy": Probe("410x610", "_solvers.restarted_homotopy.trace_path"),
    "warm_homotopy": Probe("polynomial", f"{ACTIVE_SET}.minimize"),
    "restarted_homotopy": Probe("30x11000", f"{ACTIVE_SET}.minimize"),
    "gram_free_homotopy": Probe("30x700", "_solvers.restarted_homotopy.trace_path"),
    "short_wide_path": Probe("200x500", "_solvers.homotopy.trace_path"),
    "sparse_tall_fit": Probe("4000x450", "_cross_products.CrossProducts.summarize"),
    "implicit_design": Probe("40x8000", "_design.center_columns"),
    "drift_removal": Probe("spectra-139x931", f"{ACTIVE_SET}.minimize"),
    "heavy_ball": Probe("300x10", f"{ACTIVE_SET}.minimize"),
    "batched_elastic_net": Probe("tiny", f"{ACTIVE_SET}.minimize"),
    "deferred_sweep": Probe("200x60", "_solvers.sweep.SweepTableau._apply_updates"),
    "row_compression": Probe(
        "300x45x0.99", f"{ACTIVE_SET}.__init__", measure=count_matrix_elements
    ),
    "working_set": Probe("30x2000", "_linalg.columns.take_columns", is_avoided=False),
    "small_working_set": Probe(
        "5000x60", "_linalg.columns.take_columns", is_avoided=False
    ),
    "neumann_series": Probe(
        "600x300x0.5", "_linalg.cholesky.UpdatableCholesky.__init__"
    ),
    "woodbury": Probe(
        "20x400", "_solvers.active_set.solve_wide_normal_equations", is_avoided=False
    ),
    "corrector": Probe("100x30", "_solvers.newton.NewtonSolver.minimize"),
    "batched_newton": Probe("100x10", "_solvers.corrector.Corrector.correct"),
    "hessian_reuse": Probe("100x10", "_solvers.newton.NewtonSolver._build_model"),
    "hessian_compression": Probe(
        "2000x20", "_linalg.compression.AugmentedMatrix.build_system"
    ),
    "sign_preserving_step": Probe("100x10", f"{ACTIVE_SET}.minimize"),
    "path_extrapolation": Probe("100x10", "_solvers.newton.NewtonSolver._compute_step"),
    "logistic_ridge_without_svd": Probe(
        "100x10", "_linalg.backend.factorize_symmetric"
    ),
    "gram_gradients": Probe("100x10", "_optimality._compute_score_gradients"),
    "sparse_scores": Probe(
        "30x2000", "_linalg.arrays.multiply_rows", measure=count_matrix_elements
    ),
    "deferred_path": Probe(
        "30x2000", "_solvers.ridge._solve_by_svd", measure=count_matrix_elements
    ),
    "duplicate_fingerprints": Probe("tiny", "_duplicates._hash_rows"),
}


def measure_work(call, probe):
    """Return the coefficients that `call` fits, and the work seen by `probe`."""
    target = f"regtools.{probe.target}"
    function = pkgutil.resolve_name(target)
    amounts = []

    def record(*args, **kwargs):
        amounts.append(probe.measure(*args))
        return function(*args, **kwargs)

    with patch(target, record):
        result = call()
    if isinstance(result, rt.CrossValidation):
        return np.c_[result.mean, result.path.coefs], sum(amounts)
    return result.coefs if isinstance(result, rt.Path) else result.coef, sum(amounts)


@pytest.mark.parametrize("name", SHORTCUTS)
def test_shortcut_is_taken_and_preserves_the_result(name):
    shortcut = SHORTCUTS[name]
    probe = PROBES[name]
    call = build_calls(probe.problem_name)[shortcut.workload]
    actual, work_with = measure_work(call, probe)
    with shortcut.disable():
        expected, work_without = measure_work(call, probe)
    if probe.is_avoided:
        assert work_with < 0.9 * work_without
    else:
        assert work_with > work_without == 0
    assert_allclose(actual, expected, rtol=0, atol=1e-8 * np.abs(expected).max())


def test_simulated_fits_share_one_factorization(diabetes):
    factorize = backend.factorize_symmetric
    with patch.object(backend, "factorize_symmetric", wraps=factorize) as spy:
        rt.bias_variance(*diabetes, 1, [1, 0.1], repeats=5)
    assert spy.call_count == 1


@pytest.mark.parametrize("l1_ratio", [0.1, 0.9, 1])
@pytest.mark.parametrize("shape", [(60, 12), (400, 300), (250, 700)])
def test_path_matches_cold_fits(linalg_backend, rng, shape, l1_ratio):
    X = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    y = X[:, 0] + rng.normal(size=len(X))
    path = rt.fit_path(X, y, np.geomspace(1, 1e-3, 60), l1_ratio=l1_ratio)
    for k in 10, 40, 58:
        assert_optimal(path[k], X, y, tolerance=1e-13)
        cold = rt.fit(X, y, path.lams[k], l1_ratio=l1_ratio)
        assert_allclose(path[k].coef, cold.coef, atol=1e-11)


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("noise", [0, 1])  # separable, and not
@pytest.mark.parametrize("shape", [(300, 30), (40, 150)])
def test_reused_hessian_matches_rebuilt_ones(
    linalg_backend, rng, monkeypatch, shape, noise, l1_ratio
):
    X = rng.normal(size=shape)
    X[:, 1] = X[:, 0] + 1e-3 * X[:, 1]
    y = X[:, :3].sum(axis=1) + noise * rng.normal(size=len(X)) > 0
    lams = np.geomspace(1, 1e-6, 50)
    options = {"l1_ratio": l1_ratio, "loss": "logistic"}
    monkeypatch.setattr(newton, "MAX_CONSECUTIVE_FAILURES", 0)  # no corrector
    with SHORTCUTS["hessian_reuse"].disable():
        expected = rt.fit_path(X, y, lams, **options)
    monkeypatch.setattr(newton, "compute_hessian_reuse_radius", lambda n, p: 1.0)
    actual = rt.fit_path(X, y, lams, **options)
    assert_allclose(actual.predict(X), expected.predict(X), atol=1e-9)
    for fit in actual:
        assert_optimal(fit, X, y, tolerance=1e-10)


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_sign_preserving_steps_match_full_solves(
    linalg_backend, rng, monkeypatch, l1_ratio
):
    monkeypatch.setattr(newton, "MAX_CONSECUTIVE_FAILURES", 0)  # no corrector
    monkeypatch.setattr(dispatch, "use_batched_logistic", lambda *_: False)
    X = rng.normal(size=(200, 15)) + rng.normal(size=(200, 1))
    y = X[:, 0] - X[:, 1] + rng.normal(size=200) > 0
    lams = np.geomspace(1, 1e-4, 50)
    actual = rt.fit_path(X, y, lams, l1_ratio=l1_ratio, loss="logistic")
    with SHORTCUTS["sign_preserving_step"].disable():
        expected = rt.fit_path(X, y, lams, l1_ratio=l1_ratio, loss="logistic")
    assert_allclose(actual.coefs, expected.coefs, atol=1e-10)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("shape", [(40, 6), (12, 12), (10, 50)])
@pytest.mark.parametrize("lam", [1, 1e-3, 1e-9])
def test_single_ridge_fit_matches_the_svd(linalg_backend, rng, shape, lam, loss):
    X = rng.normal(size=shape)
    y = np.arange(shape[0]) % 2
    X[:, 1] = X[:, 0]
    X[:, 2] = 7
    path = rt.fit_path(X, y, [lam, 1e-10], l1_ratio=0, loss=loss)
    fit = rt.ridge(X, y, lam, loss=loss)
    assert_allclose(fit.coef, path[0].coef, atol=1e-10)
    assert fit.coef[2] == 0


def test_working_set_of_long_columns_gives_optimal_fits(linalg_backend, rng):
    X = rng.normal(size=(5000, 60))
    y = X[:, :25] @ np.geomspace(1, 0.1, 25) + rng.normal(size=5000) > 0
    for fit in rt.fit_path(X, y, [0.1, 0.03, 0.01], l1_ratio=1, loss="logistic"):
        assert_optimal(fit, X, y, tolerance=1e-11)
