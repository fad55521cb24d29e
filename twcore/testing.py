"""The conformance suite for adapters. Ours pass it too."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from twcore import figures, tables
from twcore.adapter import Adapter, Infers, OpensFiles
from twcore.analysis import reading, tokens
from twcore.api.joining import Documents, join
from twcore.schema import TopicData, dense
from twcore.storage import bundle, file_sets, pickles

_STRANGERS: list[Any] = [None, 3, "text", [], {}, {"a": [1]}, np.ones((2, 2)), object()]


def check_adapter(
    adapter: Adapter, model: Any, texts: Sequence[str] | None = None, *, pickled: bool = True
) -> TopicData:
    """Raise ``AssertionError``, naming every fault, unless the adapter reads this model properly.

    model: a fitted model, or what the adapter's ``open`` returns.
    texts: its documents. With them, everything about documents is checked too.
    pickled: false for a library whose models are not saved as pickles.

    Returns the data, to compare with the library's own answers.
    """
    if not isinstance(adapter, Adapter):
        raise AssertionError("An adapter needs the methods recognises() and read().")
    if not adapter.recognises(model):
        raise AssertionError("It does not recognise the model.")
    before = _snapshot(model) if pickled else None
    data = adapter.read(model)
    if not isinstance(data, TopicData):
        raise AssertionError(f"read() must return a TopicData, not a {type(data).__name__}.")
    faults = list(_strangers(adapter))
    if pickled and _snapshot(model) != before:
        faults.append("Reading changed the model.")
    faults += _differences(data, adapter.read(model), "Reading twice")
    faults += _from_a_pickle(adapter, model, data) if pickled else []
    faults += _inference(adapter, data, texts)
    if not faults:
        data = data if texts is None else join(data, Documents(list(texts)))
        faults += _viewing(data)
    if faults:
        raise AssertionError("".join(f"\n- {fault}" for fault in faults))
    return data


def _snapshot(model: Any) -> str:
    import joblib

    return str(joblib.hash(model))


def _strangers(adapter: Adapter) -> Iterator[str]:
    for stranger in _STRANGERS:
        try:
            if adapter.recognises(stranger):
                yield f"It claims {stranger!r}, which is no model."
        except Exception as error:
            yield f"recognises({stranger!r}) raised {error!r}."
    files = file_sets.from_contents({"a.bin": b"\0\1", "b.txt": b"words"})
    if isinstance(adapter, OpensFiles) and adapter.open(files, False) is not None:
        yield "open() claims files that are no model."


def _differences(data: TopicData, other: TopicData, cause: str) -> list[str]:
    differing = ["topics"] * (data.fingerprint != other.fingerprint)
    for name in ("document_topic", "assignments"):
        ours, theirs = (
            dense(getattr(d, name) if getattr(d, name) is not None else []) for d in (data, other)
        )
        differing += [name] * (not np.array_equal(ours, theirs, equal_nan=True))
    differing += [n for n in ("labels", "top_words") if getattr(data, n) != getattr(other, n)]
    return [f"{cause} gives other {' and '.join(differing)}."] if differing else []


def _from_a_pickle(adapter: Adapter, model: Any, data: TopicData) -> list[str]:
    record = pickles.loads(pickle.dumps(model))
    advice = "Use twcore.storage.records, which serves records and live objects alike."
    try:
        if not adapter.recognises(record):
            return [f"It does not recognise the model in a pickle. {advice}"]
        return _differences(data, adapter.read(record), "The pickled model")
    except Exception as error:
        return [f"Reading the pickled model raised {error!r}. {advice}"]


def _inference(adapter: Adapter, data: TopicData, texts: Sequence[str] | None) -> list[str]:
    if data.inference is None or texts is None:
        return []
    if not isinstance(adapter, Infers):
        return ["The data have an Inference, but the adapter has no infer()."]
    counts = tokens.count_texts(data, ["", *texts[:20]])
    first, second = (adapter.infer(data, counts) for _ in range(2))
    if first.shape != (counts.shape[0], data.n_topics) or not np.isfinite(first).all():
        return [
            "infer() must give a finite number for each document, also an empty one, and topic."
        ]
    return [] if np.array_equal(first, second) else ["infer() gives other numbers each time."]


def _viewing(data: TopicData) -> list[str]:
    file = io.BytesIO()
    bundle.write(data, file)
    stored = bundle.read_content(file.getvalue(), "bundle", pickles.MAX_UNPACKED_BYTES)
    figures.topic_map(stored)
    numbers = [tables.terms(stored)["weight"]]
    if data.n_documents:
        numbers += [tables.topics(stored)["share"], reading.document_passage(stored, 0).shares]
    faults = ["Its tables are not finite."] * (not all(np.isfinite(n).all() for n in numbers))
    return faults + _differences(data, stored, "A bundle")
