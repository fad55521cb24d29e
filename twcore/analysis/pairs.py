"""Two topics together: their words, their documents, and how they vary across the corpus."""

from __future__ import annotations

import numpy as np

from twcore.analysis import shares, trees
from twcore.analysis.affinity import affinities
from twcore.analysis.arrays import best, chunks, pearson, positive, ratio, unit_rows
from twcore.analysis.documents import LEAST_SHARE, evidence
from twcore.analysis.hiding import kept_topics, unless_hidden
from twcore.analysis.topics import nearest_topics
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, derived, invariant

MOST_CORRELATED = 60


def counterpart(data: TopicData, row: int, wanted: int | None) -> int:
    """The row of the wanted topic or, if that is none or the same one, of the nearest."""
    if wanted is not None and data.row_of(wanted) != row:
        return data.row_of(wanted)
    others = [*nearest_topics(data, row, 1)["row"], *(r for r in kept_topics(data) if r != row)]
    if not others:
        raise MissingInputError("There is no second topic to compare this one with.")
    return int(others[0])


@derived
def contrast(data: TopicData, row: int, other: int, top: int) -> tuple[Array, Array, Array]:
    """Columns of the terms that are more the first topic's, both's, and more the second's.

    A term separates by its part in the Jensen-Shannon divergence, p·log(2p / (p + q)). It is
    shared by the smaller of its weights, if that is half of the larger or more and of its sign.
    """
    weights = shares.phi(data)[[row, other]]
    p, q = np.abs(weights)
    is_shared = (np.minimum(p, q) >= np.maximum(p, q) / 2) & (weights.prod(axis=0) > 0)

    def leading(scores: Array, count: int) -> Array:
        return best(unless_hidden(data, positive(scores)), count)

    def own(weights: Array) -> Array:
        return leading(weights * np.log(ratio(2 * weights, p + q).clip(1)) * ~is_shared, top)

    return own(p), leading(np.minimum(p, q) * is_shared, (top + 1) // 2), own(q)


@invariant
def shared_documents(data: TopicData, row: int, other: int, where: Filter | None) -> Array:
    """Ranked by the smaller of the two shares, with length evened out as for one topic."""
    counted = shares.included(data, where)
    if data.clustering:
        counted = counted & np.isin(shares.document_topics(data), [row, other])
    documents = np.flatnonzero(counted)
    if data.signed_documents:
        parts = (
            shares.theta(data)[documents[p]] for p in chunks(len(documents) + 1, data.n_topics)
        )
        values = np.vstack([unit_rows(part)[:, [row, other]] ** 2 for part in parts])
    else:
        values = affinities(data, documents, np.array([row, other]))
    weaker = values.min(axis=1)
    is_shared = weaker > 0 if data.clustering else weaker >= LEAST_SHARE
    scores = np.where(is_shared, weaker * evidence(data)[documents], -np.inf)
    return documents[best(scores, len(scores))]


def _correlations(data: TopicData, where: Filter | None, rows: Array) -> Array:
    """Pearson's r between these columns of Θ; 0 for a topic that does not vary."""
    if data.clustering:
        raise MissingInputError(
            "A clustering model gives each document one topic, so topics never occur together "
            "and their correlation would only reflect their sizes."
        )
    documents = np.flatnonzero(shares.included(data, where))
    parts = chunks(len(documents), data.n_topics)
    return pearson((shares.theta(data)[documents[part]][:, rows] for part in parts), len(rows))


@derived
def correlated(data: TopicData, where: Filter | None) -> tuple[Array, Array]:
    """The rows of the largest MOST_CORRELATED topics, with those that go together side by side,
    and the square of their correlations."""
    rows = kept_topics(data)
    if len(rows) < 2:
        raise MissingInputError("Correlations need two topics or more.")
    rows = np.sort(rows[best(shares.topic_prior(data, where)[rows], MOST_CORRELATED)])
    values = _correlations(data, where, rows)
    order = np.searchsorted(rows, trees.clustered(rows, 1 - values, "average").leaves)
    return rows[order], values[np.ix_(order, order)]
