"""tomotopy's models, live or from a trusted file. Its file format cannot be read without it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from twcore.errors import TopicloomError
from twcore.schema import Array, Batch, Kind, LiveModel, Matrix, TimeSlices, TopicData
from twcore.storage import pickles
from twcore.storage.file_sets import FileSet
from twcore.storage.records import class_name, is_a, text_lists
from twcore_adapters import trusted

_HEADER = re.compile(rb"([A-Za-z]{3,4})\0+[a-z]{3}\0+TPTK")
_CLASSES = {"CTM": "CTModel", "PTM": "PTModel", "DTM": "DTModel", "hLDA": "HLDAModel"}
# Some classes share a tag, and differ in the names of the parameters that the file records.
_BY_PARAMETER = {
    "initial_k": "HDPModel",
    "degrees": "GDMRModel",
    "k1": "PAModel",
    "k_g": "MGLDAModel",
}
_LAYERED = ("HLDAModel", "PAModel", "HPAModel", "MGLDAModel")


class TomotopyAdapter:
    """tomotopy: LDA and its supervised, labelled, correlated and dynamic kin; live or --trust."""

    def open(self, files: FileSet, trust: bool) -> Any:
        likely = [name for name, start in files.beginnings.items() if _HEADER.match(start)]
        headers = {name: _HEADER.match(files[name]) for name in likely}
        file, header = next(((n, h) for n, h in headers.items() if h), ("", None))
        if header is None:
            return None
        if not trust or files.main is None:
            raise TopicloomError(
                f"{file} is a tomotopy model, and loading one can run code. If it is yours, run "
                "`topicloom prepare` on that file with --trust, and open the bundle that it writes."
            )
        name = _class_in(header[1].decode(), header.string)
        _require_flat(name)
        return trusted.load(
            "tomotopy", files, lambda library, path: getattr(library, name).load(path)
        )

    def recognises(self, model: Any) -> bool:
        return is_a(model, "tomotopy") and hasattr(model, "get_topic_word_dist")

    def read(self, model: Any) -> TopicData:
        name = class_name(model)
        _require_flat(name)
        if not model.global_step:
            raise TopicloomError("This tomotopy model has not been trained.")
        is_live = getattr(model, "is_live_topic", lambda _topic: True)  # HDP lets topics die
        ids = np.array([topic for topic in range(model.k) if is_live(topic)])
        vocab, documents = tuple(model.used_vocabs), list(model.docs)
        parts: dict[str, Any] = {}
        if documents:
            parts["document_topic"] = np.array([d.get_topic_dist() for d in documents])[:, ids]
            parts["counts"] = _counts(documents, len(vocab))
        if name == "DTModel":
            parts |= _periods(model, ids)
        else:
            parts["topic_term"] = np.array(
                [model.get_topic_word_dist(topic) for topic in ids.tolist()]
            )
            parts["top_words"] = text_lists(dict(model.get_topic_words(t)) for t in ids.tolist())
            parts["live"] = LiveModel(infer=_inference(model, vocab, ids))
        each = getattr(model, "topics_per_label", 1)
        labels = [label for label in getattr(model, "topic_label_dict", ()) for _ in range(each)]
        return TopicData(
            topic_ids=ids,
            vocab=vocab,
            term_kind=Kind.WEIGHTS,
            labels=(*labels, *[""] * (len(ids) - len(labels))),
            method=f"tomotopy {name}",
            notes=tuple(_coefficients(model)) if name == "SLDAModel" else (),
            **parts,
        )


def _require_flat(name: str) -> None:
    if name in _LAYERED:
        raise TopicloomError(
            f"tomotopy's {name} has several layers of topics. Pass the layer that you want to "
            "twcore.from_matrices."
        )


def _class_in(tag: str, content: bytes) -> str:
    """Loading with the wrong class ends the process, so the class must be known beforehand."""
    start = re.search(rb"\x80[\x02-\x05]", content)
    recorded = pickles.loads(content[start.start() :]) if start else {}
    by_parameter = [name for key, name in _BY_PARAMETER.items() if key in recorded]
    return by_parameter[0] if by_parameter else _CLASSES.get(tag, f"{tag}Model")


def _counts(documents: list[Any], terms: int) -> Matrix:
    words = [np.asarray(document.words, dtype=np.int64) for document in documents]
    rows, columns = np.repeat(np.arange(len(words)), list(map(len, words))), np.concatenate(words)
    used = (columns >= 0) & (columns < terms)  # the ids of removed words come after all others
    entries = (np.ones(used.sum(), dtype=np.int32), (rows[used], columns[used]))
    return sparse.csr_array(entries, shape=(len(words), terms))


def _periods(model: Any, ids: Array) -> dict[str, Any]:
    periods, topics = range(model.num_timepoints), ids.tolist()
    sizes = np.asarray(model.get_count_by_topics())
    slices = np.array([[_period_words(model, t, k, sizes[t, k]) for k in topics] for t in periods])
    weights = np.einsum("tk,tkv->kv", sizes + 1e-9, slices)
    places = np.array([document.timepoint for document in model.docs], dtype=np.int64)
    return {
        "topic_term": weights,
        "time_slices": TimeSlices(slices, sizes.astype(float), None, places),
    }


def _period_words(model: Any, period: int, topic: int, size: int) -> Array:
    """The library's distribution, without the rounding that differs from call to call.

    That rounding would change the model's fingerprint, and so lose its names. The distribution is
    the mean of a softmax of stored logits and of whole counts, which both give the same each time.
    """
    given = np.asarray(model.get_topic_word_dist(topic, timepoint=period), dtype=np.float64)
    logits = np.asarray(model.get_phi(period, topic), dtype=np.float64)
    smooth = np.exp(logits - logits.max())
    smooth /= smooth.sum()
    rebuilt = (smooth + np.round((2 * given - smooth) * size) / max(size, 1)) / 2
    return rebuilt if np.allclose(rebuilt, given, rtol=1e-5, atol=0) else given


def _inference(model: Any, vocab: tuple[str, ...], ids: Array) -> Callable[[Batch], Array]:
    def infer(batch: Batch) -> Array:
        counts, rows = batch.counts, np.zeros((batch.counts.shape[0], len(ids)))
        tokens = np.split(
            np.array(vocab)[counts.indices.repeat(counts.data)],
            np.ravel(counts.sum(axis=1)).cumsum(),
        )
        known = np.flatnonzero(np.diff(counts.indptr))
        if len(known):
            documents = [model.make_doc(tokens[row].tolist()) for row in known]
            rows[known] = np.array([shares[ids] for shares in model.infer(documents, workers=1)[0]])
        return rows

    return infer


def _coefficients(model: Any) -> list[str]:
    return [
        f"Regression coefficients of response {response}, by topic: "
        + ", ".join(f"{t}: {c:+.3g}" for t, c in enumerate(model.get_regression_coef(response)))
        for response in range(model.f)
    ]
