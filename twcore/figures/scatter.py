"""A point map between two real axes. Their ranges and titles are data, so the spec stays fixed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.figures import point_map
from twcore.figures.colours import GREY
from twcore.figures.figure import FIXED_SIZE, INK, ON_CANVAS, Figure, Sheet, source, unit_axes
from twcore.schema import Array

SHEET = Sheet(480, 440)  # inside the axes
_PADDING = {"left": 62, "right": 8, "top": 6, "bottom": 46}
_MARGIN = 0.08


class Plane:
    """The range of (n, 2) values, on linear axes or, if ``is_rooted``, on square-root ones."""

    def __init__(self, values: Array, is_rooted: bool = False, with_zero: bool = True) -> None:
        self.is_rooted = is_rooted
        drawn = np.vstack([self._drawn(values), np.zeros((int(with_zero), 2))])
        low, high = drawn.min(axis=0), drawn.max(axis=0)
        margin = np.where(high - low > 1e-9, _MARGIN * (high - low), 0.05)
        self._ends = np.array([low - margin, high + margin])
        self.is_signed = bool((values < 0).any())

    def _drawn(self, values: Array) -> Array:
        return np.sqrt(values) if self.is_rooted else values

    def unit(self, values: Array) -> Array:
        low, high = self._ends
        return np.asarray((self._drawn(values) - low) / (high - low))

    def frame(self, points: Figure, titles: tuple[str, str], form: str) -> Figure:
        """A ``point_map`` of ``unit`` places on SHEET, with axes around it."""
        ends = self._ends * np.abs(self._ends) if self.is_rooted else self._ends
        origin = self.unit(np.zeros((1, 2))).clip(0, 1)
        places = self._ends[0] + points.datasets["dots"][["x", "y"]].to_numpy() * np.ptp(
            self._ends, axis=0
        )
        across, up = (places**2 if self.is_rooted else places).round(12).T
        datasets = points.datasets | {
            "dots": points.datasets["dots"].assign(across=across, up=up),
            "ends": pd.DataFrame(ends, columns=["across", "up"]),
            "titles": pd.DataFrame([titles], columns=["across", "up"]),
            "origin": point_map.points(origin),
        }
        return replace(
            points,
            template=_template,
            options=(self.is_rooted, self.is_signed, form),
            datasets=datasets,
            width=SHEET.width + _PADDING["left"] + _PADDING["right"],
            height=SHEET.height + _PADDING["top"] + _PADDING["bottom"],
        )


def _template(is_rooted: bool, is_signed: bool, form: str) -> alt.LayerChart:
    scale = alt.Scale(type="sqrt" if is_rooted else "linear", zero=False, nice=False)
    # The margin below zero is room for labels, and has no values.
    labels = "datum.label" if is_signed else "datum.value < 0 ? '' : datum.label"
    axis = alt.Axis(
        title=None, format=form, tickCount=5, labelExpr=labels, grid=False, labelOverlap="greedy"
    )
    ends = source("ends").mark_point(opacity=0, aria=False)
    ends = ends.encode(
        x=alt.X("across:Q", scale=scale, axis=axis), y=alt.Y("up:Q", scale=scale, axis=axis)
    )
    style: dict[str, Any] = {"color": INK, "fontSize": 12.5, "baseline": "middle"}
    across = source("titles").mark_text(
        x=alt.expr("width / 2"), y=alt.expr("height + 36"), limit=alt.expr("width"), **style
    )
    up = source("titles").mark_text(
        x=-53, y=alt.expr("height / 2"), angle=270, limit=alt.expr("height"), **style
    )
    rule, at = source("origin").mark_rule(color=GREY, opacity=0.6, aria=False), unit_axes()
    marks = [rule.encode(x=at["x"]), rule.encode(y=at["y"]), *point_map.layers(SHEET, [])]
    titles = [across.encode(text="across:N"), up.encode(text="up:N")]
    chart = alt.layer(ends, *titles, alt.layer(*marks))
    chart = chart.resolve_scale(x="independent", y="independent")
    return chart.properties(autosize=FIXED_SIZE, padding=_PADDING, usermeta=ON_CANVAS)
