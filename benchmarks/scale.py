"""A million documents, a thousand topics and half a million terms."""

from __future__ import annotations

import sys
from pathlib import Path

import psutil
from playwright.sync_api import Browser

import twcore
from benchmarks import driving, timing, workloads
from benchmarks.timing import line, seconds
from scripts import browser as driver
from twcore import Filter, tables
from twcore.analysis import search
from twcore.examples import EXAMPLE
from twcore.layout import PAGES

SIZES, TOPICS = (100_000, 1_000_000), 50
_VISITORS, _ROUNDS = 10, 100


def run(folder: Path) -> None:
    for size in SIZES:
        saved = workloads.save_nmf(folder / str(size), workloads.recombined(size), TOPICS)
        command = ["prepare", *saved, "-o", folder / f"{size}.loom", "--force"]
        taken, memory = timing.command([sys.executable, "-m", "twcore", *command])
        line(f"prepare {size:,} documents, with maps", taken)
        line("  its peak memory", memory, "MB")
    viewing(folder)


def viewing(folder: Path) -> None:
    large = folder / f"{SIZES[-1]}.loom"
    with driver.chromium() as browser:
        small, ours = (
            driving.first_chart(browser, driver.serve_command(b)) for b in (EXAMPLE, large)
        )
        line("That bundle to first chart", ours, "s", small, "the example")
        with (
            driving.started(browser, driver.serve_command(large)) as (server, *_),
            timing.peak_memory(server.process.pid) as peak,
        ):
            for name, (address, targets) in driving.CLICKED.items():
                line(
                    f"Click: {name}",
                    driving.click(browser, f"{server.url}/{address}", targets),
                    "ms",
                )
            frames, sharp = driving.zoom(browser, server.url)
            line("Zoom", frames, "fps")
            line("  until it is sharp again", sharp)
            line("Peak memory after those", peak[0], "MB")
            held = psutil.Process(server.process.pid).memory_info()
            line(
                "  at the end, without the bundle's mapped pages",
                (held.rss - held.shared) / 2**20,
                "MB",
            )
        _wide(browser, folder)
        _visitors(browser)
    data = twcore.load(large)
    search.found(data, None, "first")
    for query in ("railroad", "tax*", '"united states"', "the", '"of the"'):
        line(f"Search for {query}", seconds(lambda: search.found(data, None, query), 1))  # noqa: B023
    tables.topics(data)
    line(
        "Filter, and the topics' sizes",
        seconds(lambda: tables.topics(data, where=Filter("party", ("Republican",))), 1),
    )


def _wide(browser: Browser, folder: Path) -> None:
    for topics, terms in [(1000, 10_000), (20, 500_000)]:
        if not (path := folder / f"{topics}x{terms}.loom").exists():
            twcore.save(twcore.with_maps(workloads.widened(topics, terms)), path)
        with driving.started(browser, driver.serve_command(path)) as (server, page, *_):
            times = {name: driving.opening(page, f"{server.url}/{name}") for name in PAGES}
        slowest = max(times, key=times.__getitem__)
        line(f"{topics:,} topics, {terms:,} terms: slowest page ({slowest})", times[slowest])


def _visitors(browser: Browser) -> None:
    with driving.started(browser, driver.serve_command(EXAMPLE)) as (server, *_):
        pages = [browser.new_page(viewport=driver.LAPTOP) for _ in range(_VISITORS)]
        for page in pages:
            driving.opening(page, f"{server.url}/?topic=0")
        for number in range(_ROUNDS):
            for page in pages:
                driving.marks("topic-map", 1, 19)(page, number).dispatch_event("click")
            driver.settle(pages[-1])
            if number + 1 in (_ROUNDS // 5, _ROUNDS):
                memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
                line(f"Ten visitors, after {_VISITORS * (number + 1):,} clicks", memory, "MB")
        for page in pages:
            page.close()
