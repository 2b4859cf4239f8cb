"""The derivatives of each loss at many θ at once. Each matrix has a row for each θ."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from .._linalg import backend
from .._problem import Problem
from ..objective import Mask, Matrix, Vector, compute_sigmoid
from .active_set import ACTIVATION_MARGIN, estimate_gradient_rounding

MIN_EIGENVALUE = 1e-5  # of a Hessian whose columns are scaled to a norm of 1
MIN_LOGISTIC_LAM_RATIO = 1e-4  # to lam_max; below, steps on separable classes diverge
LOGISTIC_ROUNDING = 5e-14  # relative to the sum of the absolute terms of the gradient


class Derivatives(NamedTuple):
    """The gradients, their rounding errors, and the Hessian's weight for each row."""

    gradients: Matrix
    rounding: Matrix
    weights: Matrix


class BatchedLoss(ABC):
    """The summed loss, as a function of θ, or of (θ₀, θ) if it has a free intercept."""

    has_intercept = False
    # The flattened Hessian is `Derivatives.weights` times this matrix.
    hessian_terms: Matrix

    @abstractmethod
    def differentiate(self, thetas: Matrix) -> Derivatives:
        """Return the derivatives at each row of `thetas`."""

    @abstractmethod
    def find_safe_lams(self, lams: Vector) -> Mask:
        """Flag the λ at which full Newton steps are accurate and likely to converge."""


class SquaredLoss(BatchedLoss):
    """Its Hessian is always ZᵀZ, and centering makes θ₀ zero."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.hessian_terms = problem.design.gram.reshape(1, -1)

    def differentiate(self, thetas: Matrix) -> Derivatives:
        problem = self._problem
        norms = problem.design.norms
        rounding = estimate_gradient_rounding(thetas, norms, problem.response_norm)
        return Derivatives(
            thetas @ problem.design.gram - problem.moment,
            ACTIVATION_MARGIN * rounding,
            np.ones((len(thetas), 1)),
        )

    def find_safe_lams(self, lams: Vector) -> Mask:
        design = self._problem.design
        _, l2s = self._problem.compute_penalty_weights(lams)
        shortfall = MIN_EIGENVALUE - _compute_least_scaled_eigenvalue(design.gram)
        return l2s > shortfall * design.norms.max() ** 2


class LogisticLoss(BatchedLoss):
    """Its Hessian sums a term for each row of Z."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        design = problem.design
        self.has_intercept = design.intercept
        # Each row is a row of [1, Z] times the label's negated sign, so that the
        # sigmoid of a score is the probability of the wrong class.
        rows = np.column_stack([np.ones(design.n), design.Z])
        rows *= 1 - 2 * problem.response.y[:, None]
        rows = rows if design.intercept else rows[:, 1:]
        self._rows = rows
        self._term_rounding = LOGISTIC_ROUNDING * np.abs(rows)
        self.hessian_terms = (rows[:, :, None] * rows[:, None]).reshape(design.n, -1)

    def differentiate(self, thetas: Matrix) -> Derivatives:
        errors = compute_sigmoid(thetas @ self._rows.T)
        return Derivatives(
            errors @ self._rows, errors @ self._term_rounding, errors - errors * errors
        )

    def find_safe_lams(self, lams: Vector) -> Mask:
        problem = self._problem
        if _compute_least_scaled_eigenvalue(self._rows.T @ self._rows) < MIN_EIGENVALUE:
            return np.zeros(len(lams), dtype=bool)
        return lams * problem.l1_ratio >= MIN_LOGISTIC_LAM_RATIO * problem.lam_max


def _compute_least_scaled_eigenvalue(gram: Matrix) -> float:
    """Return the least eigenvalue of `gram`, once its columns have a norm of 1."""
    norms = np.sqrt(gram.diagonal())
    units = np.where(norms, norms, 1.0)
    return float(backend.compute_eigenvalues(gram / units / units[:, None])[0])
