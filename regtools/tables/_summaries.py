"""Recognize rows that summarize other rows: totals, subtotals and averages.

A label such as "Total" only makes a row a candidate, because it may be a town's name.
The row's numbers decide.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SUMMARY_LABEL = re.compile(
    r"\b((sub|grand)?total\w{0,2}|sum|summary|average|avg|mean|median|overall|all"
    r"|min(imum)?|max(imum)?|count|std|stdev|sd|standard deviation"
    r"|\w*summe|\w*gesamt\w*|\w*ergebnis|mittelwert|durchschnitt"
    r"|somme|moyenne|suma|soma|promedio|media|totaal|gemiddelde|итого|всего)\b"
    r"|合计|合計|总计|平均",
    re.IGNORECASE,
)
STATISTICS = ["sum", "mean", "median", "min", "max", "std", "count"]
EDGE_ROW_COUNT = 8  # rows at each end of the table that are candidates with any label
MAX_LARGE_ROW_COUNT = 200  # candidates by size alone, which bounds the time
MIN_BLOCK_SIZE = 5  # rows that a summary must cover, unless its label vouches for it
MAX_COINCIDENCE = 1e-3  # the chance that any data row is taken for a mean
MIN_SUM_STEPS = 30  # in units of the last digit: small counts equal a sum by chance
SUM_TOLERANCE = 1e-3  # relative: a spreadsheet adds its values before rounding them
ROUNDING_MARGIN = 1.01  # for a total whose terms were added in another order


@dataclass(frozen=True)
class Block:
    """Column statistics of a set of rows, without missing values."""

    count: NDArray
    total: NDArray
    low: NDArray
    high: NDArray

    @classmethod
    def from_rows(cls, rows: NDArray) -> "Block":
        return cls(
            np.count_nonzero(~np.isnan(rows), axis=0),
            np.nansum(rows, axis=0),
            np.fmin.reduce(rows, axis=0, initial=np.inf),
            np.fmax.reduce(rows, axis=0, initial=-np.inf),
        )

    def __add__(self, other: "Block") -> "Block":
        return Block(
            self.count + other.count,
            self.total + other.total,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
        )

    def may_match_target(
        self, target: float, last_digit: float, added_total: float, added_count: int
    ) -> bool:
        """Return whether `target` is near its sum or mean, with more rows added."""
        total = self.total.item(0) + added_total
        mean = total / max(self.count.item(0) + added_count, 1)
        return any(_compare_values(target, total, mean, ROUNDING_MARGIN * last_digit))

    def compute_coincidence(self, row: NDArray) -> float | None:
        """Return the chance of a data row as close as `row` to the sums or means.

        Return None if `row` is not close to them.
        """
        if self.count[0] == 0:
            return None
        last_digit = _find_last_digit(row)
        mean = self.total / np.maximum(self.count, 1)
        is_sum, is_mean = _compare_values(row, self.total, mean, last_digit)
        if not _is_match(row, is_sum | is_mean):
            return None
        if self.count[0] < MIN_BLOCK_SIZE:
            return 1
        largest = max(self.high[0], -self.low[0])
        if is_sum[0] and abs(row[0]) > max(2 * largest, MIN_SUM_STEPS * last_digit[0]):
            return 0
        chances = last_digit / np.maximum((self.high - self.low) / 4, last_digit)
        return chances[is_mean].prod()


def find_summary_rows(
    values: pd.DataFrame, texts: pd.DataFrame, label_names: list[str]
) -> dict[int, str]:
    """Return the reason for dropping each summary row, by line number.

    `values` has the numeric columns, the target first, with NaN for any other cell.
    `texts` has the cells of every column, with "" for a number or a date.
    """
    numbers = values.to_numpy()
    indices = np.arange(len(numbers))
    labels = _find_summary_labels(texts)
    is_marked = labels != ""
    if label_names:
        is_marked |= (texts[label_names] == "").all(axis=1).to_numpy()
    is_edge = np.minimum(indices, indices[::-1]) < EDGE_ROW_COUNT
    is_candidate = is_marked | is_edge | _find_large_rows(values)
    max_chance = MAX_COINCIDENCE / max(int(is_candidate.sum()), 1)

    # A summary label in a column of numbers or dates cannot be data.
    is_summary = _find_summary_labels(texts.drop(columns=label_names)) != ""
    for order in indices, indices[::-1]:  # a summary follows its rows, or precedes them
        # Marked rows at the start of the scan may summarize the whole table.
        for start in sorted({0, int(np.argmin(is_marked[order]))}):
            chances = _scan_rows(
                numbers, order[start:], is_candidate, is_summary, labels, max_chance
            )
            # "Average" is a class if some row with that label is not an average.
            class_labels = set(labels[~is_summary & ~np.isin(indices, list(chances))])
            for index, chance in chances.items():
                if chance < max_chance or labels[index] not in class_labels:
                    is_summary[index] = True

    is_labeled_edge = is_edge & (labels != "") & ~is_summary
    is_summary |= _match_statistics(values, labels, is_labeled_edge, is_summary)
    return {
        int(line): f"summary row ({label!r})" if label else "summary row"
        for line, label in zip(
            values.index[is_summary], labels[is_summary], strict=True
        )
    }


def _find_large_rows(values: pd.DataFrame) -> NDArray:
    """Return which rows are unusually large in the target and in another column."""
    sizes = values.abs()
    is_large = sizes.to_numpy() > 3 * sizes.median().to_numpy()
    indices = np.flatnonzero(is_large[:, 0] & is_large[:, 1:].any(axis=1))
    by_size = indices[sizes.to_numpy()[indices, 0].argsort()]
    return np.isin(np.arange(len(values)), by_size[-MAX_LARGE_ROW_COUNT:])


def _find_summary_labels(texts: pd.DataFrame) -> NDArray:
    """Return each row's cell that matches SUMMARY_LABEL, or ""."""
    cells = texts.to_numpy()
    labels = np.full(len(cells), "", dtype=object)
    rows, columns = np.nonzero(cells)
    filled = pd.Series(cells[rows, columns], dtype=object)
    is_match = filled.isin(list(filter(SUMMARY_LABEL.search, filled.unique())))
    labels[rows[is_match]] = filled[is_match]
    return labels


