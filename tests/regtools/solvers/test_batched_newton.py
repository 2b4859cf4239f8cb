"""Batched Newton steps give the same path as solving one λ at a time."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import regtools as rt
from benchmarks.problems import compute_lasso_lam_max
from benchmarks.standalone.shortcuts import SHORTCUTS
from regtools._solvers import batched_newton, dispatch
from regtools._solvers.active_set import solve_active_set_path
from tests.support.optimality import assert_optimal

pytestmark = pytest.mark.usefixtures("linalg_backend")
LAMS = np.geomspace(3, 1e-6, 60)


def simulate_classes(rng, kind="overlapping"):
    X = rng.normal(size=(60, 8))
    noise = 0 if kind == "separable" else rng.normal(size=len(X))
    y = X[:, :3].sum(axis=1) + noise > 0
    if kind == "collinear":
        X[:, 3:6] = X[:, :3] + 0.03 * X[:, 3:6]
    elif kind == "copied":
        X[:, 3:5] = X[:, :2] * [1, -1]
    elif kind == "constant":
        X[:, 3] = 0
    return X, y


def assert_matches_sequential_path(X, y, l1_ratio=1, intercept=True):
    options = {"l1_ratio": l1_ratio, "loss": "logistic", "intercept": intercept}
    actual = rt.fit_path(X, y, LAMS, **options)
    with SHORTCUTS["batched_newton"].disable():
        expected = rt.fit_path(X, y, LAMS, **options)
    assert_allclose(actual.predict(X), expected.predict(X), atol=1e-10)
    assert_array_equal(actual.coefs == 0, expected.coefs == 0)
    for fit in actual:
        assert_optimal(fit, X, y, tolerance=1e-11, intercept=intercept)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("l1_ratio", [0.3, 1])
@pytest.mark.parametrize(
    "kind", ["overlapping", "separable", "collinear", "copied", "constant"]
)
def test_batched_path_matches_sequential_path(rng, kind, l1_ratio, intercept):
    assert_matches_sequential_path(*simulate_classes(rng, kind), l1_ratio, intercept)


@pytest.mark.parametrize("step_count", [0, 1, 4])
def test_path_is_completed_after_the_step_limit(rng, monkeypatch, step_count):
    monkeypatch.setattr(batched_newton, "MAX_STEP_COUNT", step_count)
    assert_matches_sequential_path(*simulate_classes(rng))


def test_path_is_completed_after_a_singular_hessian(rng):
    with patch.object(
        batched_newton.BatchedNewtonSolver,
        "_build_hessians",
        lambda self, weights, l2s: np.zeros((len(weights), 9, 9)),
    ):
        assert_matches_sequential_path(*simulate_classes(rng))


def test_coefficients_are_exactly_zero_at_lam_max_inside_the_grid(rng):
    X, y = simulate_classes(rng)
    lams = compute_lasso_lam_max(X, y) * 0.9 ** np.arange(-3, 57)
    path = rt.fit_path(X, y, lams, l1_ratio=1, loss="logistic")
    assert not path.coefs[:4].any()
    assert path.coefs[4].any()


def assert_matches_active_set(X, y, l1_ratio=0.5, intercept=True):
    options = {"l1_ratio": l1_ratio, "intercept": intercept}
    with patch.object(dispatch, "use_batched_elastic_net", return_value=True):
        actual = rt.fit_path(X, y, LAMS, **options)
    with patch.object(dispatch, "select_solver", return_value=solve_active_set_path):
        expected = rt.fit_path(X, y, LAMS, **options)
    assert_allclose(actual.coefs, expected.coefs, atol=1e-9)
    assert_array_equal(actual.coefs == 0, expected.coefs == 0)
    for fit in actual:
        assert_optimal(fit, X, y, tolerance=1e-12, intercept=intercept)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("l1_ratio", [0.05, 0.9])
@pytest.mark.parametrize("row_count", [6, 60])
@pytest.mark.parametrize("kind", ["collinear", "copied", "constant"])
def test_batched_elastic_net_matches_the_active_set(
    rng, kind, row_count, l1_ratio, intercept
):
    X = simulate_classes(rng, kind)[0][:row_count]
    y = X[:, :3].sum(axis=1) + rng.normal(size=row_count)
    assert_matches_active_set(X, y, l1_ratio, intercept)


@pytest.mark.parametrize("step_count", [0, 1, 3])
def test_elastic_net_is_completed_after_the_step_limit(
    diabetes, monkeypatch, step_count
):
    monkeypatch.setattr(batched_newton, "MAX_STEP_COUNT", step_count)
    X, y = diabetes
    assert_matches_active_set(X, y / y.std())


def test_elastic_net_coefficient_is_zero_at_its_own_knot():
    X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    lams = np.linspace(4, 0.1, 79)  # x2 enters at 0.7 / l1_ratio = 1.4
    with patch.object(dispatch, "use_batched_elastic_net", return_value=True):
        path = rt.fit_path(X, X @ [3, 0.7], lams, l1_ratio=0.5)
    assert_array_equal(path.coefs[:, 1] == 0, lams > 1.39)
