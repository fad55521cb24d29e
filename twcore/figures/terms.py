"""One topic's terms, as bars and as a cloud."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis.terms import term_table
from twcore.figures import cloud
from twcore.figures.bars import amount, bars
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import (
    Figure,
    figure,
    target,
)
from twcore.schema import Filter, TopicData, derived


@figure
def term_bars(data: TopicData, topic: int, *, top: int = 20, where: Filter | None = None) -> Figure:
    """A topic's top terms, each against its weight in all topics; both poles if it is signed."""
    row, signed = data.row_of(topic), data.signed_terms
    terms = term_table(data, row, (top + 1) // 2 if signed else top, where=where)
    if signed:
        terms = terms.sort_values("weight", ascending=False)
        values, references = terms["weight"], np.nan
        details = [f"Loading {amount(weight, True)}" for weight in values]
    else:
        values, references = terms["in_topic"], terms["overall"]
        details = [
            f"{amount(weight, False)} of this topic. Its weight in the model is "
            f"{amount(whole, False)}, and {amount(part, False)} comes from this topic."
            for weight, part, whole in zip(terms["weight"], values, references, strict=True)
        ]
    table = {
        "label": terms["term"],
        "value": values,
        "reference": references,
        "colour": topic_colours(data)[row],
        "detail": details,
        "target": [target(page="words", word=term) for term in terms["term"]],
    }
    title = "Loading" if signed else "Weight, as a share of all words in the model"
    return bars(pd.DataFrame(table), title, signed)


@figure
def topic_cloud(data: TopicData, topic: int) -> Figure:
    """A topic's top terms, with area by weight. A signed topic's negative pole is grey."""
    return _topic_cloud(data, data.row_of(topic))


@derived
def _topic_cloud(data: TopicData, row: int) -> Figure:
    terms = term_table(data, row, cloud.WORDS // (1 + data.signed_terms))
    weights = terms["weight"].to_numpy()
    colours = np.where(weights > 0, topic_colours(data)[row], GREY)
    details = [f"Weight in this topic: {amount(weight, data.signed_terms)}" for weight in weights]
    return cloud.cloud(terms["term"], np.abs(weights), colours, details)
