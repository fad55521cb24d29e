"""Horizontal bars, each with a grey bar to compare it with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis.names import topic_labels
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    INK,
    Figure,
    click_selections,
    clickable,
    own_colour,
    source,
    target,
)
from twcore.schema import Array, TopicData

_ROW_HEIGHT, _AXIS_HEIGHT = 20, 66
COUNT_FORMAT = ",~f"


def axis_format(signed: bool) -> str:
    return "~f" if signed else "~%"


def amount(value: float, signed: bool) -> str:
    """A share or a signed score, as text."""
    if signed:
        return f"{value:+.3g}"
    return f"{value:.1%}" if value >= 0.00995 or value == 0 else f"{100 * value:.2g}%"


def bars(table: pd.DataFrame, title: str, form: str, beside: bool = False) -> Figure:
    """``table`` has ``label, value, reference, colour, detail, target``, top row first.

    The grey bars lie behind the coloured ones, as wholes behind their parts, or ``beside`` them.
    """
    height = len(table) * (_ROW_HEIGHT + 2 * beside) + _AXIS_HEIGHT
    rows = table.assign(position=np.arange(len(table)), reference=table["reference"].fillna(0))
    return Figure(_template, (title, form, beside), {"rows": rows}, height)


def topic_bars(
    data: TopicData, rows: Array, values: Array, references: Array | None, details: Sequence[str]
) -> pd.DataFrame:
    """The table for ``bars`` with these rows of the model as its bars."""
    labels = topic_labels(data)
    table = {
        "label": pd.array([labels[row] for row in rows], dtype="str"),
        "value": values[rows],
        "reference": np.nan if references is None else references[rows],
        "colour": topic_colours(data)[rows],
        "detail": details,
        "target": [target(page="topics", topic=topic) for topic in data.topic_ids[rows]],
    }
    return pd.DataFrame(table)


def _template(title: str, form: str, beside: bool) -> alt.LayerChart:
    axis = alt.Axis(title=title, format=form, tickCount=5, grid=True, titlePadding=6)
    rows = source("rows").encode(y=alt.Y("position:O", axis=None), **clickable())

    def bar(field: str, size: int, offset: float, **style: Any) -> Any:
        mark = rows.mark_bar(size=size, yOffset=offset, cursor="pointer", **style)
        return mark.encode(x=alt.X(f"{field}:Q", axis=axis, stack=None))

    grey = bar("reference", *((5, 6.5) if beside else (14, 0)), color=GREY, opacity=0.5)
    coloured = bar("value", *((11, -2.5) if beside else (14, 0))).encode(color=own_colour())
    labels = rows.mark_text(
        x=-6,
        align="right",
        fontSize=13,
        fontWeight=alt.expr("datum.is_chosen ? 700 : 400"),
        color=INK,
        cursor="pointer",
        limit=230,
    ).encode(text="label:N")
    return alt.LayerChart(layer=[grey, coloured.add_params(*click_selections()), labels])