def _scan_rows(
    numbers: NDArray,
    order: NDArray,
    is_candidate: NDArray,
    is_summary: NDArray,
    labels: NDArray,
    max_chance: float,
) -> dict[int, float]:
    """Find candidates that equal the sum or mean of the rows before them in `order`.

    Those rows are the group since the last summary, or all the data so far. Return
    the chance of a coincidence by index, which is small unless the row has a label.
    """
    chances = {}
    empty = Block.from_rows(numbers[:0])
    group = empty
    everything = empty
    is_group_closed = False
    # The rows from `start` on are pending: they join the blocks only at a candidate
    # whose target may match, which scalar arithmetic rules out for most.
    start = 0
    pending_total = 0.0
    targets = numbers[order, 0]
    addends = np.nan_to_num(targets).tolist()
    cumulative_counts = [0, *np.cumsum(~np.isnan(targets)).tolist()]
    positions = np.flatnonzero((is_candidate | is_summary)[order])
    last_digits = _find_last_digit(targets[positions]).tolist()
    for (previous, position), last_digit in zip(
        pairwise([0, *positions.tolist()]), last_digits, strict=True
    ):
        index = order[position]
        if position > start:
            if is_group_closed:
                group = empty
            pending_total += sum(addends[max(previous, start) : position])
            pending_count = cumulative_counts[position] - cumulative_counts[start]
            arguments = addends[position], last_digit, pending_total, pending_count
            if not (
                is_summary[index]
                or group.may_match_target(*arguments)
                or everything.may_match_target(*arguments)
            ):
                continue
            rows = Block.from_rows(numbers[order[start:position]])
            group += rows
            everything += rows
            pending_total = 0.0
        for block in group, everything:
            chance = block.compute_coincidence(numbers[index])
            if chance is not None and (chance < max_chance or labels[index]):
                chances[index] = chance
        is_group_closed = index in chances or is_summary[index]
        start = position + 1 if is_group_closed else position
    return chances


def _match_statistics(
    values: pd.DataFrame, labels: NDArray, is_candidate: NDArray, is_summary: NDArray
) -> NDArray:
    """Return which candidates are one of STATISTICS of the data, or an outdated sum."""
    is_match = np.zeros(len(values), dtype=bool)
    is_data = ~is_summary & ~is_candidate
    if not is_candidate.any() or np.count_nonzero(is_data) < MIN_BLOCK_SIZE:
        return is_match
    data = values[is_data]
    statistics = data.agg(STATISTICS).to_numpy()
    largest_target = data.iloc[:, 0].abs().max()
    class_labels = set(labels[is_data])
    for index in np.flatnonzero(is_candidate):
        row = values.iloc[index].to_numpy()
        is_close = np.abs(statistics - row) < _find_last_digit(row)
        is_statistic = any(_is_match(row, columns) for columns in is_close)
        # A total is outdated if rows were edited after it was computed.
        is_outdated_sum = abs(row[0]) > 3 * largest_target
        is_class = labels[index] in class_labels
        is_match[index] = is_outdated_sum or (is_statistic and not is_class)
    return is_match


def _compare_values(value: Any, total: Any, mean: Any, last_digit: Any) -> Any:
    """Return whether `value` equals `total`, and `mean`. All are floats, or arrays."""
    is_sum = abs(value - total) < last_digit + SUM_TOLERANCE * abs(total)
    is_mean = abs(value - mean) < last_digit
    return is_sum, is_mean


def _is_match(row: NDArray, is_close: NDArray) -> bool:
    """Return whether the target matches, and most of the row's numbers."""
    filled_count = np.count_nonzero(~np.isnan(row))
    return bool(is_close[0] and 2 * np.count_nonzero(is_close) > filled_count)


def _find_last_digit(row: NDArray) -> NDArray:
    """Return the place value of each number's last decimal, from 1 down to 1e-6."""
    place_values = 10.0 ** -np.arange(7)
    multiples = row[:, np.newaxis] / place_values
    is_multiple = np.abs(multiples - multiples.round()) < 1e-4
    is_multiple[:, -1] = True
    return place_values[is_multiple.argmax(axis=1)]
