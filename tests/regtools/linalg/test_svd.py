"""The SVD from two Gram matrices, on data whose singular values are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regtools as rt
from benchmarks.standalone.shortcuts import SHORTCUTS
from regtools._linalg.svd import refine_gram_svd
from tests.support.optimality import solve_least_squares_exactly

pytestmark = pytest.mark.usefixtures("linalg_backend")


def simulate_graded_matrix(rng, shape, singular_values):
    U, _, Vt = np.linalg.svd(rng.normal(size=shape), full_matrices=False)
    return U * singular_values @ Vt


@pytest.mark.parametrize("rank", [12, 9])
@pytest.mark.parametrize("condition_number", [2e3, 9e5])
def test_refined_factors_are_orthonormal(rng, condition_number, rank):
    expected = np.geomspace(1, 1 / condition_number, rank)
    A = simulate_graded_matrix(rng, (80, 12), np.pad(expected, (0, 12 - rank)))
    eigenvalues, vectors = np.linalg.eigh(A.T @ A)
    U, s, V = refine_gram_svd(A, eigenvalues[::-1], vectors[:, ::-1].copy(), rank)
    assert_allclose(s, expected, rtol=1e-9)
    assert_allclose(U.T @ U, np.eye(rank), atol=1e-9)
    assert_allclose(V.T @ V, np.eye(rank), atol=1e-9)
    assert_allclose(A @ V / s, U, atol=1e-9)
    assert_allclose(A.T @ U / s, V, atol=1e-9)


@pytest.mark.parametrize("condition_number", [1e4, 5e5])
def test_least_squares_loses_digits_to_the_condition_number_and_not_its_square(
    rng, condition_number
):
    X = simulate_graded_matrix(rng, (40, 8), np.geomspace(1, 1 / condition_number, 8))
    y = rng.normal(size=40)
    expected, _ = solve_least_squares_exactly(X, y)
    tolerance = 1e-15 * condition_number * np.abs(expected).max()
    assert_allclose(rt.least_squares(X, y).coef, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(60, 15), (15, 60)])
def test_results_match_the_svd_of_the_data(rng, shape, intercept):
    X = simulate_graded_matrix(rng, shape, np.geomspace(1, 1e-5, 15))
    X[:, 3] = 0
    y = rng.normal(size=len(X))
    lams = [1, 1e-5, 1e-10, 0]

    def compute_results():
        cv = rt.ridge_loo(X, y, lams, intercept=intercept)
        assert not cv.path.coefs[:, 3].any()
        risk = rt.bias_variance(X, y, 1, lams, intercept=intercept)
        return np.vstack([cv.mean, cv.path.predict(X), risk.variance])

    actual = compute_results()
    with SHORTCUTS["refined_gram_svd"].disable():
        assert_allclose(actual, compute_results(), rtol=1e-8, atol=1e-9)
