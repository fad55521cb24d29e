"""Writes tables so that users' text stays text: never a formula, a link or a LaTeX command."""

from __future__ import annotations

import datetime
import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from twcore.errors import TopicloomError
from twcore.storage.files import replacing

_FORMULA = r"\s*[=+\-@]"
# Numbers, and names such as BERTopic's "-1_the_of", which no spreadsheet can read as a formula.
_HARMLESS = r"[-+]?[0-9]+(\.[0-9]+|_[\w ]*)?"
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$]|(?<=\w):(?=//)|(?<=www)\.|@")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {"[": "{[}", "]": "{]}", "*": "{*}", '"': '{"}'}
_NAMED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater"}
_LATEX |= {c: f"\\text{name}{{}}" for c, name in (_NAMED | {"|": "bar"}).items()}
_LATEX |= {"↔": r"$\leftrightarrow$", "−": "$-$"}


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


def _defused(cells: pd.Series) -> pd.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    risky = cells.str.match(_FORMULA) & ~cells.str.fullmatch(_HARMLESS)
    return cells.mask(risky, "'" + cells) if risky.any() else cells


def _delimited(table: pd.DataFrame, file: BinaryIO, separator: str) -> None:
    cells = (table[name].astype("str") for name in table.select_dtypes(["object", "str"]))
    is_ascii = all(column.fillna("").str.isascii().all() for column in cells)
    write_text(table, file, separator, not (is_ascii and "".join(map(str, table)).isascii()))


def write_workbook(sheets: Mapping[str, pd.DataFrame], file: BinaryIO) -> None:
    import xlsxwriter

    for name, table in sheets.items():
        if len(table) > _EXCEL_ROWS or table.shape[1] > _EXCEL_COLUMNS:
            raise TopicloomError(f"The table {name} is too large for Excel. Write CSV or Parquet.")
    try:
        with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
            for name, table in sheets.items():
                _write_sheet(book, name, table)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error  # the OSError that it wraps


def _write_sheet(book: Any, name: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 1)
    for column, heading in enumerate(map(str, table.columns)):
        sheet.set_column(column, column, min(max(len(heading), 12) + 2, 40))
        sheet.write_string(0, column, heading[:_EXCEL_CHARACTERS], bold)
    for row, cells in enumerate(table.itertuples(index=False), start=1):
        for column, cell in enumerate(cells):
            _write_cell(sheet, row, column, cell)


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    """By type, since the library's own ``write`` takes some text for a formula or a link."""
    if pd.api.types.is_bool(cell):
        sheet.write_boolean(row, column, cell)
    elif pd.api.types.is_number(cell) and abs(cell) < 1e15:
        sheet.write_number(row, column, cell)
    elif text := _as_text(cell):  # dates too, as Excel has none before 1900
        sheet.write_string(row, column, text[:_EXCEL_CHARACTERS])


def _as_text(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    is_day = isinstance(cell, datetime.datetime) and cell.time() == datetime.time()
    return str(cell.date() if is_day else cell)


def _printed(table: pd.DataFrame, escape: Callable[[str], str]) -> Iterator[list[str]]:
    """The heading and the rows, each cell on one line, with four significant digits."""

    def printed(cell: Any) -> str:
        if pd.api.types.is_float(cell) and not pd.isna(cell):
            return f"{cell:.0f}" if abs(cell) >= 1000 else f"{cell:.4g}"
        return escape(" ".join(re.sub(r"[\x00-\x1f\x7f]", " ", _as_text(cell)).split()))

    yield [printed(str(name)) for name in table.columns]
    yield from (list(map(printed, cells)) for cells in table.itertuples(index=False))


def _is_number(table: pd.DataFrame) -> list[bool]:
    return [kind.kind in "iuf" for kind in table.dtypes]


def _with_footnote(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A test's design is the same in every row, so on paper it stands once, below them."""
    if table.columns[-1:].tolist() != ["design"] or len(table) < 2 or table.shape[1] < 2:
        return table, []
    notes = [" ".join(str(note).split()) for note in table.iloc[:, -1].unique()]
    return (table.iloc[:, :-1], notes) if len(notes) == 1 else (table, [])


def _markdown(table: pd.DataFrame, file: BinaryIO) -> None:
    (table, notes), escape = _with_footnote(table), partial(_MARKDOWN.sub, r"\\\g<0>")
    heading, *rows = _printed(table, escape)
    rule = ["--:" if is_number else "---" for is_number in _is_number(table)]
    file.writelines(f"| {' | '.join(cells)} |\n".encode() for cells in [heading, rule, *rows])
    file.writelines(f"\nDesign: {escape(note)}\n".encode() for note in notes)


def _latex(table: pd.DataFrame, file: BinaryIO) -> None:
    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    table, notes = _with_footnote(table)
    heading, *rows = (" & ".join(cells) + r" \\" for cells in _printed(table, escape))
    columns = "".join("lr"[is_number] for is_number in _is_number(table))
    parts = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *rows, r"\hline"]
    below = [rf"\par{{\small Design: {escape(note)}}}" for note in notes]
    file.write("\n".join([*parts, r"\end{tabular}", *below, ""]).encode())


WRITERS: dict[str, Callable[[pd.DataFrame, BinaryIO], object]] = {
    ".csv": lambda table, file: _delimited(table, file, ","),
    ".tsv": lambda table, file: _delimited(table, file, "\t"),
    ".xlsx": lambda table, file: write_workbook({"table": table}, file),
    ".parquet": lambda table, file: table.rename(columns=str).to_parquet(file, index=False),
    ".md": _markdown,
    ".tex": _latex,
}


def table_bytes(table: pd.DataFrame, suffix: str) -> bytes:
    file = io.BytesIO()
    WRITERS[suffix](table, file)
    return file.getvalue()


def write_table(table: pd.DataFrame, path: Path) -> None:
    if (writer := WRITERS.get(path.suffix.lower())) is None:
        raise TopicloomError(f"Cannot write {path.name}: end its name in {', '.join(WRITERS)}.")
    with replacing(path) as file:
        writer(table, file)
