"""The tree of the topics, and its branches as themes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from twcore.analysis import shares, trees
from twcore.analysis.arrays import best, normalised
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import DISTINCTIVE, name_of, short_names
from twcore.analysis.terms import relevance_scores, top_words, vocabulary
from twcore.analysis.topics import distances_between
from twcore.analysis.trees import Tree
from twcore.errors import TopicloomError
from twcore.schema import Array, Filter, TopicData, derived, invariant, topic_key

_WORDS = 10


def tree(data: TopicData) -> Tree:
    """Its items are the rows of ``kept_topics``."""
    return _tree(data, tuple(kept_topics(data).tolist()))


@invariant
def _tree(data: TopicData, kept: tuple[int, ...]) -> Tree:
    rows = np.array(kept)
    if data.hierarchy is not None:
        return trees.from_parents(data.hierarchy.parents, data.hierarchy.heights, rows)
    # Jensen-Shannon distances are Euclidean in some space, so Ward's method holds for them.
    return trees.clustered(rows, distances_between(data, rows), "ward")


def default_themes(topics: int) -> int:
    return min(topics, round(np.clip(np.sqrt(topics) + 1, 2, 8)))


def branch_of(data: TopicData, topics: Sequence[int]) -> list[int]:
    """The nodes from the root to the smallest branch with these topics."""
    return tree(data).path(np.array([data.row_of(topic) for topic in topics]))


def ends_of(data: TopicData, node: int) -> list[int]:
    """The ids of a branch's outermost topics, from which ``branch_of`` finds it again."""
    return list(dict.fromkeys(data.topic_ids[tree(data).items(node)[[0, -1]]].tolist()))


def branches(data: TopicData, nodes: Sequence[int], where: Filter | None) -> pd.DataFrame:
    """``node, key, name, share, words, rows`` for each node. One topic is described as itself."""
    whole, given, names = tree(data), data.annotations.current("names"), short_names(data)
    sizes = shares.topic_shares(data, where) if data.n_documents else np.full(data.n_topics, np.nan)
    records = []
    for node in nodes:
        rows = whole.items(node)
        key = topic_key(topic for row in rows.tolist() for topic in data.members(row))
        if len(rows) == 1:
            name, words = names[rows[0]], top_words(data, _WORDS)[rows[0]]
        else:
            terms = _branch_words(data, node)
            name, words = given.get(key, name_of(terms)), ", ".join(terms)
        records.append((node, key, name, sizes[rows].sum(), words, rows))
    return pd.DataFrame(records, columns=["node", "key", "name", "share", "words", "rows"])


@derived
def _known_words(_data: TopicData) -> dict[int, list[str]]:
    """Filled as branches are shown, since a large model has many that nobody looks at."""
    return {}


def _branch_words(data: TopicData, node: int) -> list[str]:
    known = _known_words(data)
    if node not in known:
        rows = tree(data).items(node)
        mix: Array = normalised(shares.topic_prior(data, None)[rows] + 1e-12)
        scores = relevance_scores(data, mix @ shares.term_mass(data)[rows], DISTINCTIVE)
        known[node] = vocabulary(data)[best(scores, _WORDS)].tolist()
    return known[node]


def themes(data: TopicData, count: int | None, root: int = 0) -> list[int]:
    """The nodes that a branch is cut into."""
    topics = len(tree(data).items(root))
    if count is not None and not 1 <= count <= topics:
        raise TopicloomError(f"The number of themes is from 1 to {topics}, not {count}.")
    return tree(data).cut(count or default_themes(topics), root)


def theme_table(data: TopicData, nodes: Sequence[int], where: Filter | None) -> pd.DataFrame:
    """``theme, name, share, topics, words``, in the order of the tree."""
    found = branches(data, nodes, where)
    table = found.assign(theme=np.arange(len(found)) + 1, topics=found["key"])
    return table[["theme", "name", "share", "topics", "words"]]


def subtopics(data: TopicData, row: int) -> pd.DataFrame:
    """The model's own divisions of a topic: ``name, words, depth``, and the ``start`` and ``size``
    of each as fractions of the topic."""
    parts, model = data.original.subtopics, data.original
    records = []
    if parts is not None and len(data.members(row)) == 1:
        # For each node reached: its depth, its size and where its next child starts.
        reached = {model.row_of(data.members(row)[0]): [0, 1.0, 0.0]}
        hidden = data.annotations.hidden.words
        for position, parent in enumerate(parts.parents.tolist()):
            if parent in reached:
                depth, whole, start = reached[parent]
                size = whole * parts.fractions[position]
                reached[parent][2] += size
                reached[model.n_topics + position] = [depth + 1, size, start]
                words = ", ".join(word for word in parts.words[position] if word not in hidden)
                records.append((parts.names[position], words, depth + 1, start, size))
    return pd.DataFrame(records, columns=["name", "words", "depth", "start", "size"])
