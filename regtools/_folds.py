"""Make or validate the training and test rows of each fold."""

from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ._duplicates import find_copied_rows
from ._validation.fit_inputs import FitInputs
from ._validation.scalars import create_generator, validate_count
from .objective import Indices

MAX_FOLD_COUNT = 10_000


@runtime_checkable
class Splitter(Protocol):
    """A scikit-learn cross-validation splitter, such as ``KFold``."""

    def get_n_splits(self, *args: Any) -> int: ...

    def split(self, *args: Any) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


FoldSpecification = int | Splitter | Iterable[tuple[ArrayLike, ArrayLike]]


class Split(NamedTuple):
    """The row indices of one fold."""

    train: Indices
    test: Indices


class Folds(NamedTuple):
    """The folds. `training_rows` is None if each trains on all its other rows."""

    row_count: int
    test_rows: list[Indices]
    training_rows: list[Indices] | None = None

    def iterate_splits(self) -> Iterator[Split]:
        """Yield each fold. With n folds, storing the training rows would take n²."""
        for k, test in enumerate(self.test_rows):
            if self.training_rows is None:
                yield Split(np.delete(np.arange(self.row_count), test), test)
            else:
                yield Split(self.training_rows[k], test)

    def count_independent_folds(self) -> float:
        """Return the fold count, divided by how often a tested row is tested."""
        test_counts = np.bincount(np.concatenate(self.test_rows))
        return len(self.test_rows) * np.count_nonzero(test_counts) / test_counts.sum()


def build_folds(
    inputs: FitInputs, folds: FoldSpecification, groups: Indices | None, seed: int
) -> Folds:
    """Return the folds for the user's arguments. `groups` holds a code for each row."""
    if isinstance(folds, Integral):
        return _assign_random_folds(inputs, folds, groups, seed)
    if isinstance(folds, Splitter) and not isinstance(folds, type):
        group_arguments = () if groups is None else (groups,)
        folds = folds.split(inputs.X, inputs.y, *group_arguments)
    if not isinstance(folds, Iterable) or isinstance(folds, str):
        raise ValueError(
            f"folds is {folds!r}. Pass an integer, a scikit-learn splitter such as "
            "KFold(5), or (train, test) pairs of row indices."
        )
    pairs = list(islice(folds, MAX_FOLD_COUNT + 1))
    if not 2 <= len(pairs) <= MAX_FOLD_COUNT:
        raise ValueError(
            f"The number of (train, test) pairs is {len(pairs)}. Pass folds with 2 to "
            f"{MAX_FOLD_COUNT:,} pairs: a standard error needs at least two."
        )
    splits = [_validate_split(inputs, groups, k, pair) for k, pair in enumerate(pairs)]
    result = Folds(len(inputs.y), [s.test for s in splits], [s.train for s in splits])
    if result.count_independent_folds() <= 1:
        raise ValueError(
            "Every pair in folds tests the same rows, so the standard error is "
            "undefined. Pass at least two different test sets."
        )
    return result


def _assign_random_folds(
    inputs: FitInputs, fold_count: Any, groups: Indices | None, seed: int
) -> Folds:
    """Shuffle the groups, and assign them to the folds in turn."""
    n = len(inputs.y)
    if n < 2:
        raise ValueError("X has one row, so it has no folds. Pass at least two rows.")
    name = f"With {n} rows, folds"
    fold_count = validate_count(fold_count, name, 2, min(n, MAX_FOLD_COUNT))
    if groups is None:
        groups = find_copied_rows(inputs.X, inputs.y)
    groups = np.arange(n) if groups is None else np.unique_inverse(groups)[1]
    group_sizes = np.bincount(groups)
    group_count = len(group_sizes)
    if group_count < 2:
        raise ValueError(
            "All rows are in one group, so none can be held out. Pass at least two "
            "groups."
        )
    order = create_generator(seed).permutation(group_count)
    if inputs.classes:  # stratify
        positive_fractions = np.bincount(groups, weights=inputs.y) / group_sizes
        order = order[np.argsort(positive_fractions[order], kind="stable")]
    fold_count = min(fold_count, group_count)
    group_folds = np.empty(group_count, dtype=np.intp)
    group_folds[order] = np.arange(group_count) % fold_count
    row_folds = group_folds[groups]
    for code, label in enumerate(inputs.classes or ()):
        if np.ptp(row_folds[inputs.y == code]) == 0:
            raise ValueError(
                f"Class {label!r} has one row in y, or lies in one fold's groups, so "
                "that fold would train without it. Pass more rows of that class."
            )
    return Folds(n, [np.flatnonzero(row_folds == k) for k in range(fold_count)])


def _validate_split(
    inputs: FitInputs, groups: Indices | None, k: int, pair: Any
) -> Split:
    n = len(inputs.y)
    parts = [np.asarray(part) for part in pair] if np.iterable(pair) else []
    if len(parts) != 2 or any(part.ndim != 1 for part in parts):
        cause = "is not a (train, test) pair"
    elif any(part.size == 0 or part.dtype.kind not in "iu" for part in parts):
        cause = "has a part that is empty or is not integers"
    elif any(part.min() < 0 or part.max() >= n for part in parts):
        cause = "names a row that X does not have"
    else:
        train, test = (part.astype(np.intp, copy=False) for part in parts)
        if np.bincount(train, minlength=n)[test].any():
            cause = f"both trains and tests on row {np.intersect1d(train, test)[0]}"
        elif inputs.classes and np.ptp(inputs.y[train]) == 0:
            cause = "trains on only one of the two classes"
        else:
            _validate_groups(groups, k, Split(train, test))
            return Split(train, test)
    raise ValueError(
        f"folds[{k}] {cause}. Pass a count, or pairs of disjoint lists of row "
        f"indices from 0 to {n - 1}."
    )


def _validate_groups(groups: Indices | None, k: int, split: Split) -> None:
    if groups is None:
        return
    leaked_rows = split.test[np.isin(groups[split.test], groups[split.train])]
    if len(leaked_rows):
        raise ValueError(
            f"folds[{k}] both trains and tests on the group of row {leaked_rows[0]}. "
            "Pass a count, or a splitter that uses groups, such as GroupKFold(5)."
        )
