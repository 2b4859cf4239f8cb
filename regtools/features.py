"""Build polynomial features."""

from math import comb

import numpy as np
from numpy.typing import ArrayLike

from ._validation.arrays import convert_to_matrix
from ._validation.scalars import validate_array_size, validate_count
from .objective import Matrix

MAX_DEGREE = 100
MAX_COLUMN_COUNT = 1_000_000


def polynomial_features(X: ArrayLike, degree: int) -> Matrix:
    """All products of the columns of X, from degree 1 up to the given degree.

    Parameters
    ----------
    X : array_like of shape (n,) or (n, p)
        The inputs. Integers become floats first, so powers cannot wrap around.
    degree : int
        From 0, which gives no columns, to 100.

    Returns
    -------
    ndarray
        One column per monomial, in scikit-learn's order. There is no constant
        column, because a fit has its own intercept.

    Examples
    --------
    >>> polynomial_features([2, 3], 3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    >>> polynomial_features([[2, 3]], 2)  # a, b, a², ab, b²
    array([[2., 3., 4., 6., 9.]])
    """
    X = convert_to_matrix(X)
    degree = validate_count(degree, "degree", 0, MAX_DEGREE)
    n, p = X.shape
    column_count = comb(p + degree, degree) - 1
    if column_count > MAX_COLUMN_COUNT:
        raise ValueError(
            f"Degree {degree} in {p} columns gives more than the limit of "
            f"{MAX_COLUMN_COUNT:,} features. Lower the degree or use fewer columns."
        )
    validate_array_size(
        (n, column_count), f"The features of degree {degree}", "Lower the degree."
    )
    features = _multiply_columns(X, degree, column_count)
    if not np.isfinite(features).all():
        raise ValueError(
            f"X reaches {np.abs(X).max():g}, which overflows at degree {degree}. "
            "Rescale X to about [-1, 1] first."
        )
    return features


@np.errstate(over="ignore", invalid="ignore")  # the caller detects overflow
def _multiply_columns(X: Matrix, degree: int, column_count: int) -> Matrix:
    """Extend each monomial of the degree before by its last factor and later ones."""
    n, p = X.shape
    features = np.empty((n, column_count), order="F")
    monomials = np.ones((n, 1))
    last_factors = [0]
    end = 0
    for _ in range(degree):
        start = end
        next_factors: list[int] = []
        for monomial, j in zip(monomials.T, last_factors, strict=True):
            products = features[:, end : end + p - j]
            np.multiply(monomial[:, None], X[:, j:], out=products)
            next_factors.extend(range(j, p))
            end += p - j
        monomials = features[:, start:end]
        last_factors = next_factors
    return features
