"""Time `booktools slides` with the chapters' outputs cached, and opening a deck."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from booktools import ROOT
from booktools.export.browser_pdf import open_browser_page
from booktools.notebooks.chapters import list_chapter_paths
from booktools.notebooks.output_cache import execute_pages
from booktools.slides.build import get_source_path
from booktools.slides.export import SCREEN_SIZE

from .report import format_duration, print_row, print_table_header

CHAPTER_NUMBER = "4"
OPEN_COUNT = 5
MEASURE_READY_MS = """async () => {
    await deckPromise;
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    return performance.now();
}"""


def time_decks() -> None:
    """Print the time to build one deck and all, and to open two from file://."""
    for path in list_chapter_paths():
        if get_source_path(path).exists():
            execute_pages([path])  # fills the cache
    print_table_header("Slides", "Task", "Time", "Size")
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        _time_command("Build one deck", root / "one", CHAPTER_NUMBER, "--no-pdf")
        _time_command("Build one deck and its handout", root / "pdf", CHAPTER_NUMBER)
        _time_command("Build every deck", root / "all", "--no-pdf")
        decks = sorted((root / "all").glob("[0-9]*.html"), key=os.path.getsize)
        _time_opening("smallest", decks[0])
        _time_opening("largest", decks[-1])


def _time_command(task: str, output_directory: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "booktools", "slides", *arguments]
    command.append(f"--out={output_directory}")
    start_time = time.perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start_time
    byte_count = sum(path.stat().st_size for path in output_directory.rglob("*.*"))
    print_row(task, format_duration(seconds), f"{byte_count / 1e6:.1f} MB")


def _time_opening(label: str, path: Path) -> None:
    durations = []
    with open_browser_page() as page:
        page.set_viewport_size(SCREEN_SIZE)
        for _ in range(OPEN_COUNT):
            page.goto("about:blank")
            page.goto(path.as_uri(), wait_until="domcontentloaded")
            durations.append(page.evaluate(MEASURE_READY_MS) / 1000)
    task = f"Open the {label} deck, {path.stem}, median of {OPEN_COUNT}"
    size = f"{path.stat().st_size / 1e6:.2f} MB"
    print_row(task, format_duration(statistics.median(durations)), size)
