"""``TopicData``: a topic model with its corpus, as frozen plain data."""

from __future__ import annotations

import copy
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.errors import InvalidDataError, TopicloomError
from twcore.schema.checks import find_problems
from twcore.schema.edits import Annotations
from twcore.schema.memo import invariant
from twcore.schema.parts import (
    Array,
    ClassWeighting,
    Corpus,
    Hierarchy,
    Inference,
    Kind,
    LiveModel,
    Matrix,
    Subtopics,
    TimeSlices,
    Tokenizer,
    dense,
)


@dataclass(frozen=True, eq=False)
class Merging:
    """Ties the form of a model in which the user's merges are made to the model itself."""

    model: TopicData
    members: tuple[tuple[int, ...], ...]  # for each row, the ids of its topics, lowest first
    rows: Array  # for each row of ``model``, the row that it is part of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TopicData:
    """A model of K topics over V terms, and what is known of its D documents.

    Matrices hold the model's own numbers; ``twcore.analysis`` turns them into shares.
    """

    topic_ids: Array  # (K,) the model's own ids, in the order of the rows
    vocab: tuple[str, ...]  # (V,)
    topic_term: Matrix  # (K, V)
    term_kind: Kind
    term_ids: Array | None = None  # (V,) the library's rising ids, if they are not 0, 1, 2, …
    partial_terms: bool = False  # only each topic's top terms have weights
    outlier_id: int | None = None  # the topic that collects documents that fit none
    labels: tuple[str, ...] | None = None  # (K,) the library's own names
    top_words: tuple[tuple[str, ...], ...] | None = None  # (K,) the library's own ranking

    document_topic: Matrix | None = None  # (D, K)
    document_kind: Kind = Kind.PROBABILITIES
    inferred: bool = False  # those rows were computed from a corpus, not stored by the model
    assignments: Array | None = None  # (D,) topic ids, or UNASSIGNED
    assignment_strengths: Array | None = None  # (D,) how firmly each document is assigned
    clustering: bool = False  # a document counts wholly for its assigned topic
    counts: Matrix | None = None  # (D, V) raw term counts, never TF-IDF
    counted: bool = False  # those counts were made from a corpus, not stored by the model
    document_lengths: Array | None = None  # (D,) for when there are no counts
    embeddings: Array | None = None  # (D, any)
    corpus: Corpus | None = None
    sample_texts: tuple[tuple[str, ...], ...] | None = None  # (K,) texts that the model kept

    hierarchy: Hierarchy | None = None
    subtopics: Subtopics | None = None
    time_slices: TimeSlices | None = None
    class_weighting: ClassWeighting | None = None
    tokenizer: Tokenizer | None = None
    inference: Inference | None = None
    live: LiveModel | None = None

    title: str = "Model"
    method: str = ""  # such as "scikit-learn NMF"
    recipe: Mapping[str, Any] | None = None  # every setting, if Topicloom fitted the model
    credit: str = ""
    notes: tuple[str, ...] = ()  # how the model was read
    warnings: tuple[str, ...] = ()  # doubts about the corpus; shown on every page

    maps: Mapping[str, Array] = field(default_factory=dict)  # (n, 2) UMAP layouts by name
    topic_distances: Array | None = None  # kept with the maps, as many topics make it slow
    annotations: Annotations = field(default_factory=Annotations)
    merging: Merging | None = None  # set by ``analysis.merging`` alone, and never stored
    memo: dict[Any, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if problems := find_problems(self):
            raise InvalidDataError(problems)

    @classmethod
    def numbered(cls, *, topic_term: Matrix, **parts: Any) -> TopicData:
        """For a model whose topic ids are its row numbers, from 0."""
        return cls(topic_ids=np.arange(topic_term.shape[0]), topic_term=topic_term, **parts)

    @property
    def n_topics(self) -> int:
        return len(self.topic_ids)

    @property
    def n_documents(self) -> int:
        """The number of documents that have topics; 0 for a model on its own."""
        if self.document_topic is not None:
            return int(self.document_topic.shape[0])
        return 0 if self.assignments is None else len(self.assignments)

    @property
    def signed_terms(self) -> bool:
        return self.term_kind == Kind.SCORES

    @property
    def signed_documents(self) -> bool:
        """Whether documents have signed scores, none of which is a share."""
        return self.document_kind == Kind.SCORES and not self.clustering

    @property
    def texts(self) -> pd.Series | None:
        return None if self.corpus is None else self.corpus.texts

    @property
    def metadata(self) -> pd.DataFrame:
        return pd.DataFrame() if self.corpus is None else self.corpus.metadata

    @property
    def fingerprint(self) -> str:
        """Identifies the topics and their terms, whatever corpus they are paired with."""
        return _fingerprint(self.original)

    @property
    def original(self) -> TopicData:
        """The model with its own topics, whatever has been merged."""
        if self.merging is None:
            return self
        return self.merging.model.overlay(
            annotations=self.annotations, maps=self.maps, title=self.title
        )

    def members(self, row: int) -> tuple[int, ...]:
        """The ids of the model's topics that a row stands for."""
        return (int(self.topic_ids[row]),) if self.merging is None else self.merging.members[row]

    def row_of(self, topic: int) -> int:
        """The row of ``topic_term`` that holds the topic with this id."""
        if self.merging is not None:
            return int(self.merging.rows[self.merging.model.row_of(topic)])
        rows = np.flatnonzero(self.topic_ids == topic)
        if not rows.size:
            first, last = self.topic_ids.min(), self.topic_ids.max()
            raise TopicloomError(f"There is no topic {topic}; ids run from {first} to {last}.")
        return int(rows[0])

    def overlay(
        self,
        *,
        annotations: Annotations | None = None,
        maps: Mapping[str, Array] | None = None,
        title: str | None = None,
    ) -> TopicData:
        """The same model with other annotations, maps or title; no array is copied or rechecked."""
        other = copy.copy(self)
        for name, value in [("annotations", annotations), ("maps", maps), ("title", title)]:
            if value is not None:
                object.__setattr__(other, name, value)
        return other

    def __repr__(self) -> str:
        sizes = f"{self.n_topics} topics, {len(self.vocab):,} terms, {self.n_documents:,} documents"
        columns = ", ".join(["texts"] * (self.texts is not None) + list(self.metadata)[:8])
        about = "; ".join(filter(None, [self.method, sizes, columns and f"with {columns}"]))
        return f"<TopicData {self.title!r}: {about}>"


@invariant
def _fingerprint(data: TopicData) -> str:
    # Users' stored names are found by this value, so the recipe must never change.
    digest = hashlib.sha256(json.dumps([data.topic_ids.tolist(), data.vocab]).encode())
    is_sparse = sparse.issparse(data.topic_term)
    for row in range(data.n_topics):
        weights = dense(data.topic_term[[row]] if is_sparse else data.topic_term[row])
        digest.update(weights.astype("<f4").tobytes())
    return digest.hexdigest()[:32]
