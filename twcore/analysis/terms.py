"""A topic's terms: their rankings and their weight against the whole model."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best, ratio
from twcore.analysis.hiding import is_shown_term, unless_hidden
from twcore.analysis.shares import phi, term_mass, topic_prior
from twcore.errors import MissingInputError, TopicloomError
from twcore.schema import Array, Filter, TopicData, derived, invariant

RELEVANCE, FREX, LIBRARY = RANKINGS = ("relevance", "frex", "library")


@invariant
def vocabulary(data: TopicData) -> Array:
    return np.array(data.vocab, dtype=object)


@invariant
def term_index(data: TopicData) -> dict[str, int]:
    return {term: column for column, term in enumerate(data.vocab)}


@invariant
def overall_weights(data: TopicData, where: Filter | None) -> Array:
    """(V,) p_w = Σ_t share_t·φ_tw."""
    return np.asarray(topic_prior(data, where) @ term_mass(data))


def token_total(data: TopicData, where: Filter | None) -> float | None:
    """Σ_t s_t, which turns a weight into tokens; None if documents' lengths are unknown."""
    if not data.n_documents or not shares.lengths_known(data) or data.signed_documents:
        return None
    return float(shares.importance(data, where).sum())


def exclusivity(data: TopicData, row: int) -> Array:
    """(V,) φ_tw / Σ_t φ_tw. The outliers are in the sum only for their own row."""
    own, is_outliers = term_mass(data)[row], data.topic_ids[row] == data.outlier_id
    return ratio(own, _mass_in_real_topics(data) + own * is_outliers)


@invariant
def _mass_in_real_topics(data: TopicData) -> Array:
    return (data.topic_ids != data.outlier_id).astype(float) @ term_mass(data)


def rankings_of(data: TopicData) -> tuple[str, ...]:
    """Those that this model has. A signed one has "relevance" at λ = 1 alone, its loadings."""
    return (RELEVANCE, *[FREX] * (not data.signed_terms), *[LIBRARY] * bool(data.top_words))


def check_ranking(data: TopicData, relevance: float, ranking: str) -> None:
    if not 0 <= relevance <= 1:
        raise TopicloomError(f"Relevance must lie between 0 and 1, not {relevance}.")
    if ranking not in RANKINGS:
        raise TopicloomError(f"The ranking is one of {', '.join(RANKINGS)}; not {ranking!r}.")
    if data.signed_terms and relevance != 1:
        raise TopicloomError("Relevance takes logarithms, so signed weights do not have it.")
    if data.signed_terms and ranking == FREX:
        raise TopicloomError("FREX compares shares of a word, so signed weights do not have it.")
    if ranking == LIBRARY and data.top_words is None:
        raise MissingInputError("This model's library ranks by weight, which is relevance 1.")


def relevance_scores(data: TopicData, weights: Array, relevance: float) -> Array:
    """(V,) in the order of λ·log φ + (1 - λ)·log(φ / p_w), for any row of weights."""
    scores = np.where((weights > 0) & is_shown_term(data), weights, -np.inf)
    return scores / _commonness(data, relevance) if relevance < 1 else scores


@invariant
def _commonness(data: TopicData, relevance: float) -> Array:
    # A topic that no document uses leaves some p_w at 0.
    return np.maximum(overall_weights(data, None), np.finfo(float).tiny) ** (1 - relevance)


@invariant
def _frex(data: TopicData, row: int) -> Array:
    """(V,) the harmonic mean of the percentile ranks by weight and by exclusivity."""
    by_weight, by_exclusivity = (
        pd.Series(values).rank(pct=True).to_numpy()
        for values in (phi(data)[row], exclusivity(data, row))
    )
    return np.where(phi(data)[row] > 0, 2 / (1 / by_weight + 1 / by_exclusivity), -np.inf)


def _library_columns(data: TopicData, row: int) -> list[int]:
    listed = library_ranking(data, row)
    index = term_index(data) if listed else {}
    return [index[word] for word in listed if word in index]


def library_ranking(data: TopicData, row: int) -> tuple[str, ...]:
    listed = () if data.top_words is None else data.top_words[row]
    return tuple(word for word in listed if word not in data.annotations.hidden.words)


def ranked_terms(
    data: TopicData,
    row: int,
    top: int,
    relevance: float = 1.0,
    pole: int = 1,
    ranking: str = RELEVANCE,
) -> Array:
    """Columns of the topic's top terms; for a signed topic, at its pole 1 or -1."""
    check_ranking(data, relevance, ranking)
    if ranking == LIBRARY:
        return np.array(_library_columns(data, row)[:top] if pole > 0 else [], dtype=int)
    if ranking == FREX:
        return best(unless_hidden(data, _frex(data, row)), top)
    weights = phi(data)[row] if pole > 0 else -phi(data)[row]
    scores = relevance_scores(data, weights, relevance)
    if relevance == 0:  # every word that is this topic's alone has the same lift
        scores *= 1 + 1e-11 * weights
    listed = _library_columns(data, row)  # tied terms keep the library's order
    scores[listed] *= 1 + 1e-14 * np.arange(len(listed), 0, -1)
    return best(scores, top)


def term_table(
    data: TopicData,
    row: int,
    top: int,
    relevance: float = 1.0,
    where: Filter | None = None,
    ranking: str = RELEVANCE,
) -> pd.DataFrame:
    """``rank, term, weight, column`` with ``in_topic, overall``; if signed, with ``pole``."""
    poles = (1, -1) if data.signed_terms else (1,)
    ranked = [ranked_terms(data, row, top, relevance, pole, ranking) for pole in poles]
    columns = np.concatenate(ranked)
    weights = phi(data)[row, columns]
    table = {
        "rank": np.concatenate([np.arange(len(part)) + 1 for part in ranked]),
        "term": vocabulary(data)[columns],
        "weight": weights,
        "column": columns,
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
        if listed := library_ranking(data, row):
            return ", ".join(listed[:top])
        if not data.signed_terms:
            return ", ".join(vocabulary(data)[ranked_terms(data, row, top)])
        poles = (ranked_terms(data, row, (top + 1) // 2, pole=pole) for pole in (1, -1))
        return " ↔ ".join(", ".join(vocabulary(data)[pole]) for pole in poles if len(pole))

    return tuple(line(row) for row in range(data.n_topics))


def leading_term(data: TopicData, row: int) -> str:
    return data.vocab[int(unless_hidden(data, np.abs(phi(data)[row])).argmax())]


def library_words(data: TopicData, row: int) -> tuple[str, ...]:
    """The words that the library shows for a topic, if they are not simply its heaviest."""
    listed = library_ranking(data, row)
    heaviest = vocabulary(data)[ranked_terms(data, row, len(listed))]
    return () if set(heaviest) == set(listed) else listed
