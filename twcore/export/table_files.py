"""Writes tables so that users' text stays text in a spreadsheet."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

import pandas as pd

from twcore.errors import TopicloomError
from twcore.storage.files import replacing

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (*_SEPARATORS, ".parquet")
_FORMULA = r"\s*[=+\-@]"
# Numbers, and names such as BERTopic's "-1_the_of", which no spreadsheet can read as a formula.
_HARMLESS = r"[-+]?[0-9]+(\.[0-9]+|_[\w ]*)?"


def write_text(
    table: pd.DataFrame, file: BinaryIO, separator: str = ",", mark: bool = False
) -> None:
    """``mark`` adds the byte-order mark without which Excel misreads UTF-8."""
    safe = table.copy(deep=False)
    for name in table.select_dtypes(include=["object", "str"]):
        safe[name] = _defused(table[name].astype("str"))
    headings = list(_defused(pd.Series(map(str, table.columns), dtype="str")))
    encoding = "utf-8-sig" if mark else "utf-8"
    safe.to_csv(file, sep=separator, index=False, header=headings, encoding=encoding)


def needs_mark(table: pd.DataFrame) -> bool:
    cells = (table[name].astype("str") for name in table.select_dtypes(["object", "str"]))
    return not all(column.fillna("").str.isascii().all() for column in cells)


def _defused(cells: pd.Series) -> pd.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    risky = cells.str.match(_FORMULA) & ~cells.str.fullmatch(_HARMLESS)
    return cells.mask(risky, "'" + cells) if risky.any() else cells


def write_table(table: pd.DataFrame, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise TopicloomError(f"Cannot write {path.name}: end its name in {', '.join(SUFFIXES)}.")
    with replacing(path) as file:
        if suffix in _SEPARATORS:
            write_text(table, file, _SEPARATORS[suffix], mark=needs_mark(table))
        else:
            table.rename(columns=str).to_parquet(file, index=False)
