"""Draws figures, and turns their clicks, zooms and drags into the visitor's state."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from twcore.figures.figure import Figure
from twcore.figures.point_map import WHOLE, Box
from twcore.ui import session


@dataclass
class _Memory:
    """A chart reports all its selections each time, so what is new is found by comparison."""

    handled: dict[str, Any] = field(default_factory=dict)
    # Part of every mark's identity. It changes after a click, or else a second click on the
    # same mark would change nothing in the browser and never be reported.
    stamp: int = 0
    resets: int = 0
    region: Box | None = None


def _memory(name: str) -> _Memory:
    memory: _Memory = st.session_state.setdefault("charts", {}).setdefault(name, _Memory())
    return memory


def _key(name: str) -> str:
    return f"{name}-{_memory(name).resets}"


def _selection(name: str) -> dict[str, Any]:
    return dict(st.session_state.get(_key(name), {}).get("selection", {}))


def _box(interval: Any) -> Box | None:
    try:
        box = Box(*sorted(map(float, interval["x"])), *sorted(map(float, interval["y"])))
    except (KeyError, TypeError, ValueError):
        return None
    has_area = box.right - box.left > 1e-9 and box.top - box.bottom > 1e-9
    return box if has_area and all(map(math.isfinite, box)) else None


def zoom(name: str) -> Box:
    return _box(_selection(name).get("zoom")) or WHOLE


def region(name: str) -> Box | None:
    return _memory(name).region


def reset(name: str) -> None:
    """Forget the zoom and the region. Python cannot write selections, so the chart is replaced."""
    old = _memory(name)
    st.session_state["charts"][name] = _Memory(resets=old.resets + 1)


def draw(figure: Figure, name: str, description: str) -> None:
    stamp = _memory(name).stamp
    datasets = {
        title: table.assign(stamp=stamp) if "target" in table else table
        for title, table in figure.datasets.items()
    }
    st.vega_lite_chart(
        spec=figure.spec() | {"datasets": datasets},
        key=_key(name),
        on_select=lambda: _react(name),
        width="stretch",
        alt=description,
    )


def _react(name: str) -> None:
    memory, selection = _memory(name), _selection(name)
    new = {kind: value for kind, value in selection.items() if value != memory.handled.get(kind)}
    memory.handled = selection
    if box := _box(new.get("region")):
        memory.region = box
        return  # a drag ends in a click, which was not meant as one
    for kind in ("pick", "add"):
        if new.get(kind) and (target := new[kind][0].get("target")):
            memory.stamp += 1
            session.follow(str(target), adding=kind == "add")
