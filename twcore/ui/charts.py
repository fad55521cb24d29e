"""Draws figures, and turns their clicks, zooms and drags into the visitor's state."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st

from twcore.figures.figure import Figure
from twcore.figures.point_map import WHOLE, Box
from twcore.ui import offers, session
from twcore.ui.place import Place


@dataclass
class _Memory:
    """A chart reports all its selections each time, so what is new is found by comparison."""

    handled: dict[str, Any] = field(default_factory=dict)
    # Part of every mark's identity. Once the visitor has moved on from a click it changes, or a
    # second click on that mark would change nothing in the browser and never be reported.
    stamp: int = 0
    place_after_click: Place | None = None
    resets: int = 0
    region: Box | None = None


def _memory(name: str) -> _Memory:
    memory: _Memory = st.session_state.setdefault("charts", {}).setdefault(name, _Memory())
    return memory


def _key(name: str) -> str:
    return f"{name}-{_memory(name).resets}"


def _selection(key: str) -> dict[str, Any]:
    return dict(st.session_state.get(key, {}).get("selection", {}))


def _box(interval: Any) -> Box | None:
    try:
        box = Box(*sorted(map(float, interval["x"])), *sorted(map(float, interval["y"])))
    except (KeyError, TypeError, ValueError):
        return None
    has_area = box.right - box.left > 1e-9 and box.top - box.bottom > 1e-9
    return box if has_area and all(map(math.isfinite, box)) else None


def zoom(name: str) -> Box:
    return _box(_selection(_key(name)).get("zoom")) or WHOLE


def region(name: str) -> Box | None:
    return _memory(name).region


def reset(name: str) -> None:
    """Forget the zoom and the region. Python cannot write selections, so the chart is replaced."""
    old = _memory(name)
    st.session_state["charts"][name] = _Memory(resets=old.resets + 1)


def enter_page(page: str) -> None:
    """The browser forgets a chart's zoom when its page is left, so its region goes too."""
    if st.session_state.get("page of charts") != page:
        st.session_state["page of charts"], st.session_state["charts"] = page, {}


def draw(figure: Figure, name: str, description: str) -> None:
    memory, key = _memory(name), _key(name)
    if memory.place_after_click not in (None, session.place()):
        memory.stamp, memory.place_after_click = memory.stamp + 1, None
    datasets = {title: _as_arrow(table, memory.stamp) for title, table in figure.datasets.items()}
    spec = figure.spec() | {"datasets": datasets}
    offers.add(description, figure)
    if "params" not in spec:  # nothing in it can be clicked
        with st.container(key=key):  # the style sheet's handle, which such a chart does not get
            st.vega_lite_chart(spec=spec, width="stretch", alt=description)
        return
    event = st.vega_lite_chart(
        spec=spec,
        key=key,
        on_select=lambda: _react(memory, key),
        width="stretch",
        alt=description,
    )
    memory.handled = dict(event["selection"])


def _as_arrow(table: pd.DataFrame, stamp: int) -> pa.Table:
    """Streamlit's own conversion of a DataFrame would take a quarter of a click's time."""
    columns = {name: pa.array(column.array, from_pandas=True) for name, column in table.items()}
    return pa.table(columns | ({"stamp": np.full(len(table), stamp)} if "target" in table else {}))


def _react(memory: _Memory, key: str) -> None:
    """It takes the chart's own memory, since a chart that is gone may report once more."""
    selection = _selection(key)
    new = {kind: value for kind, value in selection.items() if value != memory.handled.get(kind)}
    memory.handled = selection
    if box := _box(new.get("region")):
        memory.region = box
        return  # a drag ends in a click, which was not meant as one
    for kind in ("pick", "add"):
        if new.get(kind) and (target := new[kind][0].get("target")):
            session.follow(f"{target}&add" if kind == "add" else target)
            memory.place_after_click = session.place()
            memory.stamp += kind == "add"  # which is undone by repeating it
