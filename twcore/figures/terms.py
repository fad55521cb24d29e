"""Terms as bars and as a cloud: one topic's, or the whole model's."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from twcore.analysis import saliency, shares, words
from twcore.analysis.names import topic_labels
from twcore.analysis.terms import RELEVANCE, overall_weights, term_table, token_total, vocabulary
from twcore.figures import cloud
from twcore.figures.bars import COUNT_FORMAT, amount, axis_format, bars
from twcore.figures.colours import GREY, topic_colours
from twcore.figures.figure import Figure, figure, target
from twcore.schema import Array, Filter, TopicData, derived


@figure
def term_bars(
    data: TopicData,
    topic: int,
    *,
    top: int = 20,
    relevance: float = 1.0,
    ranking: str = RELEVANCE,
    term: str | None = None,
    where: Filter | None = None,
) -> Figure:
    """A topic's top terms, each against its use in all topics; both poles if it is signed."""
    row, signed = data.row_of(topic), data.signed_terms
    terms = term_table(data, row, (top + 1) // 2 if signed else top, relevance, where, ranking)
    if signed:
        terms = terms.sort_values("weight", ascending=False)
    columns, weights = terms["column"].to_numpy(), terms["weight"].to_numpy()
    rows = np.full(len(columns), row)
    if signed:
        return _loading_bars(data, columns, rows, term)
    details = [f"{amount(weight, False)} of this topic" for weight in weights]
    return _token_bars(data, columns, rows, details, term, where)


@figure
def salient_terms(
    data: TopicData, *, top: int = 20, term: str | None = None, where: Filter | None = None
) -> Figure:
    """The terms that best tell the topics apart, each in the colour of its main topic."""
    columns = saliency.salient_terms(data, top, where)
    rows, labels = saliency.main_topics(data, columns, where), topic_labels(data)
    if data.signed_terms:
        return _loading_bars(data, columns, rows, term)
    pairs = zip(saliency.saliency(data, where)[columns], rows, strict=True)
    details = [f"Saliency {score:.2g}; mostly in {labels[row]}" for score, row in pairs]
    return _token_bars(data, columns, rows, details, term, where)


def _term_rows(
    data: TopicData, columns: Array, rows: Array, chosen: str | None, **values: Any
) -> pd.DataFrame:
    terms = vocabulary(data)[columns]
    table = {
        "label": pd.array(terms, dtype="str"),
        "colour": topic_colours(data)[rows],
        "is_chosen": terms == chosen,
        "target": [target(term="" if term == chosen else term) for term in terms],
    }
    return pd.DataFrame(table | values)


def _loading_bars(data: TopicData, columns: Array, rows: Array, term: str | None) -> Figure:
    loadings, labels = shares.phi(data)[rows, columns], topic_labels(data)
    pairs = zip(loadings, rows, strict=True)
    details = [f"Loading {amount(loading, True)} on {labels[row]}" for loading, row in pairs]
    table = _term_rows(data, columns, rows, term, value=loadings, reference=np.nan, detail=details)
    return bars(table, "Loading", axis_format(True))


def term_sizes(
    data: TopicData, rows: Array, columns: Array, where: Filter | None
) -> tuple[Array, Array]:
    """Each term's tokens in its topic, and in all topics; or its loading, which has no whole."""
    weights, tokens = shares.phi(data)[rows, columns], token_total(data, where) or 1
    if data.signed_terms:
        return weights, 0 * weights
    parts = shares.topic_prior(data, where)[rows] * weights
    return parts * tokens, overall_weights(data, where)[columns] * tokens


def _token_bars(
    data: TopicData,
    columns: Array,
    rows: Array,
    leads: list[str],
    term: str | None,
    where: Filter | None,
) -> Figure:
    """Both bars are the model's estimates, so that a part never exceeds its whole."""
    tokens = token_total(data, where)
    parts, wholes = term_sizes(data, rows, columns, where)

    def said(value: float) -> str:
        return f"{value:,.{int(value < 10)}f} tokens" if tokens else amount(value, False)

    details = [
        f"{lead}. The model puts {said(part)} in that topic, of {said(whole)} in all."
        for lead, part, whole in zip(leads, parts, wholes, strict=True)
    ]
    if tokens and data.counts is not None:
        pairs = zip(details, words.term_counts(data, where)[columns], strict=True)
        details = [f"{detail} The texts have {count:,.0f}." for detail, count in pairs]
    table = _term_rows(data, columns, rows, term, value=parts, reference=wholes, detail=details)
    if tokens:
        return bars(table, "Tokens, as the model estimates them", COUNT_FORMAT)
    return bars(table, "Weight, as a share of all words in the model", axis_format(False))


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
