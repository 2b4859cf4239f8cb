"""Check a solution against the optimality conditions, whichever solver found it."""

from typing import NamedTuple

import numpy as np

from ._linalg.arrays import (
    LARGE_BLOCK_SIZE,
    SMALL_BLOCK_SIZE,
    find_used_columns,
    multiply_sparse_rows,
    split_rows,
)
from ._precision import find_ill_posed_fits, find_imprecise_fits
from ._problem import Problem
from ._warnings import warn_caller
from .objective import Mask, Matrix, Vector, compute_mean_response, kkt_violation
from .results import ConvergenceWarning

KKT_TOLERANCE = 1e-8
# The allowance for rounding grows with θ. It is capped at this `kkt`; θ = 0 scores 1.
MAX_ROUNDING_TOLERANCE = 0.1
MAX_GRAM_CANCELLATION = 1e4  # Σ ‖zₖ‖ |θₖ| / ‖y‖, for gradients from the Gram matrix
VIOLATION_BLOCK_SIZE = 2**16  # elements


class Certificate(NamedTuple):
    """Each fit's relative KKT violation, and whether the fit is optimal."""

    kkts: Vector
    certified: Mask


def certify(problem: Problem, lams: Vector, parameters: Matrix) -> Certificate:
    """Return the certificate, with a ConvergenceWarning if any fit fails."""
    design = problem.design
    reference = design.n * problem.lam_max  # 0 if there is nothing to fit
    l1s, l2s = problem.compute_penalty_weights(lams)
    is_ill_posed = find_ill_posed_fits(problem, l1s, l2s, KKT_TOLERANCE)
    worst = np.empty(len(lams))
    certified = np.empty(len(lams), dtype=bool)
    row_size = design.p if problem.is_compressible else max(design.n, design.p)
    for block in split_rows(len(lams), row_size, block_size=LARGE_BLOCK_SIZE):
        violations = _compute_violations(
            problem, l1s[block], l2s[block], parameters[block]
        )
        worst[block] = violations.max(axis=1, initial=0)
        certified[block] = worst[block] <= KKT_TOLERANCE * reference
        if not certified[block].all():
            tolerances = _compute_tolerances(
                problem, l1s[block], parameters[block], is_ill_posed[block]
            )
            certified[block] = (violations <= tolerances).all(axis=1)
    kkts = worst / reference if reference else np.where(certified, 0, np.inf)
    is_imprecise = np.zeros(len(lams), dtype=bool)
    if is_ill_posed[-1]:
        is_imprecise[is_ill_posed] = find_imprecise_fits(
            problem, l1s[is_ill_posed], l2s[is_ill_posed], parameters[is_ill_posed]
        )
        certified &= ~is_imprecise
    certificate = Certificate(kkts, certified)
    if not certified.all():
        message = _describe_failure(lams, certificate, is_imprecise)
        warn_caller(message, ConvergenceWarning)
    return certificate


def compute_gradients(problem: Problem, parameters: Matrix) -> Matrix:
    """Return the gradient in θ of the summed loss, for each row of `parameters`."""
    design = problem.design
    if problem.is_compressible or design.has_precomputed_gram:
        cancellation = _compute_uncancelled_norms(problem, parameters).max()
        if cancellation <= MAX_GRAM_CANCELLATION * problem.response_norm:
            return multiply_sparse_rows(parameters[:, 1:], design.gram) - problem.moment
    A, _ = problem.compressed_columns
    return A.correlate(_compute_score_gradients(problem, parameters))


def compute_l1_violations(gradients: Matrix, thetas: Matrix, l1s: Vector) -> Matrix:
    """Return `kkt_violation` for each row's l1. It may overwrite `gradients`."""
    if gradients.size <= SMALL_BLOCK_SIZE:
        return kkt_violation(gradients, thetas, l1s[:, None])
    for rows in split_rows(
        len(thetas), thetas.shape[1], block_size=VIOLATION_BLOCK_SIZE
    ):
        block = gradients[rows]
        l1 = l1s[rows, None]
        used = find_used_columns(thetas[rows])
        used_violations = kkt_violation(block[:, used], thetas[rows, used], l1)
        # The same formula at θ = 0, in place.
        np.abs(block, out=block)
        block -= l1
        np.maximum(block, 0, out=block)
        block[:, used] = used_violations
    return gradients


