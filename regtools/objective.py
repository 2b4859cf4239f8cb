"""The objective that every fit minimises, and its optimality conditions.

::

    J(θ₀, θ) = (1/n) Σᵢ ℓ(yᵢ, θ₀ + xᵢᵀθ) + λ P(θ)
    P(θ)     = ρ ‖θ‖₁ + (1 − ρ)/2 ‖θ‖²

In code λ is ``lam``, ρ is ``l1_ratio`` and θ₀ + xᵀθ is the ``score``. The weights
of the two norms are ``l1`` and ``l2``.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Loss = Literal["squared", "logistic"]

EPS = float(np.finfo(float).eps)


def soft_threshold(z: Vector, threshold: float | Vector) -> Vector:
    """Move z toward zero by threshold, and stop at zero.

    Examples
    --------
    >>> soft_threshold(np.array([-3.0, -0.5, 2.0]), 1.0)
    array([-2.,  0.,  1.])
    """
    return z - np.clip(z, -threshold, threshold)


def kkt_violation(gradient: Vector, theta: Vector, l1: float | Vector) -> Vector:
    """Distance from -gradient to l1 * ∂|theta|, per coordinate. Zero at the optimum.

    Examples
    --------
    >>> kkt_violation(np.array([-1.0, 0.5, 3.0]), np.array([2.0, 0.0, 0.0]), 1.0)
    array([0., 0., 2.])
    """
    at_kink = np.maximum(np.abs(gradient) - l1, 0)  # ∂|0| is all of [-1, 1]
    on_slope = np.abs(gradient + l1 * np.sign(theta))
    return np.where(theta == 0, at_kink, on_slope)


def penalty(theta: Vector, l1_ratio: float) -> float:
    """P(θ): the L1 norm at ``l1_ratio=1``, half the squared L2 norm at 0.

    Examples
    --------
    >>> penalty(np.array([3.0, -4.0]), 1.0), penalty(np.array([3.0, -4.0]), 0.0)
    (7.0, 12.5)
    """
    return float(compute_weighted_penalty(theta, l1_ratio, 1 - l1_ratio))


def compute_weighted_penalty(
    theta: Matrix, l1: float | Vector, l2: float | Vector
) -> Vector:
    """Return l1 ‖θ‖₁ + l2/2 ‖θ‖², with the norms taken along the last axis."""
    weighted_theta = np.asarray(l2)[..., None] * theta  # θ² alone could overflow
    return l1 * np.abs(theta).sum(axis=-1) + np.vecdot(weighted_theta, theta) / 2


@np.errstate(over="ignore")  # exp overflows to inf, which gives the correct limit 0
def compute_sigmoid(score: Matrix) -> Matrix:
    """Return 1 / (1 + exp(−score)), with full relative accuracy in both tails."""
    return 1 / (1 + np.exp(-score))


def compute_mean_response(score: Matrix, loss: Loss) -> Matrix:
    """Return the prediction for a score: the score itself, or its sigmoid.

    Examples
    --------
    >>> compute_mean_response(np.log([1.0, 3.0]), "logistic")
    array([0.5 , 0.75])
    """
    return score if loss == "squared" else compute_sigmoid(score)


def compute_prediction_error(y: Matrix, score: Matrix, loss: Loss) -> Matrix:
    """Return each score's squared error, or its log loss for a label of 0 or 1.

    Examples
    --------
    >>> compute_prediction_error(np.array([1.0, 0]), np.array([0.0, 3]), "squared")
    array([1., 9.])
    """
    if loss == "squared":
        return (y - score) ** 2
    negative_margin = (1 - 2 * y) * score
    # This is logaddexp(0, negative_margin), and several times as fast.
    return np.maximum(negative_margin, 0) + np.log1p(np.exp(-np.abs(negative_margin)))
