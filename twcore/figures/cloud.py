"""Word clouds in which a word's area follows its weight and every word can be clicked."""

from __future__ import annotations

from collections.abc import Iterable

import altair as alt
import numpy as np
import pandas as pd

from twcore.figures.figure import (
    FIXED_SIZE,
    NO_PADDING,
    Figure,
    Sheet,
    click_selections,
    clickable,
    own_colour,
    source,
    target,
)
from twcore.figures.packing import LINE_HEIGHT, Canvas, shortened, text_width
from twcore.schema import Array

SHEET = Sheet(460, 300)
WORDS = 50
_SMALLEST, _LARGEST, _FILL = 11, 54, 0.55


def cloud(
    terms: Iterable[str], weights: Array, colours: Iterable[str], details: Iterable[str]
) -> Figure:
    words = pd.DataFrame({"label": terms, "colour": colours, "detail": details}, dtype="str")
    words = words.assign(weight=weights).sort_values("weight", ascending=False, kind="stable")
    texts = [shortened(term, 30) for term in words["label"]]
    sizes = _sizes(texts, words["weight"].to_numpy())
    canvas, middle = Canvas(SHEET.width, SHEET.height), (SHEET.width / 2, SHEET.height / 2)
    places = [
        canvas.place_text(*middle, text, size, reach=SHEET.width, flatten=1.8) or (np.nan, np.nan)
        for text, size in zip(texts, sizes, strict=True)
    ]
    x, y = np.reshape(places, (-1, 2)).T
    targets = [target(page="words", word=term) for term in words["label"]]
    words = words.assign(text=texts, size=sizes, x=x, y=y, target=targets).dropna(subset="x")
    return Figure(_template, (), {"words": words}, SHEET.height, SHEET.width)


def _sizes(texts: list[str], weights: Array) -> Array:
    if not texts:
        return weights
    relative = np.sqrt(weights / weights.max())
    widths = np.array([text_width(text, 1) + 0.3 for text in texts]) * relative
    to_fill = np.sqrt(_FILL * SHEET.width * SHEET.height / (widths @ relative * LINE_HEIGHT))
    largest = min(_LARGEST, to_fill, 0.9 * SHEET.width / widths.max())
    return np.maximum((relative * largest).round(), _SMALLEST)


def _template() -> alt.LayerChart:
    size = SHEET.scaled("datum.size")
    words = source("words").mark_text(
        align="center", baseline="middle", cursor="pointer", fontSize=size, **SHEET.position()
    )
    words = words.encode(text="text:N", color=own_colour(), **clickable())
    return alt.LayerChart(
        layer=[words.add_params(*click_selections())], autosize=FIXED_SIZE, padding=NO_PADDING
    )
