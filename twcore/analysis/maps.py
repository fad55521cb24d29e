"""Two-dimensional maps: what goes into each, and the linear layout that needs no wait."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import best, unit_rows
from twcore.analysis.documents import document_vectors
from twcore.analysis.groups import group_topics
from twcore.analysis.merging import mixing
from twcore.analysis.topics import distances
from twcore.analysis.words import frequencies, word_vectors
from twcore.schema import Array, TopicData, invariant

TOPICS, WORDS, DOCUMENTS, _GROUPS = "topics", "words", "documents", "groups:"
MAX_WORDS = 30_000
FEWEST_FOR_UMAP = 10  # fewer distinct points have no neighbourhoods to preserve
# Columns with more groups than this are mapped only when someone looks at them.
_MOST_GROUPS_IN_ADVANCE = 5000
_RECIPE = b"umap-2"  # change with the settings in umap_layout, to retire cached maps


@dataclass(frozen=True, eq=False)
class MapInput:
    """The items that have a place on a map, out of ``size``."""

    size: int
    rows: Array
    vectors: Array  # unit rows, or a square matrix of distances
    is_distance: bool = False

    def spread(self, positions: Array) -> Array:
        """(size, 2) with NaN for the items that are left off the map."""
        layout = np.full((self.size, 2), np.nan, dtype=np.float32)
        layout[self.rows] = positions
        return layout


def group_map(column: str) -> str:
    return _GROUPS + column


@invariant
def map_input(data: TopicData, name: str) -> MapInput:
    if name == TOPICS:
        return MapInput(data.n_topics, shares.real_topics(data), distances(data), is_distance=True)
    if name == WORDS:
        vectors = word_vectors(data)
        rows = np.sort(best(np.where(vectors.any(axis=1), frequencies(data), -np.inf), MAX_WORDS))
    elif name == DOCUMENTS:
        vectors, rows = document_vectors(data), np.flatnonzero(shares.included(data, None))
    else:
        groups = group_topics(data, name.removeprefix(_GROUPS), None)
        vectors, rows = unit_rows(groups.means), groups.present
    kept = vectors if len(rows) == len(vectors) else vectors[rows]
    return MapInput(len(vectors), rows, kept.astype(np.float32, copy=False))


@invariant
def map_key(data: TopicData, name: str) -> str:
    """Identifies a UMAP layout by everything that it depends on."""
    source = map_input(data, name)
    digest = hashlib.sha256(_RECIPE + repr((source.size, source.vectors.shape)).encode())
    for part in (source.rows, source.vectors):
        digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()[:32]


def has_only_assignments(data: TopicData) -> bool:
    """Whether nothing tells two documents of one cluster apart."""
    return data.clustering and data.embeddings is None and data.counts is None


@invariant
def suits_umap(data: TopicData, name: str) -> bool:
    if data.merging is not None:
        return suits_umap(data.original, name)
    if name.startswith(_GROUPS) and name.removeprefix(_GROUPS) not in data.metadata:
        return False  # there is no end to the groupings that can be derived
    if name == DOCUMENTS and has_only_assignments(data):
        return False
    distinct: set[bytes] = set()
    for vector in map_input(data, name).vectors:
        distinct.add(vector.tobytes())
        if len(distinct) >= FEWEST_FOR_UMAP:
            return True
    return False


@invariant
def map_names(data: TopicData) -> tuple[str, ...]:
    """The maps that are worth making before anyone asks for them."""
    if not data.n_documents:
        return TOPICS, WORDS
    columns = [c for c in data.metadata if data.metadata[c].nunique() <= _MOST_GROUPS_IN_ADVANCE]
    return DOCUMENTS, WORDS, TOPICS, *map(group_map, columns)


def missing_maps(data: TopicData) -> list[str]:
    return [name for name in map_names(data) if name not in data.maps and suits_umap(data, name)]


def layout(data: TopicData, name: str) -> Array:
    """(n, 2) the UMAP layout if it has been made, else the linear one. Merging moves no point."""
    if name != TOPICS or data.merging is None:
        return data.maps[name] if name in data.maps else linear_layout(data.original, name)
    places = layout(data.original, name)
    centres = mixing(data.original, data.merging.rows) @ np.nan_to_num(places)
    return np.where((data.topic_ids == data.outlier_id)[:, None], np.nan, centres)


@invariant
def linear_layout(data: TopicData, name: str) -> Array:
    """Classical scaling. For vectors that is their first two principal components."""
    source = map_input(data, name)
    if len(source.rows) < 2:
        return source.spread(np.zeros((len(source.rows), 2)))
    if source.is_distance:
        squares = source.vectors**2
        gram = (squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()) / 2
        values, axes = np.linalg.eigh(gram)
        positions = axes[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    else:
        centred = source.vectors - source.vectors.mean(axis=0)
        positions = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    positions = np.pad(positions, ((0, 0), (0, 2 - positions.shape[1])))
    # An eigenvector's sign is arbitrary; fix it so that the map is the same on every machine.
    farthest = positions[np.abs(positions).argmax(axis=0), [0, 1]]
    return source.spread(positions * np.where(farthest < 0, -1, 1))
