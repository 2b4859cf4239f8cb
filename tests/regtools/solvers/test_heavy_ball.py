"""The heavy-ball method, compared with the active set."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regtools as rt
from benchmarks.problems import build_lam_grid, load_problem
from benchmarks.standalone.shortcuts import SHORTCUTS
from regtools._linalg.lanczos import estimate_eigenvalue_range
from regtools._solvers import active_set, heavy_ball
from tests.support.optimality import assert_optimal

pytestmark = pytest.mark.usefixtures("linalg_backend")


@pytest.fixture(autouse=True)
def disable_batched_elastic_net():
    with SHORTCUTS["batched_elastic_net"].disable():
        yield


def fit_by_both_methods(X, y, lams, **options):
    """Assert that the methods agree, and return whether the active set took over."""
    with patch.object(
        active_set, "solve_active_set_path", wraps=active_set.solve_active_set_path
    ) as fallback:
        actual = rt.fit_path(X, y, lams, **options)
    with SHORTCUTS["heavy_ball"].disable():
        expected = rt.fit_path(X, y, lams, **options)
    units = X.std(axis=0) / y.std()
    assert_allclose(actual.coefs * units, expected.coefs * units, rtol=0, atol=1e-12)
    assert np.array_equal(actual.coefs == 0, expected.coefs == 0)
    return fallback.called


@pytest.mark.parametrize("l1_ratio", [0.01, 0.5, 0.99])
@pytest.mark.parametrize("name", ["200x1", "300x20x0.5", "900x200"])
def test_well_conditioned_path_needs_no_active_set(name, l1_ratio):
    X, y = load_problem(name)
    lams = build_lam_grid(X, y, l1_ratio)
    assert not fit_by_both_methods(X, y, lams, l1_ratio=l1_ratio)


@pytest.mark.parametrize("response_scale", [1e-60, 1, 1e40])
def test_units_outside_the_range_of_float32_are_solved(response_scale):
    X, y = load_problem("300x10")
    X *= 1e40
    X[:, 3] = 0
    lams = np.geomspace(1e42, 1e37, 30) * response_scale
    options = {"l1_ratio": 0.5, "standardize": False}
    assert not fit_by_both_methods(X, response_scale * y, lams, **options)


@pytest.mark.parametrize("l1_ratio", [0.5, 0.99])
def test_dependence_missed_by_the_first_estimate_is_solved(monkeypatch, l1_ratio):
    X, y = load_problem("900x200")
    X[:, -1] = X[:, np.abs(np.corrcoef(y, X.T)[0, 1:]).argmax()]
    monkeypatch.setattr(heavy_ball.ColumnSubset, "is_well_conditioned", True)
    lams = build_lam_grid(X, y, l1_ratio)
    for fit in rt.fit_path(X, y, lams, l1_ratio=l1_ratio):
        assert_optimal(fit, X, y, tolerance=1e-12)


def test_ill_conditioned_path_uses_the_active_set():
    X, y = load_problem("300x20x0.99")
    assert fit_by_both_methods(X, y, build_lam_grid(X, y, 0.5), l1_ratio=0.5)


def test_stalled_block_is_solved_by_the_active_set(monkeypatch):
    monkeypatch.setattr(heavy_ball, "MAX_CORRECTION_COUNT", 2)
    X, y = load_problem("300x20")
    assert fit_by_both_methods(X, y, build_lam_grid(X, y, 0.5), l1_ratio=0.5)


@pytest.mark.parametrize(
    "eigenvalues", [np.ones(50), np.array([0.5, 3.0]), np.linspace(0.3, 2, 200)]
)
def test_eigenvalue_estimates_are_near_the_extremes(eigenvalues):
    estimates = estimate_eigenvalue_range(np.diag(eigenvalues).astype(np.float32))
    assert_allclose(estimates, [eigenvalues.min(), eigenvalues.max()], rtol=0.03)
