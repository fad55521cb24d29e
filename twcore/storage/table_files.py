"""Reads a table as people save it. Cells of text files and spreadsheets stay text, as typed."""

from __future__ import annotations

import csv
import datetime
import io
import json
import re
import statistics
from collections.abc import Callable, Iterable
from itertools import compress
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from twcore.errors import TopicloomError, UnreadableFileError

_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_QUOTED_CELL = re.compile(r'"(?<![^,;\t|\n]")[^"]*(?:""[^"]*)*"')
_FENCED = re.compile(r"\s*```\w*\r?\n(.*)```\s*", re.DOTALL)  # as copied from Markdown
_SNIFFED_CHARACTERS = 30_000
_ROWS_THAT_SHOW_THE_WIDTH, _MOST_TITLE_ROWS, _WIDEST_CORPUS = 200, 6, 200


def decode(content: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise UnreadableFileError(
            f"{name} is not text, or mixes encodings; save it as UTF-8."
        ) from error


def read_table(content: bytes, name: str) -> pd.DataFrame:
    """The table in a file, by its extension. Blank rows are kept, with every cell missing."""
    reader = READERS[PurePath(name).suffix.lower()]
    if not content.strip():
        raise UnreadableFileError(f"{name} is empty.")
    try:
        return reader(content, name)
    except (TopicloomError, MemoryError):
        raise
    except Exception as error:  # each format's library has errors of its own
        raise UnreadableFileError(f"{name} cannot be read: {str(error)[:200]}") from error


def _delimited(content: bytes, name: str) -> pd.DataFrame:
    text = decode(content, name)
    text = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    # One column shows no separator at all, so there the file's ending has to decide.
    is_tabbed = name.lower().endswith(".tsv") and ("\t" in text or not re.match(r".*[,;|]", text))
    if is_tabbed and (rows_by_line := _tabbed_lines(text)) is not None:
        return _under_header(rows_by_line, name)
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(
        io.StringIO(text, newline=None),
        delimiter="\t" if is_tabbed else _separator(text, name),
        skipinitialspace=True,
        strict=True,
    )
    try:
        return _under_header(list(rows), name)
    except csv.Error as error:
        raise UnreadableFileError(
            f"{name} has a stray or unclosed quotation mark by line {rows.line_num} ({error})."
        ) from error


def _separator(text: str, name: str) -> str:
    """The library is shown no punctuation of the texts themselves, which it takes for one."""
    import clevercsv

    sample = _QUOTED_CELL.sub('"…"', text, _SNIFFED_CHARACTERS // 3)
    sample = sample[:_SNIFFED_CHARACTERS].replace("\0", "")
    lines = [line for line in lines_of(sample) if line]
    least = max(len(lines) / 2, min(len(lines), 2))
    usual = [mark for mark in ",;\t|" if sum(mark in line for line in lines) >= least]
    if len(usual) < 2:
        return next(iter(usual), ",")
    if (dialect := clevercsv.Sniffer().sniff(sample, delimiters=usual)) is None:
        raise UnreadableFileError(f"Cannot tell what separates the columns of {name}.")
    return str(dialect.delimiter or ",")


def _tabbed_lines(text: str) -> list[list[str]] | None:
    """Tab-separated files are often written with no quoting, and a stray quote is then text.

    None if some record seems to span lines, which only quoting allows.
    """
    rows = [line.split("\t") for line in lines_of(text)]
    widths = {len(row) for row in rows if any(row)}
    if len(widths) > 1 or (widths == {1} and any(row[0].count('"') % 2 for row in rows)):
        return None
    return [
        [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in row] for row in rows
    ]


def _spreadsheet(content: bytes, name: str) -> pd.DataFrame:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names)
    rows = max(sheets, key=lambda sheet: sheet.height).to_python()
    for column in zip(*rows, strict=False):
        # Some programs write such a date as a negative number, which is read as a time of day.
        if datetime.time() in column and any(isinstance(cell, datetime.date) for cell in column):
            heading = next((cell for cell in column if isinstance(cell, str) and cell), "")
            raise UnreadableFileError(
                f"The column {heading[:40]!r} of {name} has dates before 1900, which a spreadsheet "
                "cannot hold as dates. Store that column as text, or save the table as CSV."
            )
    return _under_header([[as_text(cell) for cell in row] for row in rows], name)


def _parquet(content: bytes, _name: str) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))


