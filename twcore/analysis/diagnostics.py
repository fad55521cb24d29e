"""Measures of each topic's quality, and the doubts that they raise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import chunks, ratio
from twcore.analysis.coherence import coherence
from twcore.analysis.documents import corpus_of
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_names, topic_tags
from twcore.analysis.terms import exclusivity, ranked_terms
from twcore.analysis.topics import distances_between, document_totals
from twcore.analysis.words import counts_by_term
from twcore.schema import Array, TopicData, derived, invariant

TOP = 10
# Where a measure becomes a flag. docs/definitions.md states each.
_ONE_WORD, _ONE_DOCUMENT, _TINY, _SHARED_WORDS, _TWIN_DISTANCE = 0.6, 0.4, 0.05, 7, 0.3
_COMMON_WORDS, _ENOUGH_DOCUMENTS, _ENOUGH_PAIRS = 0.15, 100, 10


@derived
def top_terms(data: TopicData, pole: int = 1) -> list[Array]:
    """For each of ``kept_topics``, the columns of its ten heaviest terms."""
    return [ranked_terms(data, row, TOP, pole=pole) for row in kept_topics(data)]


def diversity(data: TopicData) -> float:
    """The fraction of distinct terms among all topics' top terms."""
    columns = np.concatenate(top_terms(data))
    return len(np.unique(columns)) / max(len(columns), 1)


@derived
def measures(data: TopicData) -> pd.DataFrame:
    """A row for each of ``kept_topics``. A measure whose input the model lacks is empty."""
    rows, lists = kept_topics(data), top_terms(data)
    pairs = list(zip(rows, lists, strict=True))
    weights = [shares.phi(data)[row, terms] for row, terms in pairs]
    table: dict[str, Any] = {"row": rows, "npmi": np.nan, "umass": np.nan}
    if data.counts is not None:
        table |= dict(coherence(data.counts, lists))
    if data.signed_terms and data.counts is not None:
        table |= dict(coherence(data.counts, top_terms(data, -1)).add_suffix("_negative"))
    table["exclusivity"] = [exclusivity(data, r)[t].sum() / max(len(t), 1) for r, t in pairs]
    table["word_dominance"] = [w[0] / w.sum() if len(w) else 0.0 for w in weights]
    table |= dict.fromkeys(["share", "documents", "document_dominance"], np.nan)
    if data.n_documents:
        table["share"] = shares.topic_shares(data, None)[rows]
        table["documents"] = document_totals(data, None)[rows]
        table["document_dominance"] = _dominant_documents(data)[1][rows]
    return pd.DataFrame(table)


@invariant
def _dominant_documents(data: TopicData) -> tuple[Array, Array]:
    """(K,) the row of the document that weighs most in each topic, and its part of the squares."""
    sizes = np.ones(data.n_documents) if data.signed_documents else shares.lengths(data)
    leaders, (largest, totals) = np.zeros(data.n_topics, dtype=int), np.zeros((2, data.n_topics))
    for part in chunks(data.n_documents, data.n_topics):
        squares = (shares.theta(data)[part] * sizes[part, None]) ** 2
        own = squares.max(axis=0)
        leaders = np.where(own > largest, part.start + squares.argmax(axis=0), leaders)
        largest, totals = np.maximum(largest, own), totals + squares.sum(axis=0)
    return leaders, ratio(largest, totals)


@derived
def twins(data: TopicData) -> list[tuple[int, int, float, int]]:
    """Near-duplicates, nearest first: two rows, their distance and the top terms that they share.

    Each topic is paired with its nearest twin only, so that many alike do not make a pair each.
    """
    rows, lists = kept_topics(data), top_terms(data)
    columns, positions = np.unique(np.concatenate(lists), return_inverse=True)
    has = np.zeros((len(rows), len(columns)), dtype=np.float32)
    has[np.repeat(np.arange(len(rows)), list(map(len, lists))), positions] = 1
    shared, apart = has @ has.T, distances_between(data, rows)
    is_twin = (apart < _TWIN_DISTANCE) | ((shared >= _SHARED_WORDS) & (len(data.vocab) > 3 * TOP))
    np.fill_diagonal(is_twin, False)
    nearest = np.where(is_twin, apart, np.inf).argmin(axis=1)
    pairs = {(min(a, b), max(a, b)) for a, b in enumerate(nearest.tolist()) if is_twin[a, b]}
    found = [(int(rows[a]), int(rows[b]), float(apart[a, b]), int(shared[a, b])) for a, b in pairs]
    return sorted(found, key=lambda twin: (twin[2], twin[:2]))


