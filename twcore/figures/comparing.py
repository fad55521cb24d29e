"""Models side by side: which topics match, how stable they are, and how the models measure up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from twcore.analysis import choosing, matching, shares
from twcore.analysis.arrays import best
from twcore.analysis.hiding import kept_topics
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.errors import MissingInputError
from twcore.figures.bars import bars, topic_bars
from twcore.figures.colours import CATEGORIES, GREY, SEQUENTIAL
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
    target,
    unit_axes,
)
from twcore.schema import TopicData

MOST_TOPICS = 50
_MEASURES = {
    "npmi": "Coherence",
    "exclusivity": "Exclusivity",
    "diversity": "Diversity",
    "stability": "Stability",
    "flagged": "Flagged",
}


@figure
def topic_matches(
    data: TopicData, other: TopicData, *, by: Literal["words", "documents"] = "words"
) -> Figure:
    """Every topic of one model against every topic of another, with like ones on the diagonal."""
    other = with_merges(other)
    measure = matching.word_similarities if by == "words" else matching.document_similarities
    if (values := measure(data, other)) is None:
        raise MissingInputError("These models do not have the same documents; compare their words.")
    down = best(shares.topic_prior(data, None)[kept_topics(data)], MOST_TOPICS)
    down = down[np.argsort(-values[down].max(axis=1), kind="stable")]
    across = best(values[down].max(axis=0), MOST_TOPICS)
    across = across[np.argsort(values[np.ix_(down, across)].argmax(axis=0), kind="stable")]
    one, two = (part.ravel() for part in np.meshgrid(down, across, indexing="ij"))
    own, others = (
        np.array(topic_labels(model), dtype=object)[kept_topics(model)[part]]
        for model, part in [(data, one), (other, two)]
    )
    cells = {
        "down": own,
        "across": others,
        "value": values[one, two],
        "label": own + " and " + others,
        "detail": [f"Similarity {value:.2f}" for value in values[one, two].tolist()],
        "target": [target(topic=topic) for topic in data.topic_ids[kept_topics(data)[one]]],
    }
    height = int(np.clip(440 // len(down), 13, 22)) * len(down) + 150
    return Figure(_match_template, (by,), {"cells": pd.DataFrame(cells)}, height, 760)


def _match_template(by: str) -> alt.LayerChart:
    every: dict[str, Any] = {"labelFlush": False, "labelFontSize": 11}
    scale = alt.Scale(domain=[0, 0.5, 1], range=SEQUENTIAL, interpolate="lab", clamp=True)
    legend = alt.Legend(title="Cosine" if by == "words" else "r")
    cells = source("cells").mark_rect(cursor="pointer", aria=False)
    cells = cells.encode(
        x=alt.X("across:N", sort=None, title=None).axis(
            labelAngle=-90, labelLimit=130, labelOverlap="greedy", **every
        ),
        y=alt.Y("down:N", sort=None, title=None).axis(labelLimit=170, labelOverlap=False, **every),
        color=alt.Color("value:Q", scale=scale, legend=legend),
        **clickable(),
    )
    return alt.LayerChart(layer=[cells.add_params(*click_selections())], usermeta=ON_CANVAS)


@figure
def topic_stability(data: TopicData, others: Sequence[TopicData]) -> Figure:
    """How well each topic comes back in the other models of its size, the least stable first."""
    if (found := choosing.stability(data, list(map(with_merges, others)))) is None:
        raise MissingInputError(
            "Stability needs another model of this kind and size. Fit this one with other seeds."
        )
    values = np.zeros(data.n_topics)
    values[kept_topics(data)] = found
    rows = kept_topics(data)[best(-found, MOST_TOPICS)]
    table = topic_bars(data, rows, values, None, [f"{values[row]:.2f}" for row in rows])
    return bars(table, "Stability", "~f")


@figure
def model_quality(data: TopicData, others: Sequence[TopicData]) -> Figure:
    """Each model's measures, as bars from 0 to the best. The suggested one is in colour."""
    table = choosing.model_table([data, *others])
    table = table.sort_values("topics", kind="stable", ignore_index=True)
    table["flagged"] /= table["topics"]
    ys, cells = (np.arange(len(table)) + 0.5) / len(table), []
    for place, (name, title) in enumerate(_MEASURES.items()):
        lengths = table[name].clip(0).fillna(0) / (table[name].clip(0).fillna(0).max() or 1)
        form = "{:.0%}" if name in ("flagged", "diversity") else "{:.3f}"
        texts = ["–" if np.isnan(value) else form.format(value) for value in table[name]]
        x, x2 = place / len(_MEASURES), (place + 0.66 * lengths) / len(_MEASURES)
        cells.append(pd.DataFrame({"x": x, "x2": x2, "y": ys, "text": texts, "title": title}))
        cells[-1][["label", "value"]] = table[["model", name]]
        cells[-1]["colour"] = np.where(table["suggested"], CATEGORIES[0], GREY)
    names = pd.DataFrame({"y": ys, "text": table["model"] + table["topics"].map(" ({})".format)})
    datasets = {"cells": pd.concat(cells), "names": names}
    return Figure(_quality_template, (), datasets, 26 * len(table) + 26, 900)


def _quality_template() -> alt.LayerChart:
    at = unit_axes(down=True)
    cells = source("cells")
    text: dict[str, Any] = {"color": INK, "fontSize": 12.5}
    values = cells.mark_text(align="left", dx=5, **text)
    titles = cells.transform_aggregate(groupby=["x", "title"], rows="count()")
    layers = [
        cells.mark_rect(height=15).encode(x2="x2:Q", color=own_colour(), **at),
        values.encode(x=alt.X("x2:Q", axis=None), y=at["y"], text="text:N"),
        titles.mark_text(y=-12, align="left", fontWeight=600, **text).encode(
            x=at["x"], text="title:N"
        ),
        source("names")
        .mark_text(x=-10, align="right", limit=255, **text)
        .encode(y=at["y"], text="text:N"),
    ]
    padding = NO_PADDING | {"left": 270, "top": 24}
    return alt.LayerChart(layer=layers, autosize=FIXED_SIZE, padding=padding)
