"""The topics of two models, matched by their words and by their documents."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.analysis import shares
from twcore.analysis.arrays import chunks, membership, pearson, ratio, unit_rows
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_names
from twcore.analysis.words import folded_terms
from twcore.schema import Array, TopicData, derived

Function = TypeVar("Function", bound=Callable[..., Any])
MATCH = 0.5  # the least similarity of two topics that are called the same


def for_pair(compute: Function) -> Function:
    """``derived`` for two models. The first keeps the result, but not the second model."""

    @derived
    def slot(_data: TopicData, _other: object, _hidden: object) -> list[Any]:
        return []

    @functools.wraps(compute)
    def cached(data: TopicData, other: TopicData) -> Any:
        found = slot(data, other.memo.setdefault("identity", object()), other.annotations.hidden)
        if not found:
            found.append(compute(data, other))
        return found[0]

    return cast(Function, cached)


@for_pair
def word_similarities(data: TopicData, other: TopicData) -> Array:
    """Cosines between ``kept_topics``. A term that one model lacks has weight 0 there."""
    codes, union = pd.factorize(pd.concat([folded_terms(data), folded_terms(other)]))
    one, two = (
        unit_rows(shares.phi(model)[kept_topics(model)] @ membership(own, len(union)).T)
        for model, own in zip((data, other), np.split(codes, [len(data.vocab)]), strict=True)
    )
    return np.abs(one @ two.T).clip(0, 1)  # the sign of a signed topic is arbitrary


@for_pair
def common_documents(data: TopicData, other: TopicData) -> tuple[Array, Array] | None:
    """The rows of the documents that both have, by equal texts and else by equal ids."""
    one, two = data.corpus, other.corpus
    if one is None or two is None or not data.n_documents or not other.n_documents:
        return None
    if one.texts is not None and two.texts is not None:
        keys = one.texts, two.texts
    elif one.has_own_ids and two.has_own_ids:
        keys = one.ids, two.ids
    else:
        return None
    if keys[0].equals(keys[1]):
        return np.arange(len(one)), np.arange(len(one))
    first = keys[1].drop_duplicates()
    places = pd.Index(first).get_indexer(keys[0])
    rows = np.flatnonzero(places >= 0)
    return (
        (rows, first.index.to_numpy()[places[rows]])
        if 2 * len(rows) >= min(map(len, keys))
        else None
    )


@for_pair
def document_similarities(data: TopicData, other: TopicData) -> Array | None:
    """Pearson's r between the columns of Θ of ``kept_topics``, on the documents that both place."""
    if (common := common_documents(data, other)) is None:
        return None
    placed = shares.included(data, None)[common[0]] & shares.included(other, None)[common[1]]
    sides = [(model, rows[placed]) for model, rows in zip((data, other), common, strict=True)]
    size, width = len(kept_topics(data)), len(kept_topics(data)) + len(kept_topics(other))
    blocks = (
        np.hstack([shares.theta(model)[rows[part]][:, kept_topics(model)] for model, rows in sides])
        for part in chunks(int(placed.sum()), width)
    )
    found = pearson(blocks, width)[:size, size:]
    return np.abs(found) if data.signed_documents or other.signed_documents else found


def paired(similarities: Array) -> tuple[Array, Array]:
    """Positions of the one-to-one pairs with the largest sum, the most similar first."""
    from scipy.optimize import linear_sum_assignment

    one, two = linear_sum_assignment(similarities, maximize=True)
    order = np.argsort(-similarities[one, two], kind="stable")
    return one[order], two[order]


def matches(data: TopicData, other: TopicData) -> tuple[Array, Array]:
    """Positions among ``kept_topics`` of the pairs that reach MATCH by their words."""
    similarities = word_similarities(data, other)
    one, two = paired(np.where(similarities >= MATCH, similarities, 0))
    is_match = similarities[one, two] >= MATCH
    return one[is_match], two[is_match]


def comparison_table(data: TopicData, other: TopicData) -> pd.DataFrame:
    """Each topic's most similar one in the other model, and whether the two are a matched pair."""
    by_words, by_documents = word_similarities(data, other), document_similarities(data, other)
    own, nearest = np.arange(len(by_words)), by_words.argmax(axis=1)
    one, two = matches(data, other)
    is_tied = by_words[one, two] >= by_words[one, nearest[one]] - 1e-12
    nearest[one[is_tied]] = two[is_tied]
    rows, others = kept_topics(data), kept_topics(other)[nearest]
    table = {
        "topic": data.topic_ids[rows],
        "name": np.array(topic_names(data), dtype=object)[rows],
        "other_topic": other.topic_ids[others],
        "other_name": np.array(topic_names(other), dtype=object)[others],
        "similarity": by_words[own, nearest],
        "document_similarity": np.nan if by_documents is None else by_documents[own, nearest],
        "matched": np.isin(own, one[is_tied]),
    }
    return pd.DataFrame(table)


@for_pair
def flows(data: TopicData, other: TopicData) -> Array:
    """For ``kept_topics``, the share of documents whose topic is each pair.

    Without common documents, each topic's share goes to those that resemble it.
    """
    if (common := common_documents(data, other)) is None:
        weights = word_similarities(data, other) ** 3
        sizes = shares.topic_prior(data, None)[kept_topics(data)]
        return ratio(weights, weights.sum(axis=1, keepdims=True)) * sizes[:, None]
    one, two = (
        shares.document_topics(m)[rows] for m, rows in zip((data, other), common, strict=True)
    )
    table = sparse.csr_array(membership(one, data.n_topics) @ membership(two, other.n_topics).T)
    return table.toarray()[np.ix_(kept_topics(data), kept_topics(other))] / len(one)