def _json(content: bytes, name: str) -> pd.DataFrame:
    """One object on each line, one array of objects, or one object of columns."""
    text = decode(content, name)
    records = _json_value(text)
    if isinstance(records, dict) and all(isinstance(v, dict | list) for v in records.values()):
        records = pd.DataFrame(records, dtype=object).to_dict("records")  # as pandas writes it
    elif not isinstance(records, list):
        records = [_json_value(line) for line in lines_of(text)]
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise UnreadableFileError(f"Record {number} of {name} is not a JSON object.")
    rows = [{key: as_text(value) or None for key, value in r.items()} for r in records]
    return pd.DataFrame(rows, dtype="str")


def _json_value(line: str) -> Any:
    try:
        return json.loads(line) if line.strip() else {}
    except ValueError:
        return None


def _lines(content: bytes, name: str) -> pd.DataFrame:
    lines = [line if line.strip() else None for line in lines_of(decode(content, name))]
    return pd.DataFrame({"text": lines}, dtype="str")


def lines_of(text: str) -> Iterable[str]:
    # str.splitlines would also break at form feeds and Unicode separators inside a text.
    return (line.rstrip("\n") for line in io.StringIO(text, newline=None))


def as_text(cell: Any) -> str:
    """A typed cell as its owner sees it: 1990 and not 1990.0, a date without a midnight."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and not cell.tzinfo and cell.time() == datetime.time():
        return cell.date().isoformat()
    return "" if cell is None or cell != cell else str(cell)  # only NaN differs from itself


def _under_header(rows: list[list[str]], name: str) -> pd.DataFrame:
    start = _header_row(rows, name)
    header, body = [cell.strip() for cell in rows[start]], rows[start + 1 :]
    if body and all(len(row) == len(header) + 1 and row[0].isdigit() for row in body if row):
        header.insert(0, "")  # R's write.table gives its row numbers no heading at all
    for number, row in enumerate(body, start=start + 2):
        if len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
            raise UnreadableFileError(
                f"Row {number} of {name} has {len(row)} cells under a header of {len(header)}. "
                "Put quotation marks around texts that hold the separator."
            )
    width = len(header)
    body = [row if len(row) == width else [*row, *[""] * width][:width] for row in body]
    cells = np.array(body, dtype=object).reshape(len(body), width)
    is_blank = np.frompyfunc(str.strip, 1, 1)(cells) == ""
    cells[is_blank] = None
    kept = (np.array(header) != "") | ~is_blank.all(axis=0)
    # pandas spends half a millisecond on each column of strings, and a matrix has thousands.
    dtype = "str" if width <= _WIDEST_CORPUS else object
    return pd.DataFrame(cells[:, kept], columns=list(compress(header, kept)), dtype=dtype)


def _header_row(rows: list[list[str]], name: str) -> int:
    """The row that heads the texts, or the first that is as full as the table below it."""
    filled: dict[int, int] = {}
    for number, row in enumerate(rows):
        if count := sum(bool(cell.strip()) for cell in row):
            filled[number] = count
        if len(filled) == _ROWS_THAT_SHOW_THE_WIDTH:
            break
    if not filled:
        raise UnreadableFileError(f"{name} is empty.")
    for number in list(filled)[:_MOST_TITLE_ROWS]:
        cells = [cell.strip().casefold() for cell in rows[number]]
        if "text" in cells and (number == min(filled) or "id" in cells):
            return number
    usual = statistics.median_high(filled.values())
    # pandas and R leave the heading of their index column blank.
    start = next(n for n, count in filled.items() if count + (not rows[n][0].strip()) >= usual)
    for number, count in filled.items():
        if number < start and count > max(2, usual / 2):
            raise UnreadableFileError(
                f"Row {number + 1} of {name} has {count} headings for {usual} columns. "
                "Give every column a heading, or remove the row if it is a title."
            )
    return start


READERS: dict[str, Callable[[bytes, str], pd.DataFrame]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _spreadsheet,
    ".xls": _spreadsheet,
    ".ods": _spreadsheet,
    ".parquet": _parquet,
    ".json": _json,
    ".jsonl": _json,
    ".ndjson": _json,
    ".txt": _lines,
}
