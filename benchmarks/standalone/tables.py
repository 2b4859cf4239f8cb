"""Time and peak memory of `read_table`, at a usual size and at ten times that."""

import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from regtools.tables import read_table

from .. import peak_memory
from ..report import format_duration, print_row, print_table_header
from ..timing import measure_cpu_seconds

ROW_COUNTS = (10_000, 100_000)
# These leave formatted numbers and dates as text, and check no row.
PANDAS_READERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "csv": pd.read_csv,
    "xlsx": partial(pd.read_excel, engine="calamine"),
}


def build_plain_table(row_count: int) -> pd.DataFrame:
    """Return ten columns: eight of numbers, one of labels and one of ISO dates."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(1000, 300, (row_count, 7)).round(2)).add_prefix("x")
    frame["price"] = rng.lognormal(10, 0.5, row_count).round(2)
    frame["town"] = rng.choice([f"Town {index}" for index in range(80)], row_count)
    frame["sold"] = pd.to_datetime(rng.integers(15_000, 19_000, row_count), unit="D")
    return frame


def build_formatted_table(row_count: int) -> pd.DataFrame:
    """Return the plain table with currencies, units, times and 10% missing labels."""
    frame = build_plain_table(row_count)
    frame["price"] = frame["price"].map("USD {:,.2f}".format)
    frame["x0"] = frame["x0"].map("{:,.1f} m²".format)
    times = frame["sold"] + pd.to_timedelta(frame.index % 1440, unit="min")
    frame["sold"] = times.dt.strftime("%d/%m/%Y %H:%M")
    frame.loc[::10, "town"] = ""
    return frame


def build_wide_table(row_count: int) -> pd.DataFrame:
    """Return 100 rows of numbers, with one column for each 50 of `row_count`."""
    values = np.random.default_rng(0).normal(size=(100, row_count // 50)).round(4)
    return pd.DataFrame(values).add_prefix("x").rename(columns={"x0": "price"})


CASES = [
    ("Plain CSV", build_plain_table, "csv"),
    ("Formatted CSV", build_formatted_table, "csv"),
    ("Wide CSV", build_wide_table, "csv"),
    ("xlsx", build_plain_table, "xlsx"),
]


def report_table_reading() -> None:
    """Print the CPU time and the peak memory of reading each kind of file."""
    costs = "CPU time", "Ratio to pandas", "Peak memory"
    print_table_header("read_table", "File", "Rows × columns", "Size", *costs)
    with tempfile.TemporaryDirectory() as directory:
        for (name, build_table, suffix), row_count in product(CASES, ROW_COUNTS):
            frame = build_table(row_count)
            path = Path(directory) / f"table.{suffix}"
            write = frame.to_excel if suffix == "xlsx" else frame.to_csv
            write(path, index=False)
            seconds = measure_cpu_seconds(partial(read_table, path, "price"))
            pandas_seconds = measure_cpu_seconds(partial(PANDAS_READERS[suffix], path))
            print_row(
                name,
                "{:,} × {:,}".format(*frame.shape),
                f"{path.stat().st_size / 1e6:.1f} MB",
                format_duration(seconds),
                f"{seconds / pandas_seconds:.1f}",
                _measure_memory(path),
            )


def _measure_memory(path: Path) -> str:
    if not peak_memory.IS_SUPPORTED:
        return "not measured"
    [usage] = peak_memory.measure_peak_memory(
        "from regtools.tables import read_table",
        [f"read_table({str(path)!r}, 'price')"],
    )
    return f"{usage.peak_bytes / 1e6:.0f} MB"
