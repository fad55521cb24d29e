"""The rows and columns of the term-topic matrix, ordered so that related ones sit together."""

from __future__ import annotations

import numpy as np

from twcore.analysis import hierarchy, saliency, shares, words
from twcore.analysis.arrays import normalised
from twcore.analysis.paging import page_of
from twcore.schema import Array, Filter, TopicData, derived

TOPICS_PER_PAGE = 100


def default_terms(topics: int) -> int:
    return int(np.clip(2.5 * topics, 40, 150))


@derived
def seriated(data: TopicData, top: int, page: int, where: Filter | None) -> tuple[Array, ...]:
    """Topics' rows in the order of their tree; terms' columns; and each term's place among those
    topics. Terms follow their heaviest topic, and within it lean towards their other topics."""
    rows = page_of(hierarchy.tree(data).leaves, page, TOPICS_PER_PAGE)
    columns = saliency.salient_terms(data, len(data.vocab), where)
    if len(rows) < data.n_topics:  # the other topics' terms would be empty lines
        columns = columns[np.isin(words.word_topics(data)[columns], rows)]
    columns = columns[:top]
    mass = np.abs(shares.phi(data)[np.ix_(rows, columns)]).T
    homes = mass.argmax(axis=1)
    order = np.lexsort(((normalised(mass**2) @ np.arange(len(rows))).round(2), homes))
    return rows, columns[order], homes[order]
