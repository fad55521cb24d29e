"""Which column of a corpus is which."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError

_SAMPLED_ROWS = 1000
# A column is taken for the texts only if its cells are this many times longer than any other's.
_CLEARLY_LONGER = 2
_LONGEST_LIKELY_HEADING, _LONGEST_LABEL = 60, 80
_ID_HEADING = re.compile(r"(^|[ _.])id$|^(key|file ?name|doi|url)$", re.IGNORECASE)
_TIME_HEADING = re.compile(
    r"(^|[ _.])(date|time|timestamp|year|created|published)($|[ _.])", re.IGNORECASE
)


def find_column(frame: pd.DataFrame, name: str) -> str | None:
    """The column with this heading, in any letter case if that leaves no doubt."""
    alike = [column for column in frame if column.casefold() == name.strip().casefold()]
    return name if name in frame else alike[0] if len(alike) == 1 else None


def named_column(frame: pd.DataFrame, name: str, role: str) -> str | None:
    """None for the name "", which says that there is no such column."""
    if (column := find_column(frame, str(name))) is None and name != "":
        raise TopicloomError(
            f"The corpus has no column {name!r} to take the {role} from. "
            f"Its columns are {listed(frame.columns)}."
        )
    return column


def require_dates(column: pd.Series) -> None:
    cells = column.dropna().head(_SAMPLED_ROWS).astype("str")
    if len(cells) and cells.str.contains(r"\d").mean() < 0.5:
        raise TopicloomError(
            f"The time column {column.name!r} holds no dates: {listed(cells[:3])}."
        )


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in list(names)[:30])


def _text_lengths(frame: pd.DataFrame) -> dict[str, float]:
    """The mean length of each text column's cells, longest first."""
    sample = frame.iloc[:: max(1, len(frame) // _SAMPLED_ROWS)]
    lengths = {
        name: sum(len(cell) for cell in cells if isinstance(cell, str | bytes)) / len(cells)
        for name, cells in sample.items()
        if cells.dtype.kind == "O"
    }
    return dict(sorted(lengths.items(), key=lambda item: -item[1]))


def guess_text_column(frame: pd.DataFrame) -> str | None:
    """The column called "text", else the one of clearly the longest cells; None for labels only."""
    if column := find_column(frame, "text"):
        return column
    lengths = {
        name: length
        for name, length in _text_lengths(frame).items()
        if not (_holds_dates(frame[name]) or (_TIME_HEADING.search(name) and length < 40))
        or length > _LONGEST_LABEL
    }
    longest = max(lengths.values(), default=0)
    if not longest or (
        longest < 20 and not frame[next(iter(lengths))].head(50).astype("str").is_unique
    ):
        return None
    likely = [name for name, length in lengths.items() if length * _CLEARLY_LONGER > longest]
    if len(likely) != 1:
        raise TopicloomError(f"Name the text column: it could be any of {listed(likely)}.")
    if len(likely[0]) > _LONGEST_LIKELY_HEADING or len(likely[0].split()) > 3:
        raise TopicloomError(
            f"The corpus seems to have no header row: its text column is headed {listed(likely)}. "
            "Add a header, or name that column as the text column."
        )
    return likely[0]


def propose(frame: pd.DataFrame) -> dict[str, Any]:
    """Bolder guesses, which a user will confirm: ``text, id, time`` (or "") and ``groups``."""
    ids = (name for name in frame if _ID_HEADING.search(name) and frame[name].is_unique)
    id_column = find_column(frame, "id") or next(ids, "")
    lengths = {name: size for name, size in _text_lengths(frame).items() if name != id_column}
    longest = (name for name in lengths if not _holds_dates(frame[name]))
    text = find_column(frame, "text") or next(longest, "")
    others = [name for name in frame if name not in (id_column, text)]
    dates = [name for name in others if _holds_dates(frame[name])]
    time = next(iter(dates or filter(_TIME_HEADING.search, others)), "")
    groups = [name for name in others if name != time and lengths.get(name, 0) <= _LONGEST_LABEL]
    return {"text": text, "id": id_column, "time": time, "groups": groups}


def _holds_dates(column: pd.Series) -> bool:
    cells = column.dropna().head(_SAMPLED_ROWS).astype("str")
    return bool(
        len(cells) and cells.str.match(r"\d{4}-\d\d-\d\d($|[T ])|\d\d?[./]\d\d?[./]\d{4}").all()
    )
