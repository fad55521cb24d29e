"""Periods along the x axis. Its labels are data, so no browser moves a date to its own zone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from twcore.figures.figure import INK, source
from twcore.figures.packing import text_width
from twcore.schema import Array


def places(count: int) -> Array:
    """The middle of each period, as a fraction of the width."""
    return (np.arange(count) + 0.5) / count


def ticks(labels: Sequence[str], width: float) -> pd.DataFrame:
    """As many labels as fit in about ``width`` pixels, at a round step."""
    texts = [label.partition(" to ")[0] for label in labels]
    least = len(texts) * (max(text_width(text, 11) for text in texts) + 18) / width
    step = next((s for s in (1, 2, 3, 4, 5, 10, 12, 20, 25, 50, 100) if s >= least), int(least) + 1)
    first = -int(texts[0]) % step if texts[0].isdigit() and labels[0] == texts[0] else 0
    return pd.DataFrame({"x": places(len(texts)), "text": texts})[first::step]


def tick_labels(**position: Any) -> Any:
    marks = source("ticks").mark_text(color=INK, opacity=0.7, fontSize=11, aria=False, **position)
    return marks.encode(x=alt.X("x:Q", scale=alt.Scale(domain=[0, 1]), axis=None), text="text:N")
