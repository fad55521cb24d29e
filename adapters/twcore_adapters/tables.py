"""Any model at all, as a folder with a topic-term and a document-topic table."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from twcore.errors import UnreadableFileError
from twcore.schema import Corpus, TopicData
from twcore.schema.checks import ROUNDING
from twcore.schema.kinds import guess_kinds
from twcore.storage.file_sets import FileSet
from twcore.storage.matrix_files import read_matrix

_TOPIC_NUMBER = re.compile(r"(?:topic|component|[tvxk])?[ _.#]?(-?\d+)", re.IGNORECASE)
_OF_TERMS = re.compile(r"term|word|vocab|beta|phi", re.IGNORECASE)
_OF_DOCUMENTS = re.compile(r"doc|theta|gamma", re.IGNORECASE)
_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet")
_MOST_FILES = 12


@dataclass(frozen=True, eq=False)
class ModelTables:
    terms: pd.DataFrame  # topics by terms
    documents: pd.DataFrame | None  # documents by topics, in the same order
    unused: tuple[str, ...] = ()  # tables that might have been the documents'


class TablesAdapter:
    """Plain tables: a folder with a topic-term and a document-topic CSV, such as R writes."""

    def open(self, files: FileSet, trust: bool) -> Any:
        names = [name for name in files.chosen if name.lower().endswith(_ENDINGS)][:_MOST_FILES]
        if not names or any(name.lower().endswith((".pkl", ".joblib")) for name in files.chosen):
            return None
        found = {name: read_matrix(files[name], name) for name in names}
        tables = {name: table for name, table in found.items() if table is not None}
        if len(tables) > 1:
            return _pair(tables)
        return _terms_alone(tables, names)

    def recognises(self, model: Any) -> bool:
        return isinstance(model, ModelTables)

    def read(self, model: ModelTables) -> TopicData:
        weights, headings = _unlogged(model.terms), list(model.terms.index)
        rows = None if model.documents is None else model.documents.to_numpy()
        term_kind, document_kind, note = guess_kinds(weights, rows)
        numbers = _numbers(headings)
        if numbers is None and model.documents is not None:
            numbers = _numbers(list(model.documents.columns))
        ids = np.arange(len(headings)) if numbers is None else np.array(numbers)
        names = [] if model.documents is None else list(model.documents.index)
        return TopicData(
            topic_ids=ids,
            outlier_id=-1 if -1 in ids else None,
            vocab=tuple(model.terms.columns),
            topic_term=weights,
            term_kind=term_kind,
            labels=tuple(headings) if _is_named(headings) else None,
            document_topic=rows,
            document_kind=document_kind,
            corpus=Corpus.of_row_labels(names),
            method="Tables",
            notes=(
                *filter(None, [note]),
                *(f"{n} holds no documents' topics." for n in model.unused),
            ),
        )


def _numbers(headings: list[Any]) -> list[int] | None:
    """The ids in headings such as "3", "V3" or "Topic 3". Rows without headings have none."""
    matches = [_TOPIC_NUMBER.fullmatch(h) if isinstance(h, str) else None for h in headings]
    return [int(match[1]) for match in matches if match] if all(matches) else None


def _is_named(headings: list[Any]) -> bool:
    return isinstance(headings[0], str) and _numbers(headings) is None


def _unlogged(table: pd.DataFrame) -> Any:
    """R's topicmodels keeps log-probabilities."""
    values = table.to_numpy()
    return np.exp(values) if values.max() <= 0 and _sums_to_one(np.exp(values)) else values


def _sums_to_one(values: Any) -> bool:
    totals = np.asarray(values).sum(axis=1)
    return bool(2 * (np.abs(totals - 1) <= ROUNDING).sum() > np.isfinite(totals).sum())


def _matched(topics: list[Any], documents: pd.DataFrame) -> pd.DataFrame | None:
    """The documents' columns in the order of these topics, by id or name where both have one."""
    columns = list(documents.columns)
    if len(columns) != len(topics):
        return None
    ours, theirs = _numbers(topics) or topics, _numbers(columns) or columns
    if sorted(map(str, ours)) == sorted(map(str, theirs)) and len(set(ours)) == len(ours):
        return documents.iloc[:, pd.Index(map(str, theirs)).get_indexer(list(map(str, ours)))]
    if _is_named(topics) and _is_named(columns):
        return None
    counted = [list(side) for side in (ours, theirs) if not isinstance(side[0], str)]
    in_order = all(side == list(range(side[0], side[0] + len(side))) for side in counted)
    return documents if in_order else None


def _pair(tables: dict[str, pd.DataFrame]) -> ModelTables:
    """Each table may be either way up, so try every reading and keep the likeliest."""
    readings = []
    for (name, table), (other_name, other) in itertools.permutations(tables.items(), 2):
        for terms, documents in itertools.product((table, table.T), (other, other.T)):
            rows = _matched(list(terms.index), documents)
            if rows is not None and _is_named(list(terms.columns)):
                clues = (
                    _sums_to_one(_unlogged(terms)),
                    _sums_to_one(rows),
                    _OF_TERMS.search(name) and not _OF_DOCUMENTS.search(name),
                    _OF_DOCUMENTS.search(other_name) and not _OF_TERMS.search(other_name),
                    terms is table and documents is other,
                )
                readings.append((sum(map(bool, clues)), ModelTables(terms, rows)))
    readings.sort(key=lambda reading: -reading[0])
    if readings and (len(readings) == 1 or readings[0][0] > readings[1][0]):
        return readings[0][1]
    shapes = "; ".join(f"{name} is {len(t):,} × {t.shape[1]:,}" for name, t in tables.items())
    problem = "It is unclear which holds what" if readings else "No two have the same topics"
    raise UnreadableFileError(
        f"{problem} ({shapes}). Keep one table with a column for each word, named topic_term.csv, "
        "and one with a column for each topic, named document_topic.csv."
    )


def _terms_alone(tables: dict[str, pd.DataFrame], names: list[str]) -> ModelTables:
    for name, table in tables.items():
        for terms in (table, table.T):
            is_likely = _sums_to_one(_unlogged(terms)) or _OF_TERMS.search(name)
            if is_likely and _is_named(list(terms.columns)) and len(terms) <= terms.shape[1]:
                return ModelTables(terms, None, tuple(other for other in names if other != name))
    raise UnreadableFileError(
        f"Found a table ({', '.join(names)}) but no weights of words in topics. A table of texts "
        "is the corpus, not the model; a model in tables is a folder with a topic-term and a "
        "document-topic CSV."
    )
