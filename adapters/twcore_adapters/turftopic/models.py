"""A fitted Turftopic model, from its stored attributes alone.

``prepare_topic_data`` is never called, because it can refit the model.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Array, Matrix, TopicData, dense
from twcore.storage.records import attributes, class_name, matrix, text_lists
from twcore_adapters.sklearn import vectorizers
from twcore_adapters.turftopic import parts


def read(model: Any) -> TopicData:
    stored = attributes(model)
    nodes = parts.topic_nodes(stored.get("hierarchy")) if parts.is_clustering(model) else []
    if not nodes and stored.get("components_") is None:
        raise TopicloomError(f"Found Turftopic's {class_name(model)}, which has no fitted topics.")
    vocab, documents = _vocabulary(stored), parts.clusters(nodes) if nodes else {}
    if nodes:
        components = np.stack([matrix(node["word_importance"], "topics") for node in nodes])
        ids = parts.node_ids(nodes)
    else:
        components = matrix(stored["components_"], "components_").copy()
        ids = np.array(stored.get("classes_", np.arange(len(components))))
        ids = ids if len(ids) == len(components) else np.arange(len(components))
    rows = stored.get("document_topic_matrix", stored.get("doc_topic_matrix"))
    rows = None if rows is None else matrix(rows, "document-topic matrix").copy()
    size = len(documents["assignments"]) if nodes else 0 if rows is None else len(rows)
    counts = parts.raw_counts(stored.get("doc_term_matrix"), size, len(vocab))
    if nodes:
        rows = _similarities(stored, counts, components)
    return TopicData(
        vocab=vocab,
        topic_term=components,
        document_topic=rows,
        counts=counts,
        embeddings=parts.vectors(stored.get("embeddings"), size),
        sample_texts=_sample_texts(stored.get("top_documents"), len(ids)),
        subtopics=parts.subtopics(stored.get("hierarchy"), ids, vocab),
        time_slices=parts.time_slices(
            *map(stored.get, ("temporal_components_", "temporal_importance_", "time_bin_edges"))
        ),
        method=f"Turftopic {class_name(model)}",
        **documents,
        **parts.identity(ids, stored.get("topic_names_"), components, vocab),
        **parts.kinds(model, components, rows),
        **parts.text_side(model, stored.get("vectorizer"), vocab),
    )


def _vocabulary(stored: dict[str, Any]) -> tuple[str, ...]:
    """KeyNMF's terms are not its vectorizer's, and a phrase vectorizer keeps a list of its own."""
    vectorizer = attributes(stored.get("vectorizer"))
    for terms in (
        attributes(stored.get("model")).get("index_to_key"),
        vectorizer.get("feature_names_out_"),
    ):
        if terms is not None:
            return tuple(map(str, terms))
    return vectorizers.vocabulary(vectorizer["vocabulary_"])


def _similarities(stored: dict[str, Any], counts: Matrix | None, components: Array) -> Array | None:
    """What a c-TF-IDF clustering model's ``transform`` gives: each text's cosine to each topic."""
    if counts is None or stored.get("_idf_diag") is None:
        return None
    weighted = counts @ matrix(stored["_idf_diag"], "idf")
    norms = np.outer(np.sqrt((weighted * weighted).sum(axis=1)), np.linalg.norm(components, axis=1))
    return dense(weighted @ components.T) / np.where(norms > 0, norms, 1)


def _sample_texts(kept: Any, topics: int) -> tuple[tuple[str, ...], ...] | None:
    return text_lists(kept) if kept is not None and len(kept) == topics else None
