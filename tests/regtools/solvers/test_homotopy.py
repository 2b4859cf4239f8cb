"""The homotopy, compared with the active set, which is an independent algorithm."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regtools as rt
from benchmarks.problems import load_problem
from regtools._solvers import dispatch, sweep
from regtools._solvers.active_set import (
    iterate_active_set_solutions,
    solve_active_set_path,
)
from regtools._solvers.homotopy import PathSegment, trace_path
from regtools._solvers.pseudoinverse import PseudoinverseTableau
from regtools._solvers.restarted_homotopy import resume_path
from tests.support.optimality import assert_optimal

pytestmark = pytest.mark.usefixtures("linalg_backend")


def standardize_data(X, y):
    return (X - X.mean(axis=0)) / X.std(axis=0), y - y.mean()


@pytest.fixture(params=["sweep", "pseudoinverse"])
def build_tableau(request):
    if request.param == "sweep":
        return lambda A: sweep.SweepTableau(A.T @ A)
    return PseudoinverseTableau


@pytest.fixture
def solve_by_homotopy(build_tableau):
    def solve(A, b, l1s, get_data=None):
        segment = PathSegment(build_tableau(A), b @ A)
        blocks = trace_path(segment, get_data or (lambda: (A, b)), l1s)
        return np.vstack(list(blocks))[:, 1:]

    return solve


def solve_by_active_set(A, b, l1s):
    start = np.zeros(A.shape[1] + 1)
    return np.array([*iterate_active_set_solutions(A, b, l1s, 0 * l1s, start)])[:, 1:]


def build_l1_grid(A, b, min_ratio):
    return np.abs(b @ A).max() * np.geomspace(1, min_ratio, 40)


def assert_sweeps_give_block_inverse(rng, tableau, A, is_active):
    for j in rng.integers(2, 9, 2 * sweep.UPDATE_BATCH_SIZE + 5).tolist():
        tableau.sweep(j, tableau.compute_row(j))
        is_active[j] = ~is_active[j]
    active = A[:, is_active]
    free = A[:, ~is_active]
    weights = np.linalg.lstsq(active, free)[0]
    expected = np.block(
        [
            [-np.linalg.inv(active.T @ active), weights],
            [weights.T, free.T @ (free - active @ weights)],
        ]
    )
    order = np.argsort(~is_active, kind="stable")
    rows = np.array([tableau.compute_row(j) for j in order.tolist()])
    assert_allclose(rows[:, order], expected, rtol=1e-9)


@pytest.mark.parametrize("strip_height", [2, 4, 128])
@pytest.mark.parametrize("leading_count", [0, 5, 9])
def test_tableau_equals_block_inverse_after_many_sweeps(
    rng, monkeypatch, leading_count, strip_height
):
    monkeypatch.setattr(sweep, "STRIP_HEIGHT", strip_height)
    A = rng.normal(size=(60, 9)) * np.geomspace(0.1, 10, 9)
    is_active = np.arange(9) < leading_count
    tableau = sweep.SweepTableau(A.T @ A)
    if leading_count:
        R = np.linalg.qr(A[:, is_active], mode="r")
        tableau = sweep.FactoredTableau(A.T @ A, R)
    assert_sweeps_give_block_inverse(rng, tableau, A, is_active)


def test_pseudoinverse_tableau_equals_block_inverse_after_many_sweeps(rng):
    A = rng.normal(size=(60, 9)) * np.geomspace(0.1, 10, 9)
    assert_sweeps_give_block_inverse(rng, PseudoinverseTableau(A), A, np.zeros(9, bool))


def test_no_column_can_enter_once_the_active_ones_span_the_rows(rng):
    tableau = PseudoinverseTableau(rng.normal(size=(3, 5)))
    for j in range(3):
        tableau.sweep(j, tableau.compute_row(j))
    assert tableau.compute_row(4)[4] == 0


@pytest.mark.parametrize("shape", [(50, 8), (300, 120), (30, 90)])
def test_well_conditioned_path_needs_no_refinement(rng, solve_by_homotopy, shape):
    X = rng.normal(size=shape) + rng.normal(size=(shape[0], 1))
    A, b = standardize_data(X, X[:, 0] + rng.normal(size=len(X)))
    l1s = build_l1_grid(A, b, 1e-2)
    actual = solve_by_homotopy(A, b, l1s, get_data=pytest.fail)
    expected = solve_by_active_set(A, b, l1s)
    assert_allclose(actual, expected, atol=1e-11)
    assert np.array_equal(actual == 0, expected == 0)


def test_restart_continues_the_same_path(rng, solve_by_homotopy):
    A, b = standardize_data(rng.normal(size=(30, 90)), rng.normal(size=30))
    l1s = build_l1_grid(A, b, 1e-2)
    expected = solve_by_homotopy(A, b, l1s)
    order = np.argsort(expected[15] == 0)
    signs = np.sign(expected[15, order[: np.count_nonzero(expected[15])]])
    A = A[:, order]
    blocks = trace_path(resume_path(A.T @ A, b @ A, signs), pytest.fail, l1s[16:])
    assert_allclose(np.vstack(list(blocks))[:, 1:], expected[16:, order], atol=1e-11)


def test_restart_from_dependent_columns_is_refused(rng):
    A, b = standardize_data(rng.normal(size=(30, 5)), rng.normal(size=30))
    A[:, 1] = A[:, 0]
    assert resume_path(A.T @ A, b @ A, np.ones(2)) is None


def test_refinement_recovers_digits_that_the_gram_matrix_loses(solve_by_homotopy):
    meat = rt.datasets.load("meat")
    A, b = standardize_data(meat.X, meat.y)
    l1s = build_l1_grid(A, b, 1e-7)
    actual = solve_by_homotopy(A, b, l1s)
    expected = solve_by_active_set(A, b, l1s)
    # The Gram matrix alone gets four or five digits at the end of this path.
    assert_allclose(actual[-1], expected[-1], atol=1e-8 * np.abs(expected).max())


def test_exactly_dependent_columns_do_not_end_the_path(rng, solve_by_homotopy):
    X = np.c_[np.eye(3)[np.arange(60) % 3], rng.normal(size=(60, 4))]
    A, b = standardize_data(np.c_[X, X[:, 3:5]], X @ np.arange(7) + rng.normal(size=60))
    l1s = build_l1_grid(A, b, 1e-4)
    expected = solve_by_active_set(A, b, l1s) @ A.T
    assert_allclose(solve_by_homotopy(A, b, l1s) @ A.T, expected, atol=1e-11)


def test_path_ends_before_the_first_inaccurate_solution(rng, solve_by_homotopy):
    X = rt.polynomial_features(rng.uniform(0, 1, 40), 15)
    A, b = standardize_data(X, rng.normal(size=40))
    l1s = build_l1_grid(A, b, 1e-12)
    actual = solve_by_homotopy(A, b, l1s)
    assert 10 < len(actual) < len(l1s)
    expected = solve_by_active_set(A, b, l1s[: len(actual)])
    assert_allclose(actual @ A.T, expected @ A.T, atol=1e-8)


def test_long_path_is_yielded_in_blocks(rng, build_tableau):
    A, b = standardize_data(rng.normal(size=(300, 120)), rng.normal(size=300))
    l1s = build_l1_grid(A, b, 1e-3)
    segment = PathSegment(build_tableau(A), b @ A)
    blocks = list(trace_path(segment, pytest.fail, l1s, steps_per_check=40))
    assert len(blocks) >= 3
    assert_allclose(
        np.vstack(blocks)[:, 1:], solve_by_active_set(A, b, l1s), atol=1e-11
    )


def test_zero_residual_ends_the_path(rng, solve_by_homotopy):
    X = rng.normal(size=(40, 200))
    A, b = standardize_data(X, X[:, 0])
    update = PathSegment.update_active_set
    with patch.object(
        PathSegment, "update_active_set", autospec=True, side_effect=update
    ) as spy:
        thetas = solve_by_homotopy(A, b, np.array([1e-18]))
    assert_allclose(thetas @ A.T, [b], atol=1e-13)
    assert 0 < spy.call_count < 5


def test_coefficient_is_zero_at_its_own_knot():
    X = [[-29, -29], [-25, -22], [5, 7], [7, 9], [26, 26]]
    fit = rt.lasso(X, [-2, -3, -5, 5, -1], 681 / 65, standardize=False)
    assert fit.coef[0] > 0 and fit.coef[1] == 0


@pytest.mark.parametrize("has_copies", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("name", ["30x450", "30x450x0.9", "spectra-40x650"])
def test_gram_free_path_matches_the_active_set(name, intercept, has_copies):
    X, y = load_problem(name)
    if has_copies:
        X[:, -200:] = X[:, :200]
    options = {"lams": np.geomspace(2, 1e-6, 30), "l1_ratio": 1, "intercept": intercept}
    actual = rt.fit_path(X, y, **options)
    with patch.object(dispatch, "select_solver", return_value=solve_active_set_path):
        expected = rt.fit_path(X, y, **options)
    assert_allclose(actual.predict(X), expected.predict(X), atol=1e-9)
    for fit in actual:
        assert_optimal(fit, X, y, tolerance=1e-10, intercept=intercept)
