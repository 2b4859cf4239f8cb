"""Time the book: its build, its notebook tests, and the response of its sliders."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from nbformat.v4 import new_code_cell
from playwright.sync_api import Page, sync_playwright

from booktools import ROOT
from booktools.notebooks.chapters import (
    find_chapter,
    list_chapter_paths,
    list_notebook_paths,
)
from booktools.notebooks.execution import execute_notebook
from booktools.notebooks.figures import list_figures
from booktools.notebooks.output_cache import CACHE_VARIABLE
from booktools.notebooks.storage import read_notebook, write_notebook
from booktools.notebooks.tags import get_tags
from tests.support.browser import SITE_DIRECTORY, find_chromium, serve_directory

from .report import format_duration, print_row, print_table_header

PREFETCH_WAIT_MS = 500
PROSE_EDIT_CHAPTER = "4"  # the most decks depend on it
BUILD_COMMAND = "make", "book"
MAX_LOG_LENGTH = 3000  # characters printed from the end of a failed command's output

# Seconds from each input event until the images are decoded and the next frame begins.
TIME_SLIDER_STEPS = """async input => {
    const panels = input.closest("figure").querySelector(".rt-panels");
    const durations = [];
    for (let index = 0; index <= input.max; index += Math.ceil(input.max / 10)) {
        const start = performance.now();
        input.value = index;
        input.dispatchEvent(new Event("input", {bubbles: true}));
        while (panels.ariaBusy === "true") await new Promise(requestAnimationFrame);
        await Promise.all([...panels.children].map(image => image.decode()));
        await new Promise(requestAnimationFrame);
        durations.push((performance.now() - start) / 1000);
    }
    return durations;
}"""

# Runs after a chapter's last cell. Assigning a slider's value redraws synchronously.
TIME_WIDGET_STEPS = """
def _time_widget_steps():
    import gc, json, math, time
    from regtools.explore import InteractiveFigure
    from regtools.explore.widget import build_widget

    timings = {}
    for figure in gc.get_objects():
        if type(figure) is not InteractiveFigure:
            continue
        widget = build_widget(figure.metadata, figure.render_frame)
        for slider in widget.children[1:-1]:
            steps = timings.setdefault(figure.metadata.number, [])
            value_count = len(slider.options)
            for index in range(0, value_count, math.ceil(value_count / 6)):
                if index == slider.value:
                    continue
                wall_start = time.perf_counter()
                cpu_start = time.thread_time()
                slider.value = index
                wall_time = time.perf_counter() - wall_start
                steps.append((wall_time, time.thread_time() - cpu_start))
    print(json.dumps(timings))

_time_widget_steps()
"""


def time_build() -> None:
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    print_table_header("Building the site", "Build", "Wall", "Outcome")
    _time_command("Clean", *BUILD_COMMAND)
    _time_command("No change", *BUILD_COMMAND)
    durations = []
    # The edits accumulate, so that each build finds exactly one changed file.
    with ExitStack() as edits:
        path = find_chapter(PROSE_EDIT_CHAPTER)
        edits.enter_context(_edit_chapter(path, "markdown"))
        _time_command(f"Prose edit in {path.stem}", *BUILD_COMMAND)
        for path in list_chapter_paths():
            edits.enter_context(_edit_chapter(path, "code"))
            durations.append(_time_command(f"Code edit in {path.stem}", *BUILD_COMMAND))
    _time_command("Every edit undone", *BUILD_COMMAND)
    print(
        f"\nAfter a code edit: median {format_duration(median(durations))}, "
        f"slowest {format_duration(max(durations))}."
    )


def time_nbval() -> None:
    print_table_header("Notebooks under nbval", "Notebooks", "Wall", "Outcome")
    _time_command("All", sys.executable, "-m", "pytest", "chapters")


def time_pages() -> None:
    chromium = find_chromium()
    if not (chromium and SITE_DIRECTORY.exists()):
        print("\nNOT TIMED: the static page needs Chromium and `make book`.")
        return
    columns = "Median step", "Slowest step"
    print_table_header("The static page", "Chapter", *columns)
    with serve_directory(SITE_DIRECTORY) as site_url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for path in list_notebook_paths():
            with browser.new_page() as page:  # with an empty cache
                url = f"{site_url}/chapters/{path.stem}.html"
                page.goto(url, wait_until="networkidle")
                print_row(path.stem, *_time_sliders(page))


def time_kernel_redraws() -> None:
    print_table_header("Redraw in a kernel", "Figure", "Median wall", "Median CPU")
    wall_medians = []
    for path in list_notebook_paths():
        notebook = read_notebook(path)
        if not any(figure.controls for figure in list_figures(notebook)):
            continue
        notebook.cells.append(new_code_cell(TIME_WIDGET_STEPS))
        timings = json.loads(execute_notebook(notebook).cells[-1].outputs[-1].text)
        for number, steps in timings.items():
            wall_time, cpu_time = map(median, zip(*steps, strict=True))
            wall_medians.append(wall_time)
            durations = format_duration(wall_time), format_duration(cpu_time)
            print_row(number or path.stem, *durations)
    print(
        f"\nMedian {format_duration(median(wall_medians))}, "
        f"worst {format_duration(max(wall_medians))}."
    )


@contextmanager
def _edit_chapter(path: Path, cell_type: str) -> Iterator[None]:
    """Append a blank line to a teaching cell, and restore the file afterwards."""
    original = path.read_bytes()
    notebook = read_notebook(path)
    cells = [cell for cell in notebook.cells if not get_tags(cell)]
    next(cell for cell in cells if cell.cell_type == cell_type).source += "\n"
    try:
        write_notebook(notebook, path)
        yield
    finally:
        path.write_bytes(original)


def _time_command(label: str, *command: str) -> float:
    """Print a row with the wall time of `command`, and return that time in seconds."""
    environment = os.environ | {CACHE_VARIABLE: ""}  # selects the cache in _build/
    wall_start = time.monotonic()
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
    duration = time.monotonic() - wall_start
    outcome = "FAILED" if result.returncode else "passed"
    print_row(label, format_duration(duration), outcome)
    if result.returncode:
        print((result.stdout + result.stderr).decode()[-MAX_LOG_LENGTH:])
    return duration


def _time_sliders(page: Page) -> list[str]:
    """Return the median and the maximum duration of a step, if the page has sliders."""
    durations = []
    for slider in page.locator(".rt-controls input:visible").all():
        slider.scroll_into_view_if_needed()
        slider.dispatch_event("input")
        page.wait_for_timeout(PREFETCH_WAIT_MS)
        durations += slider.evaluate(TIME_SLIDER_STEPS)
    if not durations:
        return ["", ""]
    return [format_duration(median(durations)), format_duration(max(durations))]
