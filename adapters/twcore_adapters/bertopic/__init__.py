"""BERTopic, live, pickled or as a folder. Neither it nor PyTorch is imported to read one."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from twcore.errors import TopicloomError
from twcore.schema import (
    Array,
    Batch,
    ClassWeighting,
    Kind,
    LiveModel,
    Matrix,
    Tokenizer,
    TopicData,
)
from twcore.schema.checks import ROUNDING
from twcore.schema.parts import NOT_PLAIN
from twcore.storage.file_sets import FileSet
from twcore.storage.records import Record, attributes, is_a, matrix, text_lists
from twcore_adapters import trusted
from twcore_adapters.bertopic import folders
from twcore_adapters.sklearn import vectorizers

OUTLIERS = -1
_STALE = "The stored probabilities describe the topics before they were changed, and are not used."
_PARTIAL = "Save the model with save_ctfidf=True, or as a pickle, to see its whole vocabulary."


class BertopicAdapter:
    """BERTopic: pickles, and safetensors or PyTorch folders with or without c-TF-IDF."""

    def open(self, files: FileSet, trust: bool) -> Any:
        if not folders.is_folder(files):
            return None
        if trust:
            return trusted.load(
                "bertopic", files, lambda library, path: library.BERTopic.load(path)
            )
        return folders.as_record(files)

    def recognises(self, model: Any) -> bool:
        return is_a(model, "bertopic", "BERTopic")

    def read(self, model: Any) -> TopicData:
        stored = attributes(model)
        if not stored.get("topic_representations_") or stored.get("topics_") is None:
            raise TopicloomError("This BERTopic model has not been fitted.")
        words = {int(topic): pairs for topic, pairs in stored["topic_representations_"].items()}
        words = dict(sorted(words.items()))
        ids, assignments = np.array(list(words)), np.array(stored["topics_"], dtype=np.int64)
        terms, documents = _terms(stored, words), _memberships(stored, ids, assignments)
        notes = (*terms.pop("notes"), *documents.pop("notes", ()))
        count, kept = terms.pop("count"), stored.get("representative_docs_") or {}
        return TopicData(
            topic_ids=ids,
            outlier_id=OUTLIERS if OUTLIERS in words else None,
            labels=_labels(stored, words),
            top_words=text_lists([word for word, _ in pairs] for pairs in words.values()),
            assignments=assignments,
            clustering=True,
            embeddings=_embeddings(stored, len(assignments)),
            sample_texts=text_lists(kept.get(topic, ()) for topic in words) if kept else None,
            live=_live(model, ids, count, terms.get("partial_terms", False)),
            method="BERTopic",
            notes=notes,
            **terms,
            **documents,
        )


def _terms(stored: dict[str, Any], words: dict[int, Any]) -> dict[str, Any]:
    """The c-TF-IDF matrix or, where the model lacks it, the weights of its displayed words."""
    vectorizer, weights = stored.get("vectorizer_model"), stored.get("c_tf_idf_")
    weights = None if weights is None else sparse.csr_array(matrix(weights, "c-TF-IDF"), copy=True)
    if (
        weights is None
        or weights.shape[0] != len(words)
        or not vectorizers.is_vectorizer(vectorizer)
    ):
        vocab, weights = _displayed_weights(words)
        longest = max((term.count(" ") + 1 for term in vocab), default=1)
        tokenizer = Tokenizer(ngram_range=(1, min(longest, 4)), exact=False)
        parts: dict[str, Any] = {"partial_terms": True, "notes": [_PARTIAL], "count": None}
    else:
        text = vectorizers.read_vectorizer(vectorizer)
        vocab, tokenizer = text.vocab, text.tokenizer
        parts = {"notes": [], "count": text.count}
        parts["class_weighting"] = _weighting(attributes(stored.get("ctfidf_model")), len(vocab))
    if (weights.data < 0).any():
        parts["notes"].append("Weights below 0, which BM25 gives the commonest words, count as 0.")
        weights.data = weights.data.clip(0)
    # For English, BERTopic deletes punctuation and accents before it counts.
    tokenizer = replace(tokenizer, ascii_only=stored.get("language") == "english")
    if tokenizer.ascii_only and (count := parts["count"]):
        parts["count"] = lambda texts: count([_cleaned(text) for text in texts])
    return parts | {
        "vocab": vocab,
        "topic_term": weights,
        "term_kind": Kind.WEIGHTS,
        "tokenizer": tokenizer,
    }


def _weighting(stored: dict[str, Any], terms: int) -> ClassWeighting | None:
    if (idf := stored.get("_idf_diag")) is None:
        return None
    idf = matrix(idf, "c-TF-IDF")
    idf = np.nan_to_num(idf.diagonal() if idf.ndim == 2 else idf, posinf=0).clip(0)
    rooted = bool(stored.get("reduce_frequent_words"))
    return ClassWeighting(idf, rooted) if idf.shape == (terms,) else None


def _cleaned(text: str) -> str:
    return NOT_PLAIN.sub("", re.sub("[\n\t]", " ", text))


def _displayed_weights(words: dict[int, Any]) -> tuple[tuple[str, ...], Matrix]:
    vocab = sorted({str(word) for pairs in words.values() for word, _ in pairs if word})
    columns, weights = (
        {word: c for c, word in enumerate(vocab)},
        sparse.dok_array((len(words), len(vocab))),
    )
    for row, pairs in enumerate(words.values()):
        for word, weight in pairs:
            if word:  # short lists are padded with ""
                weights[row, columns[str(word)]] = float(weight)
    return tuple(vocab), weights.tocsr()


def _labels(stored: dict[str, Any], words: dict[int, Any]) -> tuple[str, ...]:
    custom = stored.get("custom_labels_")
    if custom is not None and len(custom) == len(words):
        return tuple(map(str, custom))
    labels = {t: "_".join([str(t), *(str(w) for w, _ in pairs[:4])]) for t, pairs in words.items()}
    if names := stored.get("zeroshot_topic_list"):
        numbers = stored.get("_topic_id_to_zeroshot_topic_idx") or {}
        labels |= {topic: names[number] for topic, number in numbers.items()}
    labels |= stored.get(folders.LABELS, {})
    return tuple(str(labels[topic]) for topic in words)


def _memberships(stored: dict[str, Any], ids: Array, assignments: Array) -> dict[str, Any]:
    if stored.get("probabilities_") is None:
        return {}
    values, is_real = (
        matrix(stored["probabilities_"], "probabilities").astype(float),
        ids != OUTLIERS,
    )
    if values.shape == assignments.shape:
        return {"assignment_strengths": np.nan_to_num(values)}
    if values.shape not in [(len(assignments), len(ids)), (len(assignments), is_real.sum())]:
        return {"notes": [_STALE]}
    # Only a zero-shot model, whose numbers are cosines, has a column for the outliers.
    rows = np.pad(values, ((0, 0), (len(ids) - values.shape[1], 0)))
    assigned = assignments != OUTLIERS
    if (
        assigned.any()
        and np.mean(ids[rows.argmax(axis=1)][assigned] == assignments[assigned]) < 0.4
    ):
        return {"notes": [_STALE]}
    is_similarity = (rows < 0).any() or (rows.sum(axis=1) > 1 + ROUNDING).any()
    is_similarity |= bool(stored.get("zeroshot_topic_list"))
    return {
        "document_topic": rows,
        "document_kind": Kind.SCORES if is_similarity else Kind.PROBABILITIES,
    }


def _embeddings(stored: dict[str, Any], documents: int) -> Array | None:
    """UMAP keeps the vectors that it was given."""
    vectors = attributes(stored.get("umap_model")).get("_raw_data")
    return vectors.copy() if isinstance(vectors, np.ndarray) and len(vectors) == documents else None


def _live(model: Any, ids: Array, count: Any, is_partial: bool) -> LiveModel:
    if isinstance(model, Record):
        return LiveModel(count)

    def infer(batch: Batch) -> Array:
        rows = np.zeros((len(batch.texts or ()), len(ids)))
        rows[:, ids != OUTLIERS] = model.approximate_distribution(list(batch.texts or ()))[0]
        return rows

    def assign(text: str) -> int:
        return int(model.transform([text])[0][0])

    has_encoder = model.embedding_model is not None
    return LiveModel(
        count, None if is_partial else infer, Kind.WEIGHTS, assign if has_encoder else None
    )
