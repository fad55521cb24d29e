"""What must hold between the parts of a ``TopicData``."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from twcore.schema.parts import UNASSIGNED, BundleMap, Kind, Matrix, stored_values

# Probabilities that were rounded for a file may sum to a little more or less than 1.
ROUNDING = 0.02
PER_DOCUMENT = (
    "document_topic",
    "assignments",
    "assignment_strengths",
    "counts",
    "document_lengths",
    "embeddings",
)


def find_problems(data: Any) -> list[str]:
    """Every way in which a ``TopicData`` is inconsistent, each as a sentence."""
    if malformed := list(_malformed_arrays(data)):
        return malformed
    return [
        *_topics(data),
        *_terms(data),
        *_documents(data),
        *_assignments(data),
        *_structure(data),
    ]


def _malformed_arrays(data: Any) -> Iterator[str]:
    expected = {
        "topic_ids": (1, "iu"),
        "topic_term": (2, "iuf"),
        "document_topic": (2, "iuf"),
        "assignments": (1, "iu"),
        "assignment_strengths": (1, "iuf"),
        "counts": (2, "iuf"),
        "document_lengths": (1, "iuf"),
        "embeddings": (2, "iuf"),
    }
    for name, (dimensions, dtypes) in expected.items():
        array = getattr(data, name)
        if array is None and name not in ("topic_ids", "topic_term"):
            continue
        is_array = isinstance(array, np.ndarray | sparse.csr_array)
        if not is_array or array.ndim != dimensions or array.dtype.kind not in dtypes:
            numbers = "numbers" if "f" in dtypes else "whole numbers"
            yield f"{name} must be a {dimensions}-dimensional array of {numbers}."


def _numbers(name: str, matrix: Matrix, kind: Kind, nan_allowed: bool = False) -> Iterator[str]:
    values = stored_values(matrix)
    if _is_mapped(values):  # it was checked before it was saved, and reading it all takes seconds
        return
    if np.isinf(values).any() if nan_allowed else not np.isfinite(values).all():
        yield f"{name} holds values that are not finite."
    if kind != Kind.SCORES and (values < 0).any():
        yield f"{name} holds negative values, which {kind} cannot be."
    elif kind == Kind.PROBABILITIES and (matrix.sum(axis=1) > 1 + ROUNDING).any():
        yield f"{name} is said to hold probabilities, but some rows sum to more than 1."


def _is_mapped(values: Any) -> bool:
    while isinstance(values, np.ndarray):
        values = values.base
    return isinstance(getattr(values, "obj", values), BundleMap)


def _topics(data: Any) -> Iterator[str]:
    ids, rows = data.topic_ids, data.topic_term.shape[0]
    if len(ids) != rows:
        yield f"There are {len(ids)} topic ids for {rows} rows of topic_term."
    if len(set(ids.tolist())) != len(ids):
        yield "Some topic ids are repeated."
    if data.outlier_id is not None and data.outlier_id not in ids:
        yield f"The outlier id {data.outlier_id} is not one of the topic ids."
    if all(topic == data.outlier_id for topic in ids):
        yield "The model found no topics" + (": every document is an outlier." if len(ids) else ".")
    for name in ("labels", "top_words", "sample_texts"):
        if (part := getattr(data, name)) is not None and len(part) != len(ids):
            yield f"{name} has {len(part)} entries for {len(ids)} topics."


def _terms(data: Any) -> Iterator[str]:
    terms, columns = len(data.vocab), data.topic_term.shape[1]
    if terms != columns:
        yield f"The vocabulary has {terms:,} terms, but topic_term has {columns:,} columns."
    if not terms:
        yield "The vocabulary is empty."
    if not all(isinstance(term, str) for term in data.vocab):
        yield "Every term in the vocabulary must be text."
    elif len(set(data.vocab)) != terms:
        yield f"The vocabulary repeats terms, such as {Counter(data.vocab).most_common(1)[0][0]!r}."
    if data.term_kind == Kind.FACTORS:
        yield "Only document_topic can hold factors; topic_term then holds weights."
    yield from _numbers("topic_term", data.topic_term, data.term_kind)
    if data.counts is not None and data.counts.shape[1] != terms:
        yield f"counts has {data.counts.shape[1]:,} columns for {terms:,} terms."


def _documents(data: Any) -> Iterator[str]:
    parts = {name: getattr(data, name) for name in PER_DOCUMENT}
    rows = {name: part.shape[0] for name, part in parts.items() if part is not None}
    if (corpus := data.corpus) is not None:
        rows["the corpus"] = len(corpus)
        if corpus.texts is not None and len(corpus.texts) != len(corpus):
            rows["its texts"] = len(corpus.texts)
        if len(corpus.metadata.columns) and len(corpus.metadata) != len(corpus):
            rows["its metadata"] = len(corpus.metadata)
        if corpus.time_column is not None and corpus.time_column not in corpus.metadata:
            yield f"The time column {corpus.time_column!r} is not in the metadata."
    if len(set(rows.values())) > 1:
        sizes = ", ".join(f"{name} has {count:,}" for name, count in rows.items())
        yield f"The number of documents differs: {sizes}."
    if data.document_topic is not None:
        if (columns := data.document_topic.shape[1]) != len(data.topic_ids):
            yield f"document_topic has {columns} columns for {len(data.topic_ids)} topics."
        yield from _numbers("document_topic", data.document_topic, data.document_kind, True)
    for name in ("counts", "document_lengths"):
        if (part := getattr(data, name)) is not None:
            yield from _numbers(name, part, Kind.WEIGHTS)
    if data.embeddings is not None:
        yield from _numbers("embeddings", data.embeddings, Kind.SCORES)


def _assignments(data: Any) -> Iterator[str]:
    if data.assignments is None:
        if data.clustering:
            yield "A clustering model needs assignments."
        return
    if unknown := set(np.unique(data.assignments).tolist()) - {*data.topic_ids, UNASSIGNED}:
        yield f"Documents are assigned to topics that do not exist: {sorted(unknown)[:5]}."
    if not data.clustering and data.document_topic is None:
        yield "A model with assignments alone must be marked as clustering."


def _structure(data: Any) -> Iterator[str]:
    topics, terms = data.topic_term.shape
    if tree := data.hierarchy:
        nodes = len(tree.parents)
        above = (tree.parents == -1) | ((tree.parents > np.arange(nodes)) & (tree.parents < nodes))
        if nodes < topics or not above.all():
            yield "The hierarchy must list the topics first, and each node before its parent."
    if parts := data.subtopics:
        size = len(parts.names)
        is_whole = parts.parents.shape == parts.fractions.shape == (len(parts.words),) == (size,)
        if (
            not is_whole
            or ((parts.parents < 0) | (parts.parents >= topics + np.arange(size))).any()
        ):
            yield "Each subtopic needs a name, words, a fraction and an earlier node as its parent."
    if slices := data.time_slices:
        if slices.topic_term.shape[1:] != (topics, terms):
            yield f"Each time slice must have {topics} topics and {terms:,} terms."
        if slices.edges is not None and len(slices.edges) != len(slices.topic_term) + 1:
            yield "Time slices need one more edge than there are slices."
    if (weighting := data.class_weighting) and weighting.idf.shape != (terms,):
        yield "The class weighting must have a weight for each term."
    real_topics = topics - (data.outlier_id is not None)
    if data.topic_distances is not None and data.topic_distances.shape != (real_topics,) * 2:
        yield "topic_distances must have a row and a column for each topic."
    if data.tokenizer is not None:
        if not 1 <= min(data.tokenizer.ngram_range) <= max(data.tokenizer.ngram_range) <= 20:
            yield "Phrases must be from 1 to 20 tokens long."
        try:
            if re.compile(data.tokenizer.pattern).groups > 1:
                yield "The token pattern may capture one group at most."
        except re.error as error:
            yield f"The token pattern is not a regular expression ({error})."
    for name, layout in data.maps.items():
        rows = {"topics": topics, "words": terms, "documents": data.n_documents}
        if layout.shape != (rows.get(name, len(layout)), 2):
            yield f"The map {name!r} must have two numbers for each of its items."
