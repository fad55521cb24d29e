"""Reads a table as people save it. Cells of text files and spreadsheets stay text, as typed."""

from __future__ import annotations

import csv
import datetime
import io
import json
import statistics
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError, UnreadableFileError

_SNIFFED_CHARACTERS = 30_000
_ROWS_THAT_SHOW_THE_WIDTH = 200


def decode(content: bytes, name: str) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(content).best()
    if match is None:
        raise UnreadableFileError(f"{name} is not a text file in any known encoding.")
    return str(match)


def read_table(content: bytes, name: str) -> pd.DataFrame:
    """The table in a file, by its extension. Blank rows are kept, with every cell missing."""
    reader = READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise UnreadableFileError(
            f"{name} is neither a document (.docx, .pdf, .md) nor a table: {', '.join(READERS)}."
        )
    if not content.strip():
        raise UnreadableFileError(f"{name} is empty.")
    try:
        return reader(content, name)
    except (TopicloomError, MemoryError):
        raise
    except Exception as error:  # each format's library has errors of its own
        raise UnreadableFileError(f"{name} cannot be read: {str(error)[:200]}") from error


def _delimited(content: bytes, name: str) -> pd.DataFrame:
    import clevercsv

    text = decode(content, name)
    sample = text[:_SNIFFED_CHARACTERS].replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])
    if dialect is None:
        raise UnreadableFileError(f"Cannot tell what separates the columns of {name}.")
    # Tab-separated files are often written with no quoting, and their quotes are then text.
    quotes_are_text = dialect.delimiter == "\t" and '"' in sample and dialect.quotechar != '"'
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=dialect.delimiter or ",",
        quoting=csv.QUOTE_NONE if quotes_are_text else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    try:
        return _under_header(list(rows), name)
    except csv.Error as error:
        raise UnreadableFileError(
            f"{name} has a stray or unclosed quotation mark by line {rows.line_num} ({error})."
        ) from error


def _spreadsheet(content: bytes, name: str) -> pd.DataFrame:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = max(map(book.get_sheet_by_name, book.sheet_names), key=lambda sheet: sheet.height)
    return _under_header([[as_text(cell) for cell in row] for row in sheet.to_python()], name)


def _parquet(content: bytes, _name: str) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))


def _json(content: bytes, name: str) -> pd.DataFrame:
    """One object on each line, or one array of objects."""
    text = decode(content, name)
    if text.lstrip().startswith("["):
        records = json.loads(text)
    else:
        records = [_json_line(line) for line in lines_of(text)]
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise UnreadableFileError(f"Record {number} of {name} is not a JSON object.")
    rows = [{key: as_text(value) or None for key, value in r.items()} for r in records]
    return pd.DataFrame(rows, dtype="str")


def _json_line(line: str) -> Any:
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
    for number, row in enumerate(body, start=start + 2):
        if len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
            raise UnreadableFileError(
                f"Row {number} of {name} has {len(row)} cells under a header of {len(header)}. "
                "Put quotation marks around texts that hold the separator."
            )
    frame = pd.DataFrame(body, dtype="str").reindex(columns=range(len(header))).astype("str")
    frame = frame.mask(frame.apply(lambda column: column.str.strip() == ""))
    frame.columns = header
    return frame.loc[:, (frame.columns != "") | frame.notna().any().to_numpy()]


def _header_row(rows: list[list[str]], name: str) -> int:
    """The first row that is as full as the table below it; what lies above is a title."""
    filled: dict[int, int] = {}
    for number, row in enumerate(rows):
        if count := sum(bool(cell.strip()) for cell in row):
            filled[number] = count
        if len(filled) == _ROWS_THAT_SHOW_THE_WIDTH:
            break
    if not filled:
        raise UnreadableFileError(f"{name} is empty.")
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
