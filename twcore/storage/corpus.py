"""Turns what a user gives as a corpus (texts, a DataFrame or a file) into a ``Corpus``."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError
from twcore.schema import Corpus
from twcore.storage import document_files as documents
from twcore.storage import file_sets, table_files
from twcore.storage.corpus_columns import (
    find_column,
    guess_text_column,
    listed,
    named_column,
    require_dates,
)
from twcore.storage.file_sets import FileSet
from twcore.storage.table_files import as_text

_ABOUT_THE_DATA = re.compile(r"readme|licen[cs]e|codebook", re.IGNORECASE)
_TYPED = "iufbM"  # numbers, truth values and dates


def read_corpus(
    source: Any,
    text: str | None = None,
    id: str | None = None,
    time: str | None = None,
    expected_rows: int = 0,
    keep: Collection[str] | None = None,
    guess_text: bool = True,
) -> Corpus:
    """Split a corpus into ids, texts and metadata, of which ``keep`` may choose some columns.

    A column that is named as "" is absent, and one that is None is looked for. A file's blank
    rows are dropped, unless the model stores ``expected_rows`` documents and the file has that
    many only with them.
    """
    frame = _tidy(_table_from(source, expected_rows))
    if not len(frame):
        raise TopicloomError("The corpus has no documents.")
    id_column = find_column(frame, "id") if id is None else named_column(frame, id, "id")
    time_column = named_column(frame, time or "", "time")
    if time_column is not None:
        require_dates(frame[time_column])
    if text is not None:
        text_column = named_column(frame, text, "text")
    elif not guess_text:
        text_column = find_column(frame, "text")
    else:
        text_column = guess_text_column(
            frame.drop(columns=[id_column, time_column], errors="ignore")
        )
    rest = [name for name in frame if name not in (id_column, text_column)]
    rest = [
        name for name in frame if name == time_column or name in (rest if keep is None else keep)
    ]
    parts = {
        "texts": None if text_column is None else _as_strings(frame[text_column]).fillna(""),
        "metadata": pd.DataFrame({name: _storable(frame[name]) for name in rest}),
        "time_column": time_column,
    }
    if id_column is None:
        return Corpus.numbered(len(frame), **parts)
    return Corpus(_as_strings(frame[id_column]).str.strip().fillna(""), **parts)


def read_files(files: FileSet) -> pd.DataFrame:
    """One table, or documents. A single text file holds a document on each line."""
    tables = [name for name in files.chosen if documents.suffix(name) in table_files.READERS]
    texts = [name for name in files.chosen if documents.suffix(name) in documents.READERS]
    if sheets := [name for name in tables if name not in texts]:
        if others := [name for name in texts if not _ABOUT_THE_DATA.match(name)]:
            raise TopicloomError(
                f"The corpus must be one table or documents, but there are both: {listed(sheets)} "
                f"and {listed(others[:3])}."
            )
        tables = sheets
    elif len(texts) > 1 or not tables:
        return documents.read_documents(files)
    if len(tables) > 1:
        raise TopicloomError(f"The corpus must be one table, but there are {listed(tables)}.")
    return table_files.read_table(files[tables[0]], tables[0])


def _table_from(source: Any, expected_rows: int) -> pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        source = file_sets.from_path(Path(source))
    if isinstance(source, FileSet):
        frame = read_files(source)
        blank = frame.isna().all(axis=1)
        if not blank.any() or len(frame) == expected_rows:
            return frame
        return frame[~blank].reset_index(drop=isinstance(frame.index, pd.RangeIndex))
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        return source.to_frame("text")
    if isinstance(source, dict):
        return pd.DataFrame(source)
    texts = list(source) if isinstance(source, Iterable) else [source]
    if odd := [t for t in texts if not isinstance(t, str) and pd.isna(t) is not True]:
        raise TopicloomError(
            f"A corpus is texts, a DataFrame or a file's path, but this one holds a "
            f"{type(odd[0]).__name__}. Pass lists of tokens as tokens=."
        )
    return pd.DataFrame({"text": pd.Series(texts, dtype=object)})


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Unique text headings, and an index that says something turned into a column."""
    frame = frame.set_axis(_unique(str(name).strip() for name in frame.columns), axis=1)
    index = frame.index
    if index.nlevels > 1 or not index.equals(pd.RangeIndex(len(frame))) or index.name:
        has_id = find_column(frame, "id") is not None
        if any(index.names) or not has_id:
            names = [str(name or ("index" if has_id else "id")) for name in index.names]
            frame = frame.reset_index(names=_unique([*frame, *names])[-len(names) :])
    return frame.reset_index(drop=True)


def _unique(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        name = name or f"column {position}"
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return list(taken)


def storable_table(frame: pd.DataFrame) -> pd.DataFrame:
    """The same corpus in a form that Parquet can hold."""
    columns = _tidy(frame).items()
    return pd.DataFrame({n: c if c.dtype.kind in _TYPED else _as_strings(c) for n, c in columns})


def _as_strings(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype("str").rename(None)
    cells = column.astype(object)
    texts = [None if gone else _encodable(c) for c, gone in zip(cells, cells.isna(), strict=True)]
    return pd.Series(texts, dtype="str")


def _encodable(cell: Any) -> str:
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else as_text(cell)
    return text.encode(errors="replace").decode()  # half a surrogate pair cannot be stored


def _storable(column: pd.Series) -> pd.Series:
    """Numbers, truth values and dates keep their type; everything else becomes trimmed text."""
    if column.dtype.kind in _TYPED:
        return column
    trimmed = _as_strings(column).str.strip()
    return trimmed.mask(trimmed == "")
