"""What a Turftopic model and a ``TopicData`` have in common."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from scipy import sparse

from twcore.errors import TopicloomError
from twcore.schema import (
    UNASSIGNED,
    Array,
    Batch,
    Kind,
    LiveModel,
    Matrix,
    Subtopics,
    TimeSlices,
    dense,
)
from twcore.schema.kinds import guess_kinds
from twcore.storage.records import Record, attributes, is_a, matrix
from twcore_adapters.sklearn import vectorizers

CLUSTERING = ("ClusteringTopicModel", "Top2Vec", "CTop2Vec", "BERTopic")
OUTLIERS = -1
_SUBTOPIC_WORDS, _MOST_SUBTOPICS = 20, 20_000


def is_clustering(model: Any) -> bool:
    return is_a(model, "turftopic", *CLUSTERING)


def topic_nodes(hierarchy: Any) -> list[dict[str, Any]]:
    """The top level of the tree, which holds the model's topics in their order."""
    return [attributes(child) for child in attributes(hierarchy).get("children") or ()]


def node_ids(nodes: list[dict[str, Any]]) -> Array:
    return np.array([node["path"][-1] for node in nodes], dtype=np.int64)


def clusters(nodes: list[dict[str, Any]]) -> dict[str, Any]:
    membership = np.stack([matrix(node["document_topic_vector"], "clusters") for node in nodes])
    assigned = np.where(
        membership.any(axis=0), node_ids(nodes)[membership.argmax(axis=0)], UNASSIGNED
    )
    return {"assignments": assigned, "clustering": True}


def subtopics(hierarchy: Any, ids: Array, vocab: tuple[str, ...]) -> Subtopics | None:
    """What lies below the topics: those that were divided, or the clusters that were joined."""
    nodes = topic_nodes(hierarchy)
    if len(nodes) != len(ids):
        return None
    names, parents, fractions, words = list(map(str, ids)), [], [], []
    for parent, node in enumerate(nodes):  # which grows, so that children are visited in turn
        children = [attributes(child) for child in node.get("children") or ()]
        if len(nodes) + len(children) > _MOST_SUBTOPICS:  # or a file whose tree has a loop
            return None
        sizes = [np.abs(matrix(c["document_topic_vector"], "subtopics")).sum() for c in children]
        for child, size in zip(children, sizes, strict=True):
            weights = matrix(child["word_importance"], "subtopics")
            top = np.argsort(-weights, kind="stable")[:_SUBTOPIC_WORDS]
            names.append(f"{names[parent]}.{child['path'][-1]}")
            parents.append(parent)
            fractions.append(size / (sum(sizes) or 1))
            words.append(tuple(vocab[column] for column in top if weights[column] > 0))
        nodes += children
    if not parents:
        return None
    return Subtopics(tuple(names[len(ids) :]), np.array(parents), np.array(fractions), tuple(words))


def identity(ids: Array, names: Any, components: Matrix, vocab: tuple[str, ...]) -> dict[str, Any]:
    """Ids, with the user's names or else the ones that Turftopic makes up."""
    if names is None or len(names) != len(ids):
        top = np.argsort(-dense(components), axis=1, kind="stable")[:, :4]
        names = [
            "_".join([str(t), *(vocab[c] for c in row)]) for t, row in zip(ids, top, strict=True)
        ]
    outlier = OUTLIERS if OUTLIERS in ids else None
    return {"topic_ids": ids, "outlier_id": outlier, "labels": tuple(map(str, names))}


def kinds(model: Any, components: Matrix, rows: Matrix | None) -> dict[str, Any]:
    term_kind, document_kind, _ = guess_kinds(components, rows)
    if is_a(model, "turftopic", "KeyNMF"):
        document_kind = Kind.FACTORS
    elif is_a(model, "turftopic", "SemanticSignalSeparation"):
        document_kind = Kind.SCORES
    elif is_a(model, "turftopic") and document_kind == Kind.FACTORS:
        document_kind = Kind.WEIGHTS
    return {"term_kind": term_kind, "document_kind": document_kind}


def raw_counts(stored: Any, documents: int, terms: int) -> Matrix | None:
    """The stored matrix if it holds counts. KeyNMF's holds similarities, and others' TF-IDF."""
    if stored is None:
        return None
    counts = sparse.csr_array(matrix(stored, "document-term matrix"))
    is_counts = counts.shape == (documents, terms) and not (counts.data % 1).any()
    return counts.astype(np.int32) if is_counts else None


def vectors(stored: Any, documents: int) -> Array | None:
    is_usable = isinstance(stored, np.ndarray) and stored.ndim == 2 and len(stored) == documents
    return stored.copy() if is_usable else None


def time_slices(components: Any, importance: Any, edges: Any) -> TimeSlices | None:
    if components is None:
        return None
    return TimeSlices(
        matrix(components, "periods").copy(),
        None if importance is None else matrix(importance, "periods").copy(),
        None
        if edges is None
        else np.array([_wall_clock(edge) for edge in edges], "datetime64[us]"),
    )


def _wall_clock(moment: Any) -> Any:
    return moment.replace(tzinfo=None) if hasattr(moment, "tzinfo") else "NaT"


def text_side(model: Any, vectorizer: Any, vocab: tuple[str, ...]) -> dict[str, Any]:
    """How to count a text's terms and, for a live model, how to find its topics."""
    text = None if vectorizer is None else vectorizers.read_vectorizer(vectorizer, (), vocab)
    can_infer = is_a(model, "turftopic") and not isinstance(model, Record)
    if can_infer and is_clustering(model):  # any other one ignores the texts that it is given
        has_idf = attributes(model).get("_idf_diag") is not None
        can_infer = has_idf or model.feature_importance == "centroid"
    live = LiveModel(
        text.count if text else None,
        (lambda batch: _transform(model, vocab, batch)) if can_infer else None,
        Kind.WEIGHTS if is_clustering(model) else None,
    )
    return {"tokenizer": text.tokenizer if text else None, "live": live}


def _transform(model: Any, vocab: tuple[str, ...], batch: Batch) -> Array:
    if batch.texts is None:
        raise TopicloomError("A Turftopic model needs the texts themselves, not only their counts.")
    texts, embeddings = list(batch.texts), batch.embeddings
    if not is_a(model, "turftopic", "AutoEncodingTopicModel"):
        rows = dense(model.transform(texts, embeddings=embeddings))
        return rows.clip(0) if is_clustering(model) else rows
    # Its transform would refit the vectorizer, and leave dropout on.
    model, was_training = copy.copy(model), model.model.training
    model.vectorizer = copy.copy(model.vectorizer).set_params(vocabulary=vocab)
    model.model.eval()
    try:
        return dense(model.transform(texts, embeddings=embeddings))
    finally:
        model.model.train(was_training)