def _compute_score_gradients(problem: Problem, parameters: Matrix) -> Matrix:
    """Return prediction minus response on the compressed data, a row for each fit."""
    A, b = problem.compressed_columns
    scores = parameters[:, :1] + A.combine(parameters[:, 1:])
    return compute_mean_response(scores, problem.loss) - b


def _compute_uncancelled_norms(problem: Problem, parameters: Matrix) -> Vector:
    """Return Σ ‖zₖ‖ |θₖ|: the norm of the scores if no terms cancelled."""
    return np.abs(parameters[:, 1:]) @ problem.design.norms


def _compute_violations(
    problem: Problem, l1s: Vector, l2s: Vector, parameters: Matrix
) -> Matrix:
    """Return the violation of the KKT conditions, for each fit and column."""
    design = problem.design
    thetas = parameters[:, 1:]
    # For squared loss, centering already makes the intercept optimal.
    has_free_intercept = problem.loss == "logistic" and design.intercept
    if has_free_intercept:
        errors = _compute_score_gradients(problem, parameters)
        gradients = errors @ design.Z
    else:
        gradients = compute_gradients(problem, parameters)
    if problem.l1_ratio < 1:
        for rows in split_rows(len(thetas), design.p, block_size=SMALL_BLOCK_SIZE):
            gradients[rows] += l2s[rows, None] * thetas[rows]
    if problem.l1_ratio > 0:
        violations = compute_l1_violations(gradients, thetas, l1s)
    else:
        violations = np.abs(gradients, out=gradients)
    if has_free_intercept:
        intercept_gradients = np.abs(errors.sum(axis=1))
        violations += np.outer(intercept_gradients, design.norms / design.n**0.5)
    return violations


def _compute_tolerances(
    problem: Problem, l1s: Vector, parameters: Matrix, is_ill_posed: Mask
) -> Matrix:
    """Return the violation that rounding can explain, for each fit and column."""
    design = problem.design
    reference = design.n * problem.lam_max
    score_errors = problem.row_sum_rounding * _compute_uncancelled_norms(
        problem, parameters
    )
    rounding = problem.gradient_rounding + np.outer(score_errors, design.norms)
    # The SVD, which solves the fits with no L1 term, drops dependent directions.
    if not l1s.all():
        column_errors = problem.numerical_rank.column_errors
        rounding[l1s == 0] += column_errors * problem.response_norm
    cap = MAX_ROUNDING_TOLERANCE * reference + problem.gradient_rounding
    # Where the loss itself is compared with its minimum, that comparison is the cap.
    is_capped = ~is_ill_posed if problem.loss == "squared" else slice(None)
    rounding[is_capped] = np.minimum(rounding[is_capped], cap)
    return np.maximum(rounding, KKT_TOLERANCE * reference)


def _describe_failure(
    lams: Vector, certificate: Certificate, is_imprecise: Mask
) -> str:
    failure_count = np.count_nonzero(~certificate.certified)
    summary = f"{failure_count} of {len(lams)} fits are not certified optimal."
    if is_imprecise.any():
        return (
            f"{summary} At lam = {lams[is_imprecise][0]:.4g}, the columns of X are too "
            "nearly dependent for float64 to resolve. Center and scale a variable "
            "before taking its powers, or use fewer columns or a larger lam."
        )
    k = np.where(certificate.certified, -1, certificate.kkts).argmax()
    return (
        f"{summary} At lam = {lams[k]:.4g} the KKT violation is "
        f"{certificate.kkts[k]:.1e}, and the tolerance is {KKT_TOLERANCE:g}. Try a "
        "larger lam, fewer columns or standardize=True."
    )
