"""Benchmark regtools and the book, and print the results as Markdown tables."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy
from threadpoolctl import threadpool_info

from . import (
    book,
    cells,
    drag,
    first_load,
    frames,
    grading,
    labs,
    search,
    slides,
    verdicts,
)
from .comparison.definitions import COMPARISONS
from .comparison.runner import run_comparisons
from .problems import PROBLEMS, SHAPE_PATTERN
from .random_problems import draw_problem_names
from .standalone.fits import report_fit_times
from .standalone.growth import report_growth
from .standalone.import_time import report_import_time
from .standalone.memory import report_memory
from .standalone.shortcuts import report_shortcut_gains
from .standalone.tables import report_table_reading
from .standalone.threads import report_thread_slowdown

PROBLEM_HELP = (
    f"{', '.join(PROBLEMS)}, or a shape such as 300x900, 300x900x0.5 or spectra-60x400"
)
RANDOM_PROBLEM_COUNT = 30


class Part(NamedTuple):
    """A benchmark that the command line selects by its own name or by its group's."""

    group: str
    run: Callable[[argparse.Namespace], None]


def _run_solvers(args: argparse.Namespace) -> None:
    comparisons = [COMPARISONS[name] for name in args.comparisons]
    run_comparisons(comparisons, args.problems, args.timeout, args.reference_checkout)


# To add a benchmark, add one line.
PARTS = {
    "solvers": Part("solvers", _run_solvers),
    "fits": Part("standalone", lambda args: report_fit_times(args.problems)),
    "memory": Part("standalone", lambda args: report_memory(args.problems)),
    "growth": Part("standalone", lambda args: report_growth()),
    "shortcuts": Part("standalone", lambda args: report_shortcut_gains()),
    "tables": Part("standalone", lambda args: report_table_reading()),
    "threads": Part("standalone", lambda args: report_thread_slowdown()),
    "import": Part("standalone", lambda args: report_import_time()),
    "build": Part("book", lambda args: book.time_build()),
    "nbval": Part("book", lambda args: book.time_nbval()),
    "load": Part("book", lambda args: first_load.time_first_loads()),
    "page": Part("book", lambda args: book.time_pages()),
    "frames": Part("book", lambda args: frames.time_throttled_moves()),
    "search": Part("book", lambda args: search.time_search()),
    "cells": Part("book", lambda args: cells.time_cells()),
    "kernel": Part("book", lambda args: book.time_kernel_redraws()),
    "drag": Part("book", lambda args: drag.time_drags()),
    "labs": Part("book", lambda args: labs.time_frames()),
    "slides": Part("book", lambda args: slides.time_decks()),
    "grading": Part("book", lambda args: grading.time_classes()),
    "verdicts": Part("book", lambda args: verdicts.time_verdicts()),
}


def _parse_problem(value: str) -> str:
    if value not in PROBLEMS and not SHAPE_PATTERN.fullmatch(value):
        raise argparse.ArgumentTypeError(f"expected {PROBLEM_HELP}; got {value!r}")
    return value


def _parse_seed(value: str) -> list[str]:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"expected an integer ≥ 0; got {value!r}")
    return draw_problem_names(int(value), RANDOM_PROBLEM_COUNT)


def _parse_checkout(value: str) -> Path:
    checkout = Path(value).resolve()
    # Without this check, the worker would import the installed regtools instead.
    if not (checkout / "regtools" / "__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{checkout} has no regtools/__init__.py")
    return checkout


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    groups = [part.group for part in PARTS.values()]
    parser.add_argument(
        "parts",
        nargs="*",
        choices=list(dict.fromkeys([*groups, *PARTS])),
        metavar="PART",
        help="parts or groups to run (default: all), from: %(choices)s",
    )
    problem_options = parser.add_mutually_exclusive_group()
    problem_options.add_argument(
        "--problems",
        nargs="+",
        type=_parse_problem,
        default=list(PROBLEMS),
        metavar="PROBLEM",
        help=f"{PROBLEM_HELP} (default: all named problems)",
    )
    problem_options.add_argument(
        "--random-problems",
        dest="problems",
        type=_parse_seed,
        metavar="SEED",
        help=f"draw {RANDOM_PROBLEM_COUNT} problems at random from this seed",
    )
    solver_options = parser.add_argument_group("options of the part 'solvers'")
    solver_options.add_argument(
        "--comparisons",
        nargs="+",
        choices=list(COMPARISONS),
        default=list(COMPARISONS),
        metavar="NAME",
        help="comparisons to run (default: all), from: %(choices)s",
    )
    solver_options.add_argument(
        "--timeout",
        type=float,
        default=2.0,
        metavar="SECONDS",
        help="CPU time limit of a baseline, raised to 4 times the time of regtools "
        "if that is longer (default: %(default)s)",
    )
    solver_options.add_argument(
        "--reference-checkout",
        type=_parse_checkout,
        metavar="DIR",
        help="also time the regtools of this checkout, on the same data",
    )
    return parser


def select_parts(names: Sequence[str]) -> list[Part]:
    """Return the parts that `names` select, in the order of `PARTS`; all if empty."""
    return [
        part
        for name, part in PARTS.items()
        if not names or name in names or part.group in names
    ]


def print_environment() -> None:
    blas_kernels = {
        pool["architecture"] for pool in threadpool_info() if "architecture" in pool
    }
    print(
        f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. "
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"SciPy {scipy.__version__}, BLAS kernel {', '.join(sorted(blas_kernels))}."
    )


def main(argv: Sequence[str]) -> None:
    args = build_parser().parse_args(argv)
    print_environment()
    start_time = time.monotonic()
    for part in select_parts(args.parts):
        part.run(args)
    elapsed_seconds = time.monotonic() - start_time
    print(f"\nElapsed time {elapsed_seconds:.0f} s; load {os.getloadavg()[0]:.1f}.")
