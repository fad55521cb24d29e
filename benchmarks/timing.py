"""Clocks, memory and the lines that are printed."""

from __future__ import annotations

import contextlib
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence

import psutil


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(runs))


def line(name: str, ours: float, unit: str = "s", other: float = 0, whose: str = "") -> float:
    ratio = f"{other:>9.3g} {unit:<3}{other / ours:>7.2f} × ours: {whose}" if other else ""
    print(f"  {name:<52}{ours:>9.4g} {unit:<3}{ratio}", flush=True)
    return ours


@contextlib.contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """Holds the most megabytes that a process and its children have had resident."""
    peak, is_over, process = [0.0], threading.Event(), psutil.Process(pid)

    def watch() -> None:
        while not is_over.wait(0.1):
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak[0] = max(peak[0], sum(p.memory_info().rss for p in family) / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        is_over.set()


def command(arguments: Sequence[object]) -> tuple[float, float]:
    """Its seconds and its peak megabytes."""
    began, words = time.perf_counter(), list(map(str, arguments))
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with peak_memory(process.pid) as peak:
        if process.wait():
            raise RuntimeError(f"This failed: {' '.join(words)}")
    return time.perf_counter() - began, peak[0]
