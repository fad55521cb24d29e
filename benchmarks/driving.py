"""Times what a visitor sees in Chromium."""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from scripts import browser as driver

HERE = Path(__file__).parent
FLOOR = driver.streamlit_command(
    HERE / "empty_app.py", ["--runner.postScriptGC=false", "--browser.gatherUsageStats=false"]
)
OUR_CHART, _CLICKS, _TURNS = "g.role-mark > path", 11, 30
# Within the page, since a round trip to Playwright for each turn takes longer than a frame.
_TURN_THE_WHEEL = """async (canvas, turns) => {
  const box = canvas.getBoundingClientRect(), began = performance.now();
  const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, bubbles: true };
  for (let turn = 0; turn < turns; turn++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: -25, cancelable: true }));
    await new Promise(requestAnimationFrame);
  }
  return [began, performance.now()];
}"""
Targets = Callable[[Page, int], Locator]  # the n-th thing to click


def marks(chart: str, step: int = 1, count: int = 10) -> Targets:
    def nth(page: Page, number: int) -> Locator:
        found = driver.chart(page, chart).locator("g.role-mark > path[aria-label]")
        return found.nth(step * (number + 1) % count)

    return nth


def buttons(key: str, step: int = 1, count: int = 10) -> Targets:
    return lambda page, n: page.locator(f".st-key-{key} button").nth(step * (n + 1) % count)


# For each kind of click, the page's address and what is clicked.
CLICKED: dict[str, tuple[str, Targets]] = {
    "a topic on the map": ("?topic=0", marks("topic-map", 1, 19)),
    "a nearest word": ("words", buttons("nearest-words")),
    "a similar document": ("documents", buttons("similar", 2)),
    "a group in the heat map": ("groups", marks("heat-map", 23, 120)),
    "a topic's difference": ("groups?view=differences", marks("forest", 1, 16)),
    "a period": ("timeline?topic=0", marks("lines", 1, 20)),
    "a cell of the term matrix": ("matrix", marks("matrix", 1, 20)),
}


@contextmanager
def started(
    browser: Browser, command: list[str], chart: str = OUR_CHART
) -> Iterator[tuple[driver.Server, Page, float, float]]:
    """A server with empty caches, its first page, and the seconds and megabytes to its chart."""
    page, began = browser.new_page(viewport=driver.LAPTOP), time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as home,
        driver.running(command, Path(home), seconds=900) as server,
    ):
        page.goto(server.url, wait_until="commit", timeout=300_000)
        page.wait_for_function(f"document.querySelector('{chart}')", polling=10, timeout=300_000)
        taken = time.perf_counter() - began
        sizes = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize || 0), 0)"
        yield server, page, taken, page.evaluate(sizes) / 1e6
        page.close()


def first_chart(browser: Browser, command: list[str], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        with started(browser, command) as (_, _, taken, _):
            times.append(taken)
    return statistics.median(times)


def opening(page: Page, url: str) -> float:
    """Seconds from asking for a page to its last change."""
    page.add_init_script(path=HERE / "stopwatch.js")
    page.goto(url)
    page.wait_for_url(lambda now: "model=" in now, timeout=120_000)
    _until_still(page)
    return float(page.evaluate("stopwatch.changed") / 1000)


def _until_still(page: Page) -> None:
    if page.url.startswith("http"):  # a report has no script to wait for
        driver.settle(page)
    page.wait_for_function("() => performance.now() - stopwatch.changed > 400", polling=100)


def click(browser: Browser, url: str, targets: Targets) -> float:
    """Median milliseconds from a click to the page's last change."""
    page, times = browser.new_page(viewport=driver.LAPTOP), []
    page.add_init_script(path=HERE / "stopwatch.js")
    page.goto(url)
    targets(page, 0).wait_for(state="attached", timeout=120_000)
    page.wait_for_timeout(1500)
    for number in range(_CLICKS):
        targets(page, number).hover(force=True)
        page.wait_for_timeout(250)
        page.mouse.down()
        page.mouse.up()
        _until_still(page)
        times.append(page.evaluate("stopwatch.changed - stopwatch.released"))
    page.close()
    return float(statistics.median(times))


def zoom(browser: Browser, url: str) -> tuple[float, float]:
    """On the document map: frames a second, and seconds from the last turn to a sharp picture."""
    page = browser.new_page(viewport=driver.LAPTOP)
    opening(page, f"{url}/documents")
    canvas = driver.chart(page, "document-map").locator("canvas")
    canvas.hover()
    began, stopped = canvas.evaluate(_TURN_THE_WHEEL, _TURNS)
    frames = 1000 * _TURNS / (stopped - began)
    page.wait_for_timeout(400)
    _until_still(page)
    sharp = (page.evaluate("stopwatch.changed") - stopped) / 1000
    page.close()
    if sharp < 0:
        raise RuntimeError("The map did not answer the wheel.")
    return frames, sharp
