import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeCV

import regtools as rt

pytestmark = pytest.mark.usefixtures("linalg_backend")


def test_leave_one_out_matches_scikit_learn(diabetes):
    X, y = diabetes
    cv = rt.ridge_loo(X, y, standardize=False)
    errors = RidgeCV(len(y) * cv.lams, store_cv_results=True).fit(X, y).cv_results_
    assert_allclose(cv.mean, errors.mean(axis=0), rtol=1e-9)
    assert_allclose(cv.se, errors.std(axis=0, ddof=1) / np.sqrt(len(y)), rtol=1e-9)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", ["tall", "wide", "singleton category", "polynomial"])
def test_leave_one_out_equals_refitting(rng, kind, intercept):
    n = 20
    lams = np.array([1, 1e-4, 1e-12, 0])
    X = {
        "tall": rng.normal(size=(n, 4)),
        "wide": rng.normal(size=(n, 50)),
        "singleton category": np.c_[rng.normal(size=(n, 3)), np.eye(n, 2)],
        "polynomial": rt.polynomial_features(rng.uniform(-1, 1, n), 17),
    }[kind]
    y = rng.normal(size=n)
    cv = rt.ridge_loo(X, y, lams, intercept=intercept)
    Z = X / cv.path.scale
    errors = []
    options = {"l1_ratio": 0, "standardize": False, "intercept": intercept}
    for is_held_out in np.eye(n, dtype=bool):
        path = rt.fit_path(
            Z[~is_held_out], y[~is_held_out], lams * n / (n - 1), **options
        )
        errors.append((path.predict(Z[is_held_out])[0] - y[is_held_out]) ** 2)
    assert_allclose(cv.mean, np.mean(errors, axis=0), rtol=1e-5)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("p", [4, 40])
def test_copies_are_named_and_left_out_together(rng, p, intercept):
    originals = np.r_[np.arange(20), 3, 3, 7]
    X = rng.normal(size=(20, p))[originals]
    y = rng.normal(size=20)[originals]
    lams = np.array([1, 1e-3, 0])
    with pytest.warns(UserWarning, match="3 duplicate.*row 20 of row 3") as record:
        cv = rt.ridge_loo(X, y, lams, intercept=intercept)
    assert record[0].filename == __file__
    Z = X / cv.path.scale
    options = {"l1_ratio": 0, "standardize": False, "intercept": intercept}
    errors = []
    for original in originals:
        train = originals != original
        path = rt.fit_path(Z[train], y[train], lams * len(y) / train.sum(), **options)
        errors.append((path.predict(Z[[original]])[0] - y[original]) ** 2)
    assert_allclose(cv.mean, np.mean(errors, axis=0), rtol=1e-8)
    assert_allclose(cv.se, np.std(errors, axis=0) / np.sqrt(19), rtol=1e-7)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("has_dependent_rows", [True, False])
@pytest.mark.parametrize("smallest_lam", [1e-5, 0])
def test_wide_path_is_unaffected_by_later_changes_to_the_inputs(
    rng, standardize, intercept, has_dependent_rows, smallest_lam
):
    X = rng.normal(size=(30, 1000)) + rng.normal(size=(30, 1))
    y = X[:, 0] + rng.normal(size=30)
    if has_dependent_rows:
        X[0] = X[1]
    lams = np.r_[np.geomspace(1e4, 1e-4, 99), smallest_lam]
    options = {"standardize": standardize, "intercept": intercept}
    expected = rt.fit_path(X, y, lams, l1_ratio=0, **options)
    cv = rt.ridge_loo(X, y, lams, **options)
    for array in X, y, lams:
        array[:] = np.nan
    assert cv.path.certified.all()
    assert_array_equal(cv.path.lams, expected.lams)
    assert_allclose(cv.path.coefs, expected.coefs, atol=1e-13)
    assert_allclose(cv.path.intercepts, expected.intercepts, atol=1e-13)


def test_selected_fits_of_wide_data_equal_their_rows_of_the_path(rng):
    X = rng.normal(size=(30, 1000)) + rng.normal(size=(30, 1))
    cv = rt.ridge_loo(X, X[:, 0] + rng.normal(size=30))
    text = repr(cv)
    fits = [cv.best, cv.one_se]
    assert fits[0].lam < fits[1].lam
    for result in pickle.loads(pickle.dumps(cv)), cv:
        assert repr(result) == text
        assert result.path is result.path
        for fit in fits:
            row = result.path[result.lams.tolist().index(fit.lam)]
            assert_array_equal(row.coef, fit.coef)
            assert (row.intercept, row.kkt) == (fit.intercept, fit.kkt)
