"""Time the search in the built site: its first result, and each later keystroke."""

import tomllib
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

from booktools import ROOT
from tests.support.browser import SITE_DIRECTORY, find_chromium, serve_directory
from tests.support.static_host import (
    SLOW_3G,
    SLOW_4G,
    GzipHandler,
    Network,
    count_transferred_bytes,
    throttle_page,
)

from .first_load import VIEWPORT
from .report import format_duration, print_row, print_table_header

QUERIES_PATH = ROOT / "tests" / "e2e" / "search_queries.toml"
# The network, and the factor by which the CPU is slowed.
CONDITIONS = {
    "Localhost": (None, 1),
    "Slow 4G, CPU 4 times slower": (SLOW_4G, 4),
    "Slow 3G, CPU 4 times slower": (SLOW_3G, 4),
}
COLUMNS = (
    "First result, cold",
    "Gzipped",
    "Keystroke, median",
    "95th percentile",
    "Keystroke in a long query, median",
    "95th percentile",
)
# More words than the engine reads. They are frequent, and several have synonyms.
LONG_QUERY = (
    "ridge regression lasso penalty coefficients training error variance "
    "cross-validation least squares model fit data features"
)
LONG_QUERY_START = 60  # the length of its shortest timed prefix
# The seconds from opening the dialog with a query until it lists a result.
TIME_FIRST_RESULT = """async () => {
    const start = performance.now();
    document.querySelector(".search-button__button").click();
    document.querySelector("#search-dialog input").value = "ridge";
    while (!document.querySelector("#search-results a")) {
        if (document.querySelector("#search-dialog [role=status] button")) {
            throw new Error("The search failed to load.");
        }
        await new Promise(requestAnimationFrame);
    }
    return (performance.now() - start) / 1000;
}"""
# For each prefix of each query, the seconds to search, list and lay out its results.
TIME_KEYSTROKES = """queries => queries.flatMap(query => [...query].map((_, index) => {
    const input = document.querySelector("#search-dialog input");
    input.value = query.slice(0, index + 1);
    const start = performance.now();
    input.dispatchEvent(new Event("input"));
    input.getBoundingClientRect();
    return (performance.now() - start) / 1000;
}))"""


def time_search() -> None:
    chromium = find_chromium()
    if not (chromium and SITE_DIRECTORY.exists()):
        print("\nNOT TIMED: the search needs Chromium and `make book`.")
        return
    print_table_header("Search from chapter 4", "Conditions", *COLUMNS)
    with (
        serve_directory(SITE_DIRECTORY, GzipHandler) as site_url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium)
        url = f"{site_url}/chapters/04_ridge.html"
        for name, (network, slowdown) in CONDITIONS.items():
            print_row(name, *measure_search(browser, url, network, slowdown))


def measure_search(
    browser: Browser, url: str, network: Network | None, slowdown: int
) -> list[str]:
    """Return one value for each of `COLUMNS`."""
    queries = list(tomllib.loads(QUERIES_PATH.read_text("utf-8")))
    with browser.new_page(viewport=VIEWPORT, is_mobile=True) as page:
        page.goto(url, wait_until="networkidle")
        page_byte_count = count_transferred_bytes(page)
        if network:
            throttle_page(page, network)
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        first_result = page.evaluate(TIME_FIRST_RESULT)
        byte_count = count_transferred_bytes(page) - page_byte_count
        keystrokes = page.evaluate(TIME_KEYSTROKES, queries)
        long_keystrokes = page.evaluate(TIME_KEYSTROKES, [LONG_QUERY])
    return [
        format_duration(first_result),
        f"{byte_count / 1000:.0f} kB",
        *_summarize_durations(keystrokes),
        *_summarize_durations(long_keystrokes[LONG_QUERY_START:]),
    ]


def _summarize_durations(durations: list[float]) -> list[str]:
    """Return the median and the 95th percentile."""
    return [
        format_duration(median(durations)),
        format_duration(quantiles(durations, n=20)[-1]),
    ]
