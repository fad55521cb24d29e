"""A topic's terms: their ranking and their weight against the whole model."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis.arrays import best
from twcore.analysis.shares import phi, term_mass, topic_prior
from twcore.errors import TopicloomError
from twcore.schema import Array, Filter, TopicData, derived


@derived
def vocabulary(data: TopicData) -> Array:
    return np.array(data.vocab, dtype=object)


@derived
def term_index(data: TopicData) -> dict[str, int]:
    return {term: column for column, term in enumerate(data.vocab)}


@derived
def overall_weights(data: TopicData, where: Filter | None) -> Array:
    """(V,) p_w = Σ_t share_t·φ_tw."""
    return np.asarray(topic_prior(data, where) @ term_mass(data))


def ranked_terms(
    data: TopicData, row: int, top: int, relevance: float = 1.0, pole: int = 1
) -> Array:
    """Columns of the topic's top terms by λ·log φ + (1 - λ)·log(φ / p_w).

    Signed topics are ranked by loading, at their positive (1) or negative (-1) pole.
    """
    if not 0 <= relevance <= 1:
        raise TopicloomError(f"Relevance must lie between 0 and 1, not {relevance}.")
    if data.signed_terms and relevance != 1:
        raise TopicloomError("Relevance takes logarithms, so signed weights do not have it.")
    weights = phi(data)[row] * pole
    scores = np.where(weights > 0, weights, -np.inf)
    if relevance < 1:
        # The same order as the formula. A topic that no document uses leaves some p_w at 0.
        overall = np.maximum(overall_weights(data, None), np.finfo(float).tiny)
        scores /= overall ** (1 - relevance)
    if data.top_words is not None:  # tied terms keep the library's order
        index = term_index(data)
        listed = [index[word] for word in data.top_words[row] if word in index]
        scores[listed] *= 1 + 1e-14 * np.arange(len(listed), 0, -1)
    return best(scores, top)


def term_table(
    data: TopicData, row: int, top: int, relevance: float = 1.0, where: Filter | None = None
) -> pd.DataFrame:
    """``rank, term, weight`` with ``in_topic, overall``; for signed topics with ``pole``."""
    poles = (1, -1) if data.signed_terms else (1,)
    ranked = [ranked_terms(data, row, top, relevance, pole) for pole in poles]
    columns = np.concatenate(ranked)
    weights = phi(data)[row, columns]
    table = {
        "rank": np.concatenate([np.arange(len(part)) + 1 for part in ranked]),
        "term": vocabulary(data)[columns],
        "weight": weights,
    }
    if data.signed_terms:
        table["pole"] = np.where(weights > 0, "positive", "negative")
    else:
        table["in_topic"] = topic_prior(data, where)[row] * weights
        table["overall"] = overall_weights(data, where)[columns]
    return pd.DataFrame(table)


@derived
def top_words(data: TopicData, top: int) -> tuple[str, ...]:
    """(K,) each topic's words in a line: the library's own where it has a ranking of its own."""

    def line(row: int) -> str:
        if data.top_words is not None:
            return ", ".join(data.top_words[row][:top])
        if not data.signed_terms:
            return ", ".join(vocabulary(data)[ranked_terms(data, row, top)])
        poles = (ranked_terms(data, row, (top + 1) // 2, pole=pole) for pole in (1, -1))
        return " ↔ ".join(", ".join(vocabulary(data)[pole]) for pole in poles if len(pole))

    return tuple(line(row) for row in range(data.n_topics))


def leading_term(data: TopicData, row: int) -> str:
    return data.vocab[int(np.abs(phi(data)[row]).argmax())]


def library_words(data: TopicData, row: int) -> tuple[str, ...]:
    """The words that the library shows for a topic, if they are not simply its heaviest."""
    if data.top_words is None:
        return ()
    heaviest = vocabulary(data)[ranked_terms(data, row, len(data.top_words[row]))]
    return () if set(heaviest) == set(data.top_words[row]) else data.top_words[row]
