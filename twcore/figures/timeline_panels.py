"""Every topic's timeline, each in a small panel with a scale of its own."""

from __future__ import annotations

from typing import Any, Unpack

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis.evolution import Wording
from twcore.analysis.hiding import shown_topics
from twcore.analysis.paging import page_of
from twcore.analysis.periods import Timing, division
from twcore.figures.bars import amount
from twcore.figures.colours import GREY
from twcore.figures.figure import (
    FIXED_SIZE,
    INK,
    NO_PADDING,
    ON_CANVAS,
    Figure,
    click_selections,
    clickable,
    figure,
    own_colour,
    source,
    unit_axes,
)
from twcore.figures.timeline import Measure, require_values, series
from twcore.schema import Filter, TopicData

PANELS_PER_PAGE = 40
_COLUMNS, _PANEL_HEIGHT = 4, 104
_LEFT, _RIGHT, _TOP, _BOTTOM = 0.17, 0.96, 0.24, 0.8  # of the lines, as fractions of a panel


@figure
def timeline_grid(
    data: TopicData,
    *,
    measure: Measure = "share",
    page: int = 1,
    cluster: str | None = None,
    where: Filter | None = None,
    **timing: Unpack[Timing],
) -> Figure:
    """A panel for each topic, PANELS_PER_PAGE to a page."""
    rows = page_of(shown_topics(data), page, PANELS_PER_PAGE)
    wording, shape = Wording(division(data, **timing), where), (_COLUMNS, -(-len(rows) // _COLUMNS))
    lines, texts, floors = [], [], []
    for place, row in enumerate(rows):
        line, (down, across) = series(data, row, wording, measure, cluster), divmod(place, _COLUMNS)
        require_values(line)
        heights = line[["value", "low", "high"]].to_numpy()
        low, high = min(0, np.nanmin(heights[:, 0])), max(1e-9, np.nanmax(heights[:, 0]))
        units = ((np.vstack([heights, [0] * 3]) - low) / (high - low)).clip(0, 1.1)
        ys = (down + _BOTTOM - units * (_BOTTOM - _TOP)) / shape[1]
        xs = (across + _LEFT + line["x"] * (_RIGHT - _LEFT)) / shape[0]
        lines.append(line.assign(x=xs, y=ys[:-1, 0], bottom=ys[:-1, 1], top=ys[:-1, 2]))
        floors.append((xs.iloc[0], xs.iloc[-1], ys[-1, 0]))
        peak = amount(high, data.signed_documents) if measure == "share" else f"{high:,.0f}"
        first, last = (label.partition(" to ")[0] for label in line["period"].iloc[[0, -1]])
        notes = [
            (0.01, 0.09, "left", line["line"][0], True),
            (_LEFT - 0.01, _TOP + 0.03, "right", peak, False),
            (_LEFT, _BOTTOM + 0.08, "left", first, False),
            (_RIGHT, _BOTTOM + 0.08, "right", last, False),
        ]
        texts += [((across + x) / shape[0], (down + y) / shape[1], *rest) for x, y, *rest in notes]
    datasets = {
        "points": pd.concat(lines, ignore_index=True),
        "floors": pd.DataFrame(floors, columns=["x", "x2", "y"]),
        "texts": pd.DataFrame(texts, columns=["x", "y", "align", "text", "is_title"]),
    }
    return Figure(_template, (), datasets, _PANEL_HEIGHT * shape[1], 900)


def _template() -> alt.LayerChart:
    at = unit_axes(down=True)
    points = source("points").encode(color=own_colour(), detail="line:N", **at)
    gaps: dict[str, Any] = {"invalid": "break-paths-filter-domains", "aria": False}
    low = alt.Y("bottom:Q", axis=None)
    dots = points.mark_circle(
        size=9, cursor="pointer", opacity=alt.expr("datum.is_partial ? 0.3 : 1"), aria=False
    )
    texts = source("texts").mark_text(
        color=INK,
        align=alt.expr("datum.align"),
        fontSize=alt.expr("datum.is_title ? 12 : 10"),
        fontWeight=alt.expr("datum.is_title ? 600 : 400"),
        opacity=alt.expr("datum.is_title ? 1 : 0.7"),
        limit=alt.expr(f"width / {_COLUMNS} - 10"),
    )
    layers = [
        source("floors").mark_rule(color=GREY, opacity=0.5, aria=False).encode(x2="x2:Q", **at),
        points.mark_area(opacity=0.2, **gaps).encode(y=low, y2="top:Q"),
        points.mark_line(strokeWidth=1.5, **gaps),
        dots.encode(**clickable()).add_params(*click_selections()),
        texts.encode(text="text:N", **at),
    ]
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=NO_PADDING, usermeta=ON_CANVAS)
