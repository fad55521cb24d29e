"""The app beside topicwizard and an empty Streamlit app, on 20,323 paragraphs and 20 topics."""

from __future__ import annotations

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import joblib
import numpy as np
import psutil
from playwright.sync_api import Browser
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

import twcore
from benchmarks import driving, peers, timing, workloads
from benchmarks.timing import line
from scripts import browser as driver
from twcore.analysis import maps
from twcore.schema import Array, Matrix

_WIZARD_CHART, _NEIGHBOURS = ".js-plotly-plot .main-svg g.trace", 15


def run(folder: Path) -> None:
    own = folder / "small"
    saved, bundle = workloads.save_nmf(own, workloads.paragraphs(), 20), own / "nmf.loom"
    # Both sides run once beforehand, so that Numba's caches are warm.
    timing.command([sys.executable, "-m", "twcore", "prepare", *saved, "-o", bundle, "--force"])
    if not (own / "wizard.joblib").exists():
        timing.command(peers.command(folder, "precompute", own))
    with driver.chromium() as browser:
        with driving.started(browser, peers.command(folder, "saved", own), _WIZARD_CHART) as found:
            _, _, slow, load = found
            memory = _most_resident(found[0])
        with driving.started(browser, peers.command(folder, "stored", own), _WIZARD_CHART) as found:
            stored = found[2]
        line("Empty app to first chart", driving.first_chart(browser, driving.FLOOR))
        ours = driving.first_chart(browser, driver.serve_command(*saved))
        line("Saved model and corpus to first chart", ours, "s", slow, "topicwizard")
        with (
            tempfile.TemporaryDirectory() as empty,
            mock.patch.dict(os.environ, NUMBA_CACHE_DIR=empty),
        ):
            cold = driving.first_chart(browser, driver.serve_command(*saved))
        line("The same before Numba has compiled anything", cold, "s", ours, "a warm start")
        line(
            "The same until every map is final",
            statistics.median(_maps(browser, saved, bundle) for _ in range(3)),
            "s",
            slow,
            "topicwizard",
        )
        ours = driving.first_chart(browser, driver.serve_command(bundle))
        line("Bundle to first chart", ours, "s", stored, "topicwizard, precomputed")
        _clicks(browser, bundle, memory, load)
        twcore.export.save_report(twcore.load(bundle), own / "report.html")
        circles = "#map g.role-mark > path[aria-label]"
        ours = driving.click(
            browser, (own / "report.html").as_uri(), lambda page, n: page.locator(circles).nth(n)
        )
        line("Click: a topic in the report", ours, "ms")
    _map_quality(bundle, own)


def _most_resident(server: driver.Server) -> float:
    """Megabytes, from Linux's own high-water mark."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _maps(browser: Browser, saved: list[str], bundle: Path) -> float:
    with driving.started(browser, driver.serve_command(*saved)) as (server, _, taken, _):
        began = time.perf_counter()
        folder = Path(psutil.Process(server.process.pid).environ()["TOPICLOOM_HOME"], "maps")
        wanted = len(twcore.load(bundle).maps)
        while len(list(folder.glob("*.npy"))) < wanted:
            time.sleep(0.05)
        return taken + time.perf_counter() - began


def _clicks(browser: Browser, bundle: Path, memory: float, load: float) -> None:
    with driving.started(browser, driving.FLOOR) as (server, *_):
        floor = line(
            "Click: empty app", driving.click(browser, server.url, driving.marks("floor")), "ms"
        )
    with driving.started(browser, driver.serve_command(bundle)) as (server, _, _, own_load):
        for name, (address, targets) in driving.CLICKED.items():
            ours = driving.click(browser, f"{server.url}/{address}", targets)
            line(f"Click: {name}", ours, "ms", floor, "the empty app")
        line("Peak memory after those", _most_resident(server), "MB", memory, "topicwizard")
        line("First load", own_load, "MB", load, "topicwizard")


def _quality(vectors: Matrix, layout: Array) -> tuple[float, float]:
    """The share of each point's neighbours that it keeps, and scikit-learn's trustworthiness."""
    rows = np.random.default_rng(0).choice(vectors.shape[0], 2000, replace=False)
    near = (
        NearestNeighbors(n_neighbors=_NEIGHBOURS + 1, metric=metric).fit(x).kneighbors(x[rows])[1]
        for x, metric in [(vectors, "cosine"), (layout, "euclidean")]
    )
    kept = np.mean([len(set(a[1:]) & set(b[1:])) for a, b in zip(*near, strict=True)])
    return kept / _NEIGHBOURS, trustworthiness(vectors[rows], layout[rows], metric="cosine")


def _map_quality(bundle: Path, own: Path) -> None:
    """Each map against the vectors that it was made from."""
    data = twcore.load(bundle)
    source = maps.map_input(data, maps.DOCUMENTS)
    ours = _quality(source.vectors, data.maps[maps.DOCUMENTS][source.rows])
    timing.command(peers.command(own.parent, "positions", own))
    theirs = _quality(*joblib.load(own / "positions.joblib"))
    for name, one, other in zip(("neighbour recall", "trustworthiness"), ours, theirs, strict=True):
        line(f"Document map: {name}", one, "", other, "topicwizard")
