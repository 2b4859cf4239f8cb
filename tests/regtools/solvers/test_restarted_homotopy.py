"""The homotopy on working sets, compared with the active set."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regtools as rt
from benchmarks.problems import build_lam_grid, load_problem
from benchmarks.standalone.shortcuts import SHORTCUTS
from regtools._linalg.columns import StoredColumns
from regtools._solvers import restarted_homotopy
from regtools._solvers.restarted_homotopy import WorkingColumns
from tests.support.optimality import assert_optimal

pytestmark = pytest.mark.usefixtures("linalg_backend")


@pytest.fixture(autouse=True)
def disable_gram_free_homotopy():
    with SHORTCUTS["gram_free_homotopy"].disable():
        yield


def test_working_columns_put_the_leading_ones_first(rng):
    source = rng.normal(size=(20, 10))
    working = WorkingColumns(StoredColumns(source), 20)
    working.replace(np.array([1, 4, 6, 8]), is_leading=np.zeros(10, bool))
    working.replace(np.array([0, 4, 5, 8]), is_leading=np.arange(10) == 8)
    assert working.columns.tolist() == [8, 4, 0, 5]
    assert np.array_equal(working.A, source[:, working.columns])
    assert_allclose(working.gram, working.A.T @ working.A)


@pytest.mark.parametrize("has_copies", [False, True])
@pytest.mark.parametrize("name", ["60x700", "60x700x0.9", "spectra-40x650"])
def test_path_matches_the_active_set(name, has_copies):
    X, y = load_problem(name)
    if has_copies:
        X[:, -200:] = X[:, :200]
    lams = build_lam_grid(X, y, l1_ratio=1)[::3]
    actual = rt.fit_path(X, y, lams, l1_ratio=1)
    with SHORTCUTS["restarted_homotopy"].disable():
        expected = rt.fit_path(X, y, lams, l1_ratio=1)
    assert_allclose(actual.predict(X), expected.predict(X), atol=1e-10)
    for fit in actual:
        assert_optimal(fit, X, y, tolerance=1e-11)


def test_gram_matrix_stays_small_when_rounding_exceeds_the_penalty():
    X, y = load_problem("20x5000")
    with patch.object(
        WorkingColumns, "replace", autospec=True, side_effect=WorkingColumns.replace
    ) as spy:
        path = rt.fit_path(X, y, np.geomspace(1, 1e-20, 25), l1_ratio=1)
    column_count = max(len(call.args[1]) for call in spy.call_args_list)
    assert column_count <= restarted_homotopy.SMALL_GRAM_COLUMN_COUNT
    assert_allclose(path[-1].predict(X), y, atol=1e-10)


def test_folds_of_nearly_square_wide_data_match_refits():
    X, y = load_problem("140x180x0.3")
    lams = build_lam_grid(X, y, l1_ratio=1)[::10]
    actual = rt.cross_validate(X, y, lams, l1_ratio=1, folds=4)
    with SHORTCUTS["cross_products"].disable():
        expected = rt.cross_validate(X, y, lams, l1_ratio=1, folds=4)
    assert_allclose(actual.mean, expected.mean, rtol=1e-10)
