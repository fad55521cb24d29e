"""Turftopic's and topicwizard's ``TopicData``: a model's matrices with its corpus."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from twcore.schema import Array, Matrix, TopicData, dense
from twcore.storage.corpus import read_corpus
from twcore.storage.records import Record, attributes, class_name, matrix
from twcore_adapters.sklearn import parts_of, vectorizers
from twcore_adapters.turftopic import parts

_UNUSABLE = (
    "The stored document-topic matrix is not used: it has the wrong shape, or gives all documents "
    "the same topics, as topicwizard's BERTopic and Gensim wrappers do."
)


def read(stored: Mapping[str, Any]) -> TopicData:
    model, vocab = _model_behind(stored.get("transform")), tuple(map(str, stored["vocab"]))
    components = matrix(stored["topic_term_matrix"], "topic_term_matrix").copy()
    names, topics = stored.get("topic_names", stored.get("topic_names_")), components.shape[0]
    rows = _rows(stored.get("document_topic_matrix"), topics)
    texts, nodes = stored.get("corpus"), parts.topic_nodes(stored.get("hierarchy"))
    size = 0 if rows is None else rows.shape[0]
    clusters = parts.clusters(nodes) if nodes and parts.is_clustering(model) else {}
    embeddings = parts.vectors(stored.get("document_representation"), size)
    if embeddings is not None and embeddings.shape[1] in (topics, len(vocab)):
        embeddings = None  # topicwizard puts the shares or the counts here
    ids = _ids(stored.get("classes"), nodes, names, topics)
    found = [
        attributes(model).get("vectorizer"),
        *filter(vectorizers.is_vectorizer, parts_of(model)),
    ]
    return TopicData(
        vocab=vocab,
        topic_term=components,
        document_topic=rows,
        counts=parts.raw_counts(stored.get("document_term_matrix"), size, len(vocab)),
        embeddings=embeddings,
        corpus=read_corpus(list(texts)) if isinstance(texts, list | tuple | np.ndarray) else None,
        subtopics=parts.subtopics(stored.get("hierarchy"), ids, vocab),
        time_slices=parts.time_slices(
            *map(stored.get, ("temporal_components", "temporal_importance", "time_bin_edges"))
        ),
        method="TopicData" + f" of {class_name(model)}" * (model is not None),
        notes=(_UNUSABLE,) * (rows is None),
        **(clusters if len(clusters.get("assignments", ())) == size else {}),
        **parts.identity(ids, names, components, vocab),
        **parts.kinds(model, components, rows),
        **parts.text_side(model, next((v for v in found if v is not None), None), vocab),
    )


def _model_behind(transform: Any) -> Any:
    """A bound method is pickled as getattr(its object, its name)."""
    if isinstance(transform, Record):
        return transform.args[0] if transform.args else None
    return getattr(transform, "__self__", None)


def _rows(stored: Any, topics: int) -> Matrix | None:
    if stored is None or (rows := dense(matrix(stored, "document_topic_matrix"))).ndim != 2:
        return None
    is_constant = (
        topics > 1 and len(rows) > 10 and np.ptp(rows, axis=0).max() < 1e-3 * np.abs(rows).max()
    )
    return None if rows.shape[1] != topics or is_constant else rows.copy()


def _ids(classes: Any, nodes: list[dict[str, Any]], names: Any, topics: int) -> Array:
    """Saving drops the ids, but the tree has them, and so do the default names."""
    if classes is not None and len(classes) == topics:
        return np.array(classes, dtype=np.int64)
    if len(nodes) == topics:
        return parts.node_ids(nodes)
    prefixes = [re.match(r"(-?\d+)_", str(name)) for name in (() if names is None else names)]
    numbers = [int(prefix[1]) for prefix in prefixes if prefix]
    return np.array(numbers) if len(set(numbers)) == topics else np.arange(topics)
