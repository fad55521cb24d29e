"""Times the app against an empty Streamlit app, in one run and one browser.

python -m benchmarks.speed [BUNDLE.loom]
"""

from __future__ import annotations

import argparse
import compileall
import pickle
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Locator, Page
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import twcore
from scripts import browser as driver
from scripts.environment import ROOT
from twcore.examples import EXAMPLE

HERE = Path(__file__).parent
STARTS, CLICKS = 3, 15
FLOOR = driver.streamlit_command(
    HERE / "empty_app.py", ["--runner.postScriptGC=false", "--browser.gatherUsageStats=false"]
)
# For each kind of click: the page's address, and its n-th thing to click.
Targets = Callable[[Page, int], Locator]
CLICKED: dict[str, tuple[str, Targets]] = {
    "a topic on the map": ("", lambda p, n: _marks(p, "topic-map", "path").nth(n + 1)),
    "a nearest word": ("words", lambda p, n: p.locator(".st-key-nearest-words button").nth(n % 10)),
    "a document in a list": ("documents", lambda p, n: p.locator(".st-key-similar button").nth(2)),
    "a cell of the heat map": (
        "groups",
        lambda p, n: _marks(p, "heat-map", "path").nth(23 * n % 40),
    ),
}


def _marks(page: Page, chart: str, tag: str) -> Locator:
    return driver.chart(page, chart).locator(f"g.role-mark > {tag}[aria-label]")


def first_chart(browser: Browser, command: list[str], home: Path) -> Iterator[float]:
    for _ in range(STARTS):
        page, began = browser.new_page(viewport=driver.LAPTOP), time.perf_counter()
        with driver.running(command, home) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_function("document.querySelector('g.role-mark > path')", polling=10)
            yield 1000 * (time.perf_counter() - began)
            page.close()


def clicks(browser: Browser, url: str, targets: Targets) -> Iterator[float]:
    page = browser.new_page(viewport=driver.LAPTOP)
    page.add_init_script(path=HERE / "stopwatch.js")
    page.goto(url)
    page.wait_for_timeout(5000)
    for number in range(CLICKS):
        targets(page, number).hover(force=True)
        page.wait_for_timeout(600)
        page.mouse.down()
        page.mouse.up()
        driver.settle(page)
        page.wait_for_function("performance.now() - stopwatch.changed > 500", polling=100)
        yield page.evaluate("stopwatch.changed - stopwatch.released")
    page.close()


def save_workload(folder: Path) -> list[object]:
    """A 20-topic NMF pipeline and the example's corpus, as the arguments that open them."""
    corpus = twcore.load(EXAMPLE).corpus
    assert corpus is not None
    corpus.metadata.assign(id=corpus.ids, text=corpus.texts).to_parquet(folder / "corpus.parquet")
    vectorizer = CountVectorizer(min_df=10, max_df=0.5, stop_words="english")
    model = make_pipeline(vectorizer, NMF(20, random_state=0)).fit(corpus.texts)
    (folder / "nmf.pkl").write_bytes(pickle.dumps(model))
    return [folder / "nmf.pkl", "--corpus", folder / "corpus.parquet"]


def report(name: str, times: Iterator[float], floor: float | None = None) -> float:
    median = statistics.median(times)
    print(f"{name:<42}{median:>7.0f} ms{median / (floor or median):>7.1f} × the floor", flush=True)
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the app against an empty Streamlit app.")
    parser.add_argument("bundle", nargs="?", default=EXAMPLE)
    bundle = driver.serve_command(parser.parse_args().bundle)
    for package in ("twcore", "adapters"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        home = Path(folder)
        floor = report("First chart: empty app", first_chart(browser, FLOOR, home))
        report("First chart: bundle", first_chart(browser, bundle, home), floor)
        plain = driver.streamlit_command()
        report("First chart: streamlit run app.py", first_chart(browser, plain, home), floor)
        saved = driver.serve_command(*save_workload(home))
        report("First chart: saved NMF and corpus", first_chart(browser, saved, home), floor)
        with driver.running(FLOOR, home) as server:
            points = clicks(
                browser, server.url, lambda p, n: _marks(p, "floor", "path").nth(n % 10)
            )
            floor = report("Click: empty app", points)
        with driver.running(bundle, home) as server:
            for name, (address, targets) in CLICKED.items():
                report(f"Click: {name}", clicks(browser, f"{server.url}/{address}", targets), floor)
            memory = psutil.Process(server.process.pid).memory_info().rss
            print(f"{'Server memory after those clicks':<42}{memory / 2**20:>7.0f} MB")


if __name__ == "__main__":
    main()
