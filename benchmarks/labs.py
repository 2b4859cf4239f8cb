"""Drag a handle in each lab of the built site, and count the scenes that are drawn."""

from random import Random

from playwright.sync_api import Locator, expect, sync_playwright

from booktools.notebooks.chapters import list_chapter_paths
from booktools.notebooks.figures import list_figures
from booktools.notebooks.storage import read_notebook
from regtools.explore.metadata import LAB_KIND
from tests.support.browser import (
    KERNEL_TIMEOUT_MS,
    SITE_DIRECTORY,
    find_chromium,
    serve_directory,
)

from .report import print_row, print_table_header

DURATION_MS = 3000

# Moves the pointer in a circle, once for each animation frame, and counts the animation
# frames that show a new scene. A real press has already captured the pointer.
MEASURE_FRAME_RATE = """async (handle, duration) => {
    const marks = handle.closest(".rt-lab-view").querySelector(".rt-lab-marks");
    const {x, y} = handle.getBoundingClientRect();
    const start = performance.now();
    let hasNewScene = false;
    new MutationObserver(() => { hasNewScene = true; })
        .observe(marks, {subtree: true, childList: true, attributes: true});
    let frameCount = 0;
    while (performance.now() - start < duration) {
        const angle = (performance.now() - start) / 300;
        handle.dispatchEvent(new PointerEvent("pointermove", {
            pointerId: 1,
            clientX: x + 30 * Math.cos(angle),
            clientY: y + 30 * Math.sin(angle),
        }));
        await new Promise(requestAnimationFrame);
        if (hasNewScene) frameCount += 1;
        hasNewScene = false;
    }
    return 1000 * frameCount / (performance.now() - start);
}"""


def time_frames() -> None:
    """Print each lab's frame rate once Python has loaded. The display allows 60."""
    print_table_header("Dragging in a lab", "Chapter", "Points", "Frames a second")
    with serve_directory(SITE_DIRECTORY) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for path in list_chapter_paths():
            figures = list_figures(read_notebook(path))
            if not any(figure.kind == LAB_KIND for figure in figures):
                continue
            page.goto(f"{url}/chapters/{path.stem}.html")
            lab = page.locator(".rt-lab-view")
            _time_drag(path.stem, lab)
            add_button = lab.get_by_role("button", name="Add point")
            if add_button.count():
                _add_random_points(lab, add_button)
                _time_drag(path.stem, lab)


def _time_drag(chapter_name: str, lab: Locator) -> None:
    handles = lab.locator(".rt-lab-handles:has(*)").first.get_by_role("button")
    handles.first.press("ArrowUp")
    expect(lab).to_have_attribute("aria-busy", "false", timeout=KERNEL_TIMEOUT_MS)
    handles.first.hover(force=True)  # another handle may overlap it
    lab.page.mouse.down()
    frame_rate = handles.first.evaluate(MEASURE_FRAME_RATE, DURATION_MS)
    lab.page.mouse.up()
    print_row(chapter_name, handles.count(), f"{frame_rate:.0f}")


def _add_random_points(lab: Locator, add_button: Locator) -> None:
    """Click in the first panel until the lab has its maximum number of points."""
    rng = Random(0)
    box = lab.locator(".rt-lab-handles").first.bounding_box()
    assert box
    while add_button.is_enabled():
        x = box["x"] + rng.random() * box["width"]
        y = box["y"] + rng.random() * box["height"]
        lab.page.mouse.click(x, y)
