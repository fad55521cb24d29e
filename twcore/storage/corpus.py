"""Turns what a user gives as a corpus (texts, a DataFrame or a file) into a ``Corpus``."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError
from twcore.schema import Corpus
from twcore.storage.files import read_bytes
from twcore.storage.table_files import as_text, read_table

_SAMPLED_ROWS = 1000
# A column is taken for the texts only if its cells are this many times longer than any other's.
_CLEARLY_LONGER = 2
_LONGEST_LIKELY_HEADING = 60


def read_corpus(
    source: Any,
    text: str | None = None,
    id: str | None = None,
    time: str | None = None,
    expected_rows: int = 0,
) -> Corpus:
    """Split a corpus into ids, texts and metadata.

    A file's blank rows are dropped, unless the model stores ``expected_rows`` documents and the
    file has that many only with them.
    """
    frame = _tidy(_table_from(source, expected_rows))
    if not len(frame):
        raise TopicloomError("The corpus has no documents.")
    id_column = _named(frame, id, "id") if id is not None else find_column(frame, "id")
    time_column = None if time is None else _named(frame, time, "time")
    text_column: str | None
    if text is not None:
        text_column = _named(frame, text, "text")
    else:
        text_column = guess_text_column(
            frame.drop(columns=[id_column, time_column], errors="ignore")
        )
    rest = [name for name in frame if name not in (id_column, text_column) or name == time_column]
    parts = {
        "texts": None if text_column is None else _as_strings(frame[text_column]).fillna(""),
        "metadata": pd.DataFrame({name: _storable(frame[name]) for name in rest}),
        "time_column": time_column,
    }
    if id_column is None:
        return Corpus.numbered(len(frame), **parts)
    return Corpus(_as_strings(frame[id_column]).str.strip().fillna(""), **parts)


def _table_from(source: Any, expected_rows: int) -> pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        frame = read_table(read_bytes(path), path.name)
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


def find_column(frame: pd.DataFrame, name: str) -> str | None:
    """The column with this heading, in any letter case if that leaves no doubt."""
    alike = [column for column in frame if column.casefold() == name.strip().casefold()]
    return name if name in frame else alike[0] if len(alike) == 1 else None


def _named(frame: pd.DataFrame, name: str, role: str) -> str:
    if (column := find_column(frame, str(name))) is None:
        raise TopicloomError(
            f"The corpus has no column {name!r} to take the {role} from. "
            f"Its columns are {_listed(frame.columns)}."
        )
    return column


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:30])


def text_lengths(frame: pd.DataFrame) -> dict[str, float]:
    """The mean length of each text column's cells, longest first."""
    sample = frame.iloc[:: max(1, len(frame) // _SAMPLED_ROWS)]
    lengths = {
        name: float(_as_strings(cells).fillna("").str.len().mean())
        for name, cells in sample.items()
        if cells.dtype.kind == "O"
    }
    return dict(sorted(lengths.items(), key=lambda item: -item[1]))


def guess_text_column(frame: pd.DataFrame) -> str | None:
    """The column called "text", else the one of clearly the longest cells; None for labels only."""
    if column := find_column(frame, "text"):
        return column
    lengths = text_lengths(frame)
    longest = max(lengths.values(), default=0)
    if longest < 20 and not (lengths and frame[next(iter(lengths))].head(50).is_unique):
        return None
    likely = [name for name, length in lengths.items() if length * _CLEARLY_LONGER > longest]
    if len(likely) != 1:
        raise TopicloomError(f"Name the text column: it could be any of {_listed(likely)}.")
    if len(likely[0]) > _LONGEST_LIKELY_HEADING:
        raise TopicloomError(
            f"The corpus seems to have no header row: its text column is headed {_listed(likely)}. "
            "Add a header, or name that column as the text column."
        )
    return likely[0]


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
    if column.dtype.kind in "iufbM":
        return column
    trimmed = _as_strings(column).str.strip()
    return trimmed.mask(trimmed == "")