@derived
def junk_signs(data: TopicData) -> dict[int, list[str]]:
    """By row, each reason to think that a topic is junk."""
    records = zip(measures(data).to_dict("records"), top_terms(data), strict=True)
    signs = {
        int(found["row"]): [*_signs_in_words(data, found, terms), *_signs_in_size(data, found)]
        for found, terms in records
    }
    return {row: reasons for row, reasons in signs.items() if reasons}


def _signs_in_words(data: TopicData, found: dict[str, Any], terms: Array) -> Iterator[str]:
    words = [data.vocab[column] for column in terms]
    if not words:
        yield "It has no words."
        return
    if found.get("absent"):
        yield f"{found['absent']:.0f} of its top words never occur in the corpus."
    seen, expected = (
        found.get(name, 0) + found.get(f"{name}_negative", 0) for name in ("observed", "expected")
    )
    if seen <= expected and expected >= _ENOUGH_PAIRS:
        yield "Its top words meet in documents no more often than chance would have them."
    if len(words) == TOP and (part := found["word_dominance"]) >= _ONE_WORD:
        yield f"One word, “{words[0]}”, has {part:.0%} of the weight of its ten top words."
    if sum(not any(map(str.isalpha, word)) for word in words) >= len(words) / 2:
        yield "Half or more of its top words are numbers or symbols."
    if (common := _commonness(data, terms)) >= _COMMON_WORDS:
        yield f"Its top words are common ones: on average each is in {common:.0%} of all documents."


def _commonness(data: TopicData, terms: Array) -> float:
    """Counted only if the words are far commoner than a topic of this size would make them."""
    if data.counts is None or data.n_documents < _ENOUGH_DOCUMENTS:
        return 0.0
    spread = float(_document_frequencies(data)[terms].mean())
    return spread if spread > 2.5 * _typical_spread(data) else 0.0


@derived
def _typical_spread(data: TopicData) -> float:
    spread = _document_frequencies(data)
    return float(np.median([spread[columns].mean() for columns in top_terms(data) if len(columns)]))


@invariant
def _document_frequencies(data: TopicData) -> Array:
    return np.diff(counts_by_term(data).indptr) / data.n_documents


def _signs_in_size(data: TopicData, found: dict[str, Any]) -> Iterator[str]:
    if not data.n_documents:
        return
    if not found["share"]:
        yield "No document has any of it."
    elif not data.clustering and found["share"] * data.n_topics < _TINY:
        yield "It is less than a twentieth the size of an average topic."
    if data.n_documents >= _ENOUGH_DOCUMENTS and found["document_dominance"] >= _ONE_DOCUMENT:
        name = corpus_of(data).ids.iloc[_dominant_documents(data)[0][found["row"]]]
        part = found["document_dominance"]
        yield f"One document, {name}, dominates it, with {part:.0%} of its squared weight."


def twin_sign(data: TopicData, other: int, distance: float, shared: int) -> str:
    return (
        f"It is nearly the same as topic {topic_tags(data)[other]}: their distance is "
        f"{distance:.2f}, and they share {shared} top words."
    )


@derived
def flags(data: TopicData) -> dict[int, list[str]]:
    """By row, every doubt about a topic in plain words."""
    reasons = {row: list(signs) for row, signs in junk_signs(data).items()}
    for one, other, distance, shared in twins(data):
        reasons.setdefault(one, []).append(twin_sign(data, other, distance, shared))
        reasons.setdefault(other, []).append(twin_sign(data, one, distance, shared))
    return dict(sorted(reasons.items()))


def diagnostics_table(data: TopicData) -> pd.DataFrame:
    found, reasons = measures(data), flags(data)
    rows, names = found["row"].tolist(), topic_names(data)
    poles = ["npmi_negative", "umass_negative"] * ("npmi_negative" in found)
    sizes = ["share", "documents", "word_dominance", "document_dominance"]
    labels = pd.DataFrame({"topic": data.topic_ids[rows], "name": [names[row] for row in rows]})
    table = labels.join(found[["npmi", "umass", *poles, "exclusivity", *sizes]])
    return table.assign(flags=[" ".join(reasons.get(row, [])) for row in rows])
