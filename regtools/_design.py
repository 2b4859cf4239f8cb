"""The standardized design matrix Z = (X − offset) / scale, and its factorizations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ._cross_products import MAX_CONSTANT_SPREAD, MAX_SPREAD, RowSelection, Summary
from ._linalg import backend
from ._linalg.arrays import compute_column_norms
from ._linalg.cholesky import MIN_GRAM_RCOND
from ._linalg.columns import Columns, ImplicitColumns, StoredColumns
from ._linalg.svd import SVD, ExplicitSVD, TallGramSVD, WideGramSVD, refine_gram_svd
from ._rank import (
    RankRevealingSVD,
    compute_dependence_threshold,
    count_free_rows,
    reveal_rank,
)
from ._validation.fit_inputs import FitInputs
from ._validation.labels import Names
from .objective import Matrix, Vector

MIN_REFINED_GRAM_RCOND = MIN_GRAM_RCOND**2  # each of two Gram matrices covers half


@dataclass(frozen=True, eq=False)
class Design:
    """Some rows of X, standardized. Each derived matrix is computed on first use.

    Large fits seldom need Z itself: ZᵀZ serves tall data, and X serves a sparse fit.
    """

    X: Matrix
    rows: RowSelection
    n: int
    intercept: bool
    input_epsilons: Vector
    offset: Vector
    spread: Vector  # the root mean square of each centered column; 0 if constant
    scale: Vector
    get_Z: Callable[[], Matrix]
    precomputed_gram: Matrix | None
    is_implicit: bool  # whether `columns` reads X, so that Z need not exist

    @property
    def p(self) -> int:
        """The number of columns."""
        return len(self.scale)

    @property
    def Z(self) -> Matrix:
        """The standardized columns."""
        return self.get_Z()

    @property
    def columns(self) -> Columns:
        """Z, for solvers that use a few of its columns."""
        if self.is_implicit:
            return ImplicitColumns(self.X, self.offset, self.scale)
        return StoredColumns(self.Z)

    @property
    def has_precomputed_gram(self) -> bool:
        """Whether ZᵀZ costs nothing, while Z itself may not exist yet."""
        return self.precomputed_gram is not None

    @cached_property
    def gram(self) -> Matrix:
        """ZᵀZ."""
        if self.precomputed_gram is not None:
            return self.precomputed_gram
        return self.Z.T @ self.Z

    @cached_property
    def smaller_gram(self) -> Matrix:
        """ZᵀZ or, if Z is wide, ZZᵀ. They have the same non-zero eigenvalues."""
        return self.gram if self.n >= self.p else self.Z @ self.Z.T

    @cached_property
    def norms(self) -> Vector:
        """The norm of each column of Z."""
        return self.n**0.5 * (self.spread / self.scale)

    @cached_property
    def uncentered_norms(self) -> Vector:
        """Those norms before centering, to which the rounding of X is proportional."""
        return self.norms * np.hypot(
            1, self.offset / np.where(self.spread, self.spread, 1)
        )

    @cached_property
    def max_rank(self) -> int:
        """The rank of Z if its non-constant columns are in general position."""
        row_rank = count_free_rows(self.n, self.intercept)
        return min(row_rank, int(np.count_nonzero(self.spread)))

    @cached_property
    def gram_eigenvalues(self) -> Vector | None:
        """The squared singular values, descending, or None if ZᵀZ is unsafe."""
        if self.max_rank == 0:
            return None
        ascending = backend.compute_eigenvalues(self.smaller_gram)
        eigenvalues = ascending[::-1][: self.max_rank]
        return eigenvalues if self._has_rcond(eigenvalues, MIN_GRAM_RCOND) else None

    @cached_property
    def gram_svd(self) -> SVD | None:
        """The SVD from the smaller Gram matrix, or None if that is unsafe."""
        rank = self.max_rank
        if rank == 0:
            return None
        ascending, vectors = backend.factorize_symmetric(self.smaller_gram)
        eigenvalues = ascending[::-1]
        vectors = np.asfortranarray(vectors[:, ::-1])
        is_wide = self.n < self.p
        if self._has_rcond(eigenvalues[:rank], MIN_GRAM_RCOND):
            s = np.sqrt(eigenvalues[:rank])
            if is_wide:
                return WideGramSVD(s, vectors[:, :rank], self.Z)
            vectors[self.spread == 0] = 0
            return TallGramSVD(s, vectors[:, :rank], self.get_Z)
        if not self._has_rcond(eigenvalues[:rank], MIN_REFINED_GRAM_RCOND):
            return None
        if is_wide:
            V, s, U = refine_gram_svd(self.Z.T, eigenvalues, vectors, rank)
        else:
            U, s, V = refine_gram_svd(self.Z, eigenvalues, vectors, rank)
        V[self.spread == 0] = 0
        return ExplicitSVD(s, V, U)

    @property
    def is_well_conditioned(self) -> bool:
        """Whether the Gram matrix alone resolves every direction."""
        svd = self.gram_svd
        return svd is not None and self._has_rcond(svd.s**2, MIN_GRAM_RCOND)

    @cached_property
    def rank_revealing_svd(self) -> RankRevealingSVD:
        """The SVD from Z itself, which keeps the digits that a Gram matrix loses."""
        return reveal_rank(
            self.Z,
            self.uncentered_norms,
            self.max_rank,
            self.intercept,
            self.input_epsilons,
        )

    def _has_rcond(self, eigenvalues: Vector, min_rcond: float) -> bool:
        """Return whether the least eigenvalue is clear of rounding, in ZᵀZ and in X."""
        threshold = compute_dependence_threshold(self.p, self.input_epsilons.max())
        floor = (threshold * self.uncentered_norms.max()) ** 2
        return bool(eigenvalues[-1] > min_rcond * eigenvalues[0] + floor)


def build_design(
    inputs: FitInputs, rows: RowSelection, summary: Summary | None = None
) -> Design:
    """Standardize `rows` of X, from their `summary`, if any, which is overwritten."""
    if summary is None:
        Z, offset, spread = _center_rows(inputs, rows)
        scale = _compute_scale(inputs, spread)
        Z /= scale
        gram = None

        def get_Z() -> Matrix:
            return Z
    else:
        offset = summary.offset
        spread = summary.spread
        scale = _compute_scale(inputs, spread)
        gram = summary.gram
        if gram is not None:
            gram /= scale
            gram /= scale[:, None]

        @cache
        def get_Z() -> Matrix:
            centered, _, _ = _center_rows(inputs, rows)
            centered /= scale
            return centered

    return Design(
        X=inputs.X,
        rows=rows,
        n=len(inputs.y) if isinstance(rows, slice) else len(rows),
        intercept=inputs.intercept,
        input_epsilons=inputs.input_epsilons,
        offset=offset,
        spread=spread,
        scale=scale,
        get_Z=get_Z,
        precomputed_gram=gram,
        is_implicit=summary is not None and gram is None,
    )


def _center_rows(
    inputs: FitInputs, rows: RowSelection
) -> tuple[Matrix, Vector, Vector]:
    is_copy = not isinstance(rows, slice)  # indexing by an array copies
    return center_columns(inputs.X[rows], inputs.intercept, overwrite=is_copy)


def _compute_scale(inputs: FitInputs, spread: Vector) -> Vector:
    limit = MAX_SPREAD**2 if inputs.standardize else MAX_SPREAD
    validate_spread(spread, limit, "Column {} of X", inputs.names)
    return np.where(spread, spread, 1.0) if inputs.standardize else np.ones(len(spread))


@np.errstate(all="ignore")  # overflow gives an infinite spread, which is then rejected
def center_columns(
    X: Matrix, intercept: bool, overwrite: bool = False
) -> tuple[Matrix, Vector, Vector]:
    """Return X less its offsets, the offsets, and the root mean squares.

    The offsets are the means, or 0 with no intercept. A constant column becomes 0.
    """
    n = len(X)
    unit = 0.5 ** n.bit_length()  # a power of two, in which sums cannot overflow
    weights = np.full(n, unit if intercept else 0.0)
    offset = weights @ X / (n * unit)
    centered = np.subtract(X, offset, out=X if overwrite else None)
    correction = weights @ centered / (n * unit)  # the rounding of the first pass
    centered -= correction
    offset += correction
    norms = compute_column_norms(centered)
    is_out_of_range = ~((norms > 1 / MAX_SPREAD) & (norms < MAX_SPREAD))
    if np.count_nonzero(is_out_of_range):
        # hypot takes no squares, which could overflow or underflow.
        columns = centered[:, is_out_of_range]
        norms[is_out_of_range] = np.hypot.reduce(columns, initial=0)
        norms[np.isnan(norms)] = np.inf
    spread = norms / n**0.5
    is_constant = spread <= MAX_CONSTANT_SPREAD * np.abs(offset)
    if np.count_nonzero(is_constant):
        centered[:, is_constant] = 0
        spread[is_constant] = 0
    return centered, offset, spread


def validate_spread(
    spread: Vector, limit: float, description: str, names: Names | None = None
) -> None:
    """Raise ValueError for a non-zero spread outside 1/limit to limit."""
    is_extreme = (spread > limit) | ((spread > 0) & (spread < 1 / limit))
    if np.count_nonzero(is_extreme):
        j = int(is_extreme.argmax())
        raise ValueError(
            f"{description.format(repr(names[j]) if names else j)} varies by about "
            f"{spread[j]:.0e}, outside {1 / limit:g} to {limit:g}. Change its units."
        )
