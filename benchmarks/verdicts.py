"""Time the verdicts on exercises in the built site, from the click on Check."""

from statistics import median

from playwright.sync_api import Page, sync_playwright

from booktools.notebooks.chapters import list_chapter_paths
from booktools.notebooks.definitions import BOOK_SEED, draw_drill
from booktools.notebooks.exercises import (
    Exercise,
    parse_exercises,
    remove_top_level_solutions,
)
from booktools.notebooks.storage import read_notebook
from tests.support.browser import SITE_DIRECTORY, find_chromium, serve_directory
from tests.support.practice import enter_code, get_button

from .report import format_duration, print_row, print_table_header

# Makes an answer 500 lines longer, and makes it print 10,000 lines.
LONG_SUFFIX = 500 * "\nfor _index in range(20): print(_index, _index / 7)"
# Seconds from the click until the frame after the verdict begins.
TIME_CHECK = """async button => {
    const status = button.closest("section").querySelector("[role=status]");
    const start = performance.now();
    button.click();
    do await new Promise(requestAnimationFrame);
    while (button.ariaDisabled === "true");
    if (status.textContent !== "Correct.") throw new Error(status.textContent);
    return (performance.now() - start) / 1000;
}"""


def time_verdicts() -> None:
    """Solve each checked exercise. Each chapter starts with an empty browser cache."""
    columns = "First", "Later, median", "Later, slowest", "Long answer"
    print_table_header("Verdicts in the page", "Chapter", *columns)
    with serve_directory(SITE_DIRECTORY) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for path in list_chapter_paths():
            exercises = [
                exercise
                for exercise in parse_exercises(read_notebook(path))
                if exercise.cases_cell is not None
            ]
            code_exercise = next(entry for entry in exercises if not entry.is_drill)
            with browser.new_page() as page:
                page.goto(f"{url}/chapters/{path.stem}.html")
                first, *later = [_time_verdict(page, entry) for entry in exercises]
                long_duration = _time_verdict(page, code_exercise, LONG_SUFFIX)
            durations = first, median(later), max(later), long_duration
            print_row(path.stem, *map(format_duration, durations))


def _time_verdict(page: Page, exercise: Exercise, suffix: str = "") -> float:
    section = page.locator(f"#{exercise.heading.label.anchor}")
    if exercise.is_drill:
        section.get_by_role("textbox").fill(str(draw_drill(exercise, BOOK_SEED).answer))
    else:
        source = "\n".join(cell.source for cell in exercise.code_cells)
        enter_code(section, remove_top_level_solutions(source) + suffix)
    return get_button(section, "Check").evaluate(TIME_CHECK)
