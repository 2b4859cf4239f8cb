"""Find the fits that satisfy the KKT conditions, yet are limited by float64."""

import numpy as np

from ._linalg.arrays import MIN_PRODUCT_ROWS, split_rows
from ._problem import Problem
from ._rank import compute_rounding_level, is_clearly_larger
from .objective import Mask, Matrix, Vector, compute_weighted_penalty


def find_ill_posed_fits(
    problem: Problem, l1s: Vector, l2s: Vector, kkt_tolerance: float
) -> Mask:
    """Flag the fits at which a small gradient does not imply a small loss.

    That takes an ill-conditioned design, and a penalty below `kkt_tolerance`. The
    weights are in descending order.
    """
    design = problem.design
    max_l1 = kkt_tolerance * design.n * problem.lam_max
    max_l2 = kkt_tolerance * design.norms.max(initial=0) ** 2
    is_last_negligible = l1s[-1] <= max_l1 and l2s[-1] <= max_l2
    if is_last_negligible and design.max_rank > 0 and not design.is_well_conditioned:
        return (l1s <= max_l1) & (l2s <= max_l2)
    return np.zeros(len(l1s), dtype=bool)


def find_imprecise_fits(
    problem: Problem, l1s: Vector, l2s: Vector, parameters: Matrix
) -> Mask:
    """Flag the ill-posed fits that more precise arithmetic could clearly improve."""
    is_imprecise = np.zeros(len(l1s), dtype=bool)
    if problem.response_norm == 0:
        return is_imprecise
    if problem.numerical_rank.is_ambiguous:
        min_l1, min_l2 = compute_resolvable_weights(problem)
        is_imprecise |= (l1s < min_l1) & (l2s < min_l2)
    if problem.loss == "squared":
        is_imprecise |= _exceeds_least_squares_objective(problem, l1s, l2s, parameters)
    return is_imprecise


def compute_resolvable_weights(problem: Problem) -> tuple[float, float]:
    """Return the l1, and the l2, that suppress directions too weak for float64."""
    design = problem.design
    noise = compute_rounding_level(design.p) * design.uncentered_norms.max()
    return noise * problem.response_norm, noise**2


def _exceeds_least_squares_objective(
    problem: Problem, l1s: Vector, l2s: Vector, parameters: Matrix
) -> Mask:
    """Compare each fit, as `predict` evaluates it, with least squares and θ = 0."""
    design = problem.design
    y = problem.response.y
    svd = problem.svd
    coordinates = svd.project_responses(y)
    min_rss = np.sum((y - svd.get_left_vectors() @ coordinates) ** 2)
    least_squares_theta = svd.expand(coordinates / svd.s)
    with np.errstate(over="ignore"):  # `total` replaces an infinite bound below
        bounds = min_rss + 2 * compute_weighted_penalty(least_squares_theta, l1s, l2s)

    intercepts, coefs = problem.convert_to_user_units(parameters)
    X = design.X[design.rows]
    objectives = 2 * compute_weighted_penalty(parameters[:, 1:], l1s, l2s)
    for rows in split_rows(design.n, len(coefs), MIN_PRODUCT_ROWS):
        predictions = intercepts + X[rows] @ coefs.T - problem.response.offset
        objectives += np.sum((predictions - y[rows, None]) ** 2, axis=0)
    total = problem.response_norm**2
    return is_clearly_larger(objectives, np.minimum(bounds, total), total)
