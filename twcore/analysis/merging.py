"""The form of a model in which each of the user's merges is one topic.

Every table, figure and page starts from it, so no other analysis has to know of merges.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import best, chunks, normalised, positive
from twcore.annotations import merged_topics
from twcore.schema import UNASSIGNED, Array, Kind, Merging, TimeSlices, TopicData, invariant

Groups = tuple[tuple[int, ...], ...]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def with_merges(data: TopicData) -> TopicData:
    model, groups = data.original, merged_topics(data)
    if not groups:
        return model
    return _merged(model, groups).overlay(
        annotations=data.annotations, maps=data.maps, title=data.title
    )


def after_merges(
    function: Callable[Concatenate[TopicData, Arguments], Result],
) -> Callable[Concatenate[TopicData, Arguments], Result]:
    """For a public function, whose caller holds the model as it was fitted."""

    @functools.wraps(function)
    def on_merged(data: TopicData, *args: Arguments.args, **options: Arguments.kwargs) -> Result:
        return function(with_merges(data), *args, **options)

    return cast(Callable[Concatenate[TopicData, Arguments], Result], on_merged)


def mixing(data: TopicData, rows: Array) -> Array:
    """(G, K) weights that mix the topics with equal entries in ``rows`` by their sizes."""
    return _mixing(shares.topic_prior(data, None), rows)


def _mixing(sizes: Array, rows: Array) -> Array:
    belongs = np.arange(rows.max() + 1)[:, None] == rows
    weights = belongs * sizes
    return normalised(np.where(weights.any(axis=1, keepdims=True), weights, belongs))


@invariant
def _merged(model: TopicData, groups: Groups) -> TopicData:
    group_of = {topic: group for group in groups for topic in group}
    own = [group_of.get(topic, (topic,)) for topic in model.topic_ids.tolist()]
    members = tuple(dict.fromkeys(own))
    position = {group: row for row, group in enumerate(members)}
    rows = np.array([position[group] for group in own])
    merging = Merging(model, members, rows)
    phi = mixing(model, rows) @ shares.phi(model)
    return replace(
        model,
        merging=merging,
        topic_ids=np.array([group[0] for group in members]),
        topic_term=phi,
        term_kind=Kind.WEIGHTS,
        time_slices=_slices(model, rows),
        maps={},
        hierarchy=None,
        subtopics=None,
        topic_distances=None,
        **_descriptions(merging, phi),
        **_documents(merging),
    )


def _descriptions(merging: Merging, phi: Array) -> dict[str, Any]:
    """The library's labels and words hold for the topics that are as it made them."""
    model, parts = merging.model, dict[str, Any]()
    sources = [[model.row_of(topic) for topic in group] for group in merging.members]
    if (labels := model.labels) is not None:
        parts["labels"] = tuple("" if others else labels[row] for row, *others in sources)
    if (words := model.top_words) is not None:
        parts["top_words"] = tuple(
            _heaviest(model, weights, len(words[row])) if others else words[row]
            for weights, (row, *others) in zip(phi, sources, strict=True)
        )
    if (texts := model.sample_texts) is not None:
        parts["sample_texts"] = tuple(tuple(chain(*(texts[r] for r in rows))) for rows in sources)
    return parts


def _heaviest(model: TopicData, weights: Array, count: int) -> tuple[str, ...]:
    return tuple(model.vocab[c] for c in best(positive(weights), count))


def _documents(merging: Merging) -> dict[str, Any]:
    model, parts = merging.model, dict[str, Any](document_topic=None)
    if model.assignments is not None:
        ids = np.array([*(merging.members[row][0] for row in merging.rows), UNASSIGNED])
        parts["assignments"] = ids[shares.document_topics(model)]
    if model.n_documents and not model.clustering:
        theta = shares.theta(model)
        blocks = (shares.pooled(theta[p], merging.rows) for p in chunks(*theta.shape))
        parts["document_topic"] = np.vstack([block.astype(theta.dtype) for block in blocks])
        parts["document_kind"] = Kind.PROBABILITIES
    return parts


def _slices(model: TopicData, rows: Array) -> TimeSlices | None:
    if (slices := model.time_slices) is None:
        return None
    shape = slices.topic_term.shape[:2]
    sizes = np.broadcast_to(shares.topic_prior(model, None), shape)
    sizes = sizes if slices.importance is None else slices.importance
    periods = zip(sizes, slices.topic_term, strict=True)
    words = np.stack([_mixing(size, rows) @ normalised(weights) for size, weights in periods])
    importance = None if slices.importance is None else shares.pooled(sizes, rows)
    return replace(slices, topic_term=words, importance=importance)
