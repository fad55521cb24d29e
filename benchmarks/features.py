"""Every table, figure and export on a small and a large bundle; the slowest of each are printed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import twcore
from benchmarks import timing
from benchmarks.scale import SIZES
from benchmarks.timing import line, seconds
from scripts.make_gallery import ARGUMENTS
from twcore import export, figures, tables
from twcore.examples import EXAMPLE

_SHOWN = 4
_BY: dict[str, Any] = {"by": "party"}
_OPTIONS = {"groups": _BY, "prediction": _BY}
_OPTIONS |= dict.fromkeys(["differences", "group-words"], _BY | {"group": "Whig"})
_COMMANDS = {
    "table": ["topics"],
    "figure": ["topic-map", "-o", "a.pdf"],
    "report": ["-o", "a.html"],
}


def run(folder: Path) -> None:
    for path in [EXAMPLE, folder / f"{SIZES[-1]}.loom"]:
        if not path.exists():  # the section "scale" makes the large one
            continue
        print(f" {path.stem}")
        jobs: dict[str, Callable[..., object]] = {
            f"table {name}": partial(make, **_OPTIONS.get(name, {}))
            for name, make in tables.TABLES.items()
            if name not in ("outliers", "compare", "models")
        }
        jobs |= {f"figure {name}": partial(_figure, name) for name in ARGUMENTS}
        jobs["report"] = partial(export.save_report, path=folder / "a.html")
        times = {name: seconds(partial(job, twcore.load(path)), 1) for name, job in jobs.items()}
        line(f"Python: the median of {len(times)}", sorted(times.values())[len(times) // 2])
        for name in sorted(times, key=times.__getitem__, reverse=True)[:_SHOWN]:
            line(f"Python: {name}", times[name])
        for name, words in _COMMANDS.items():
            placed = [folder / word if "." in word else word for word in words]
            line(
                f"Command: {name}",
                timing.command([sys.executable, "-m", "twcore", name, path, *placed])[0],
            )


def _figure(name: str, data: twcore.TopicData) -> object:
    return getattr(figures, name)(
        data, *([0] if name.startswith("document_t") else ARGUMENTS[name])
    )
