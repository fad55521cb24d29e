"""MALLET's output files, told apart by their content, since users choose their names."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
from scipy import sparse

from twcore.errors import UnreadableFileError
from twcore.schema import Array, Corpus, Kind, TopicData
from twcore.storage.file_sets import FileSet
from twcore.storage.table_files import decode, lines_of

_NUMBER = rb"[0-9][0-9.,]*(?:E-?[0-9]+)?"
_FIRST_LINES = {
    "state": rb"#doc source pos typeindex type topic",
    "documents": rb"#doc (name|source) topic proportion|0\t[^\t\n]+\t[0-9][.,][0-9E-]+\t[0-9][.,]",
    "weights": rb"0\t[^\t\n]+\t" + _NUMBER + rb"\r?\n",
    "keys": rb"0\t" + _NUMBER + rb"\t\S+ ",
}


@dataclass(frozen=True)
class MalletOutput:
    lines: dict[str, list[str]]  # by the role of the file


class MalletAdapter:
    """MALLET: a folder with its state file or its topic-word weights, and its document topics."""

    def open(self, files: FileSet, trust: bool) -> Any:
        names: dict[str, str] = {}
        for name, start in files.beginnings.items():
            role = next((r for r, first in _FIRST_LINES.items() if re.match(first, start)), None)
            if role and names.setdefault(role, name) != name:
                raise UnreadableFileError(f"{names[role]} and {name} are from two MALLET runs.")
        if names and not {"state", "weights"} & set(names):
            raise UnreadableFileError(
                f"Found MALLET's {', '.join(names.values())}, but not its topics' words. Add the "
                "file from --output-state or --topic-word-weights-file, in one folder."
            )
        texts = {role: decode(files.unpacked(name), name) for role, name in names.items()}
        lines = {
            role: [line for line in lines_of(text) if line.strip()] for role, text in texts.items()
        }
        return MalletOutput(lines) if lines else None

    def recognises(self, model: Any) -> bool:
        return isinstance(model, MalletOutput)

    def read(self, model: MalletOutput) -> TopicData:
        lines = model.lines
        try:
            parts = _state(lines["state"]) if "state" in lines else {}
            if "weights" in lines:
                parts = _with_weights(parts, lines["weights"])
            if "documents" in lines:
                parts |= _documents(lines["documents"], len(parts["topic_term"]))
            if "keys" in lines:
                parts["top_words"] = tuple(
                    tuple(line.split("\t")[2].split()) for line in lines["keys"]
                )
        except (ValueError, IndexError) as error:
            raise UnreadableFileError(
                f"A MALLET file is damaged or cut short ({error})."
            ) from error
        if "counts" in parts and parts["counts"].shape[0] < len(parts["document_topic"]):
            # The state does not mention empty documents at the end.
            parts["counts"].resize((len(parts["document_topic"]), len(parts["vocab"])))
        return TopicData.numbered(term_kind=Kind.WEIGHTS, method="MALLET", **parts)


def _numbers(cells: list[str]) -> Array:
    """Java writes a decimal comma in some locales."""
    return np.array([cell.replace(",", ".") for cell in cells], dtype=float)


def _state(lines: list[str]) -> dict[str, Any]:
    """Every token with its topic, from which all else follows."""
    alpha, beta = (_numbers(line.partition(":")[2].split()) for line in lines[1:3])
    words: dict[int, str] = {}
    tokens = np.empty((len(lines) - 3, 3), dtype=np.int32)
    for number, line in enumerate(lines[3:]):
        head, term, word, topic = line.rsplit(" ", 3)
        tokens[number] = int(head.partition(" ")[0]), int(term), int(topic)
        words[int(term)] = word
    documents, terms, topics = tokens.T
    ids, columns = np.unique(terms, return_inverse=True)

    def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
        return sparse.csr_array((np.ones(len(rows), dtype=np.int32), (rows, columns)), shape=shape)

    size = int(documents.max()) + 1
    mixtures = tally(documents, topics, (size, len(alpha))).toarray() + alpha
    return {
        "vocab": tuple(words[term] for term in ids.tolist()),
        "topic_term": tally(topics, columns, (len(alpha), len(ids))).toarray() + beta,
        "document_topic": mixtures / mixtures.sum(axis=1, keepdims=True),
        "counts": tally(documents, columns, (size, len(ids))),
    }


def _with_weights(parts: dict[str, Any], lines: list[str]) -> dict[str, Any]:
    topics, words, weights = zip(*(line.split("\t") for line in lines), strict=True)
    vocab = words[: topics.count(topics[0])]
    if words != vocab * len(set(topics)):
        raise ValueError("its topics do not list the same words")
    if "counts" in parts and parts["vocab"] != vocab:
        if unknown := set(parts["vocab"]) - set(vocab):
            raise ValueError(f"the state has {min(unknown)!r}, but the weights do not")
        counts, columns = parts["counts"].tocoo(), pd.Index(vocab).get_indexer(parts["vocab"])
        entries = (counts.data, (counts.row, columns[counts.col]))
        parts["counts"] = sparse.csr_array(entries, shape=(counts.shape[0], len(vocab)))
    return parts | {"vocab": vocab, "topic_term": _numbers(list(weights)).reshape(-1, len(vocab))}


def _documents(lines: list[str], topics: int) -> dict[str, Any]:
    is_pairs = lines[0].startswith("#")  # before 2.0.8: topic, share, topic, share, …
    cells = [line.rstrip().split("\t" if "\t" in line else " ") for line in lines[is_pairs:]]
    rows = np.zeros((len(cells), topics))
    for row, values in zip(rows, cells, strict=True):
        if is_pairs:
            row[list(map(int, values[2::2]))] = _numbers(values[3::2])
        elif len(values) - 2 == topics:
            row[:] = _numbers(values[2:])
        else:
            raise ValueError(f"a document has {len(values) - 2} shares for {topics} topics")
    names = [values[1] for values in cells]
    if all(name.startswith("file:") for name in names):  # as a folder of documents is named here
        shared = os.path.commonprefix(names).rfind("/") + 1  # noqa: RUF071
        names = [re.sub(r"\.\w+$", "", unquote(name[shared:])) for name in names]
    return {"document_topic": rows, "corpus": Corpus.of_row_labels(names)}
