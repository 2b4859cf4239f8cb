"""Fits that read working sets from X equal those from a standardized copy."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import regtools as rt
from benchmarks.problems import build_lam_grid, load_problem
from benchmarks.standalone.shortcuts import SHORTCUTS
from regtools import _design
from regtools._linalg.columns import ImplicitColumns, StoredColumns
from regtools._solvers.working_set import WorkingSetSearch
from tests.support.optimality import assert_optimal


def test_implicit_columns_equal_the_stored_matrix(rng):
    X = rng.normal(size=(7, 5))
    offset = rng.normal(size=5)
    scale = rng.uniform(1, 2, 5)
    actual = ImplicitColumns(X, offset, scale)
    expected = StoredColumns((X - offset) / scale)
    for name, argument in (
        ("take", np.arange(5)),
        ("take", np.array([3, 1])),
        ("combine", rng.normal(size=(2, 5))),
        ("correlate", rng.normal(size=(2, 7))),
    ):
        assert_allclose(
            getattr(actual, name)(argument), getattr(expected, name)(argument)
        )


@pytest.mark.parametrize(
    "options",
    [{}, {"l1_ratio": 0.5}, {"intercept": False}, {"standardize": False}],
    ids=str,
)
@pytest.mark.parametrize("offset", [0, 60, 1e6])
@pytest.mark.parametrize("shape", [(40, 8000), (900, 360)])
def test_fit_matches_a_standardized_copy(rng, shape, offset, options):
    X = rng.normal(size=shape)
    y = X[:, :5].sum(axis=1) + rng.normal(size=len(X))
    X[:, 3:6] += offset
    original = X.copy()
    options = {"l1_ratio": 1} | options
    actual = rt.fit(X, y, 0.3, **options)
    with SHORTCUTS["implicit_design"].disable():
        expected = rt.fit(X, y, 0.3, **options)
    assert actual.certified
    assert_array_equal(X, original)
    assert_array_equal(actual.coef == 0, expected.coef == 0)
    assert_allclose(actual.coef, expected.coef, rtol=0, atol=1e-11)
    assert_allclose(actual.scale, expected.scale, rtol=1e-11)


@pytest.mark.parametrize("value", [0, 0.1, 1e-170])
def test_constant_column_of_wide_data_gets_no_coefficient(rng, value):
    X = rng.normal(size=(40, 8000))
    X[:, 1] = value
    fit = rt.lasso(X, X[:, 0], 0.1)
    assert np.flatnonzero(fit.coef).tolist() == [0]
    assert fit.scale[1] == 1


@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_dense_fit_to_tall_data_leaves_working_sets_early(rng, l1_ratio):
    X = rng.normal(size=(1500, 500))
    y = X.sum(axis=1)
    accept = WorkingSetSearch.accept_solutions
    with patch.object(
        WorkingSetSearch, "accept_solutions", autospec=True, side_effect=accept
    ) as spy:
        fit = rt.fit(X, y, 0.4 / l1_ratio, l1_ratio=l1_ratio)
    assert spy.call_count == 2  # a third set would still be under half of the columns
    assert_optimal(fit, X, y, tolerance=1e-12)


@pytest.mark.parametrize(
    ("select", "is_copied"),
    [
        (np.asfortranarray, False),
        (lambda X: X[:, :-1], False),
        (lambda X: X[:, ::2], True),
        (lambda X: X[::-1], True),
    ],
)
def test_matrix_is_copied_only_if_blas_cannot_read_it(rng, select, is_copied):
    X = select(rng.normal(size=(40, 16_000)))
    with patch.object(_design, "center_columns", wraps=_design.center_columns) as spy:
        fit = rt.lasso(X, X[:, 0] + X[:, 1], 0.1)
    assert spy.called == is_copied
    assert_optimal(fit, X, X[:, 0] + X[:, 1], tolerance=1e-12)


def test_sparse_fit_to_correlated_tall_data_builds_no_gram_matrix():
    X, y = load_problem("4411x680x0.53")
    lam = build_lam_grid(X, y, l1_ratio=1)[50]
    with patch.object(_design.Design, "gram", property(lambda _: pytest.fail())):
        fit = rt.lasso(X, y, lam)
    assert_optimal(fit, X, y, tolerance=1e-12)
