"""Groups of documents: their topics, and the words that set them apart."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best, membership, ratio
from twcore.analysis.hiding import unless_hidden
from twcore.analysis.selection import grouping
from twcore.analysis.terms import overall_weights, vocabulary
from twcore.analysis.words import counts_in, term_counts
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, invariant


@dataclass(frozen=True, eq=False)
class GroupTopics:
    """Rows follow ``grouping(data, column).labels``; a group that is filtered out has size 0."""

    sizes: Array  # (G,) documents that have a topic
    sums: Array  # (G, K) Σ Θ
    means: Array  # (G, K)
    documents: Array  # (G, K) documents that have each topic as theirs

    @property
    def present(self) -> Array:
        return np.flatnonzero(self.sizes)


@invariant
def group_topics(data: TopicData, column: str, where: Filter | None) -> GroupTopics:
    rows = np.flatnonzero(shares.included(data, where))
    groups = grouping(data, column)
    codes, shape = groups.codes[rows], (len(groups.labels), data.n_topics)
    members = membership(np.where(shares.included(data, where), groups.codes, -1), shape[0])
    sums, sizes = shares.summed(data, members), np.bincount(codes, minlength=shape[0])
    cells = codes * data.n_topics + shares.document_topics(data)[rows]
    documents = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    return GroupTopics(sizes, sums, ratio(sums, sizes[:, None]), documents)


@invariant
def corpus_means(data: TopicData) -> Array:
    """(K,) the mean of Θ over all documents: what a group's means are compared with."""
    return shares.mean_shares(data, shares.included(data, None))


@invariant
def group_sizes(data: TopicData, column: str, where: Filter | None) -> dict[str, int]:
    """The groups that have documents with a topic, and how many."""
    found, labels = group_topics(data, column, where), grouping(data, column).labels
    return {labels[code]: int(found.sizes[code]) for code in found.present}


def focused_group(data: TopicData, column: str, wanted: str | None, where: Filter | None) -> str:
    """The wanted group if it has documents, else the largest."""
    if not (sizes := group_sizes(data, column, where)):
        raise MissingInputError(
            "No document in these groups has a topic. Choose others in the sidebar."
        )
    return wanted if wanted in sizes else max(sizes, key=sizes.__getitem__)


def distinctive_words(
    data: TopicData, documents: Array, top: int, others: Array | None = None, row: int | None = None
) -> pd.DataFrame:
    """``term, z, count``: what the documents of a (D,) mask use more than ``others``, or the rest.

    z is the log-odds ratio over its standard error, with both sides' counts as a Dirichlet prior
    (Monroe, Colaresi and Quinn, 2008). With ``row``, documents count by their part in that topic.
    """
    counted = shares.included(data, None)
    weights = counted if row is None else counted * shares.topic_weights(data, row)
    inside = counts_in(data, documents * weights)
    if row is None and (others is None or np.array_equal(others, counted & ~documents)):
        outside = term_counts(data, None) - inside
    else:
        outside = counts_in(data, (~documents if others is None else others) * weights)
    own, rest = 2 * inside + outside, inside + 2 * outside
    with np.errstate(divide="ignore", invalid="ignore"):
        log_odds = np.log(own / (own.sum() - own)) - np.log(rest / (rest.sum() - rest))
        z = log_odds / np.sqrt(1 / own + 1 / rest)
    scores = np.where(np.isfinite(z) & (z > 1e-9) & (inside > 0), z, -np.inf)
    if row is not None and not data.clustering and not data.signed_terms:
        # Or the words of whatever other topics share its documents would lead.
        scores[shares.phi(data)[row] < overall_weights(data, None) * (1 - 1e-9)] = -np.inf
    columns = best(unless_hidden(data, scores), top)
    table = {"term": vocabulary(data)[columns], "z": z[columns], "count": inside[columns]}
    return pd.DataFrame(table)
