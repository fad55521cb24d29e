"""BERTopic's safetensors and PyTorch folders, as the record that its pickle would give."""

from __future__ import annotations

import json
from typing import Any

from twcore.errors import UnreadableFileError
from twcore.storage.array_files import read_safetensors, read_torch
from twcore.storage.file_sets import FileSet
from twcore.storage.records import Record, compressed_matrix

LABELS = "saved labels"  # a live model computes these, but a folder states them
_TOPICS, _CONFIG, _VOCABULARY = "topics.json", "config.json", "ctfidf_config.json"


def is_folder(files: FileSet) -> bool:
    if files.main == _TOPICS:
        raise UnreadableFileError(f"{_TOPICS} is one file of a BERTopic folder; give all of them.")
    return files.main is None and _TOPICS in files


def as_record(files: FileSet) -> Record:
    topics, config = _json(files, _TOPICS), _json(files, _CONFIG)
    try:
        state = {
            "topic_representations_": topics["topic_representations"],
            "topics_": topics["topics"],
            "custom_labels_": topics.get("custom_labels"),
            "language": config.get("language"),
            LABELS: {int(topic): label for topic, label in topics.get("topic_labels", {}).items()},
        }
        if any(name.startswith("ctfidf") for name in files):
            state |= _weights(files)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UnreadableFileError(
            f"{files.title} is not a whole BERTopic folder ({error!r})."
        ) from error
    return Record("bertopic.BERTopic", state=state)


def _json(files: FileSet, name: str) -> Any:
    if name not in files:
        raise UnreadableFileError(f"The BERTopic folder lacks its file {name}.")
    try:
        return json.loads(files[name])
    except (ValueError, RecursionError) as error:
        raise UnreadableFileError(f"{name} is damaged or cut short.") from error


def _weights(files: FileSet) -> dict[str, Any]:
    saved = _json(files, _VOCABULARY)
    vectorizer = saved["vectorizer_model"]
    if "ctfidf.safetensors" in files:
        arrays = read_safetensors(files["ctfidf.safetensors"], "ctfidf.safetensors")
    elif "ctfidf.bin" in files:
        arrays = read_torch(files["ctfidf.bin"], "ctfidf.bin", files.limit)
    else:
        raise UnreadableFileError("The BERTopic folder lacks ctfidf.safetensors or ctfidf.bin.")
    # The folder leaves out an analyzer that was code.
    settings = {"analyzer": Record("builtins.function"), **vectorizer["params"]}
    state = settings | {"vocabulary_": vectorizer["vocab"]}
    return {
        "c_tf_idf_": compressed_matrix(
            arrays["data"], arrays["indices"], arrays["indptr"], arrays["shape"]
        ),
        "ctfidf_model": Record(
            "bertopic.ClassTfidfTransformer",
            state=saved.get("ctfidf_model", {}) | {"_idf_diag": arrays.get("diag")},
        ),
        "vectorizer_model": Record("sklearn.feature_extraction.text.CountVectorizer", state=state),
    }
