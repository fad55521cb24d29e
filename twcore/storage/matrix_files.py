"""A table of numbers with its row and column labels, wide or in R's tidy form."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from twcore.errors import UnreadableFileError
from twcore.storage.pickles import MAX_UNPACKED_BYTES
from twcore.storage.table_files import read_table

_LABEL_HEADING = re.compile(
    r"|unnamed: 0|index|x|\.\.\.1|(topic|term|word|doc|document)?[ _.]?(id|name|number)?|.*[ _.]id",
    re.IGNORECASE,
)
_MISSING = ("NA", "NaN", "nan")
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 50, 300


def read_matrix(content: bytes, name: str) -> pd.DataFrame | None:
    """Floats under text labels, or None for any other table. Unlabelled rows are numbered."""
    table = read_table(content, name).dropna(how="all")
    if not len(table) or table.shape[1] < 2:
        return None
    if not pd.api.types.is_integer_dtype(table.index):  # a Parquet file's own labels
        table = table.reset_index(names="index")
    headings: list[Any] = [str(heading) for heading in table.columns]
    cells = np.frompyfunc(str, 1, 1)(table.to_numpy(dtype=object, na_value="NA"))
    if _is_tidy(headings):
        return _from_tidy(headings[-3:], cells[:, -3:], name)
    if _share_of_numbers(np.array(headings[1:])) == 1 and any("." in h for h in headings[1:]):
        cells, headings = np.vstack([headings, cells]), list(range(len(headings)))  # no header
    found = [_share_of_numbers(column[:_SAMPLED_ROWS]) for column in cells.T[:_SAMPLED_COLUMNS]]
    # In two rows, one bad cell must not turn its column into labels.
    is_numbers = np.r_[found[0] > 0.5, np.array(found[1:]) >= 0.5]
    is_numbers = np.pad(is_numbers, (0, len(headings) - len(is_numbers)), constant_values=True)
    is_numbers[0] &= not _is_label_column(str(headings[0]), cells[:, 0])
    if is_numbers.sum() < max(1, (~is_numbers).sum()):
        return None
    values = _floats(cells[:, is_numbers], name)
    # A row with some blanks comes from a sparse list, where a blank is 0.
    values[np.isnan(values) & ~np.isnan(values).all(axis=1, keepdims=True)] = 0
    columns = [heading for heading, kept in zip(headings, is_numbers, strict=True) if kept]
    matrix = pd.DataFrame(values, _row_labels(headings, cells, is_numbers), columns)
    return matrix.iloc[:-1] if _ends_in_a_total(matrix) else matrix


def _row_labels(headings: list[Any], cells: np.ndarray, is_numbers: np.ndarray) -> list[str] | None:
    """The last column before the numbers, or else one after them that is headed as labels."""
    texts = np.flatnonzero(~is_numbers)
    before = texts[texts < is_numbers.argmax()][::-1]
    headed = [column for column in texts if _LABEL_HEADING.fullmatch(str(headings[column]))]
    return next(
        ([cell.strip() for cell in cells[:, column]] for column in [*before, *headed]), None
    )


def _ends_in_a_total(matrix: pd.DataFrame) -> bool:
    is_named_so = str(matrix.index[-1]).lower() in ("total", "sum")
    return is_named_so and np.allclose(matrix.iloc[:-1].sum(), matrix.iloc[-1], rtol=0.01)


def _is_tidy(headings: list[str]) -> bool:
    """Two keys and a value in each row, after R's row numbers if they were written."""
    keys = [heading.lower() for heading in headings[-3:-1]]
    is_narrow = len(headings) == 3 or (len(headings) == 4 and not headings[0])
    return is_narrow and "topic" in keys and all(_LABEL_HEADING.fullmatch(key) for key in keys)


def _from_tidy(headings: list[str], cells: np.ndarray, name: str) -> pd.DataFrame:
    (rows, index), (columns, names) = (pd.factorize(cells[:, key]) for key in (0, 1))
    if len(np.unique(rows * len(names) + columns)) < len(cells):
        raise UnreadableFileError(f"{name} lists some {headings[0]} and {headings[1]} twice.")
    if 8 * len(index) * len(names) > MAX_UNPACKED_BYTES:
        raise UnreadableFileError(
            f"{name} lists {len(index):,} of {headings[0]} and {len(names):,} of {headings[1]}, "
            f"which would take more than {MAX_UNPACKED_BYTES // 2**20:,} MB."
        )
    values = np.zeros((len(index), len(names)))
    values[rows, columns] = _floats(cells[:, 2], name)
    return pd.DataFrame(values, list(index), list(names))


def _is_label_column(heading: str, cells: np.ndarray) -> bool:
    """A word such as "topic" can head real weights, but those are not distinct whole numbers."""
    is_numbering = all(re.fullmatch(r"-?\d+", cell) for cell in cells) and len(set(cells)) == len(
        cells
    )
    return not heading or (is_numbering and bool(_LABEL_HEADING.fullmatch(heading)))


def _share_of_numbers(cells: np.ndarray) -> float:
    texts = pd.Series(cells.ravel()[:100_000], dtype="str")
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    return float((numbers.notna() | texts.isin(_MISSING)).mean())


def _floats(cells: np.ndarray, name: str) -> np.ndarray:
    texts = pd.Series(cells.ravel(), dtype="str").str.strip()
    with_comma = texts[texts.str.contains(",", regex=False)]
    if len(with_comma) and with_comma.str.fullmatch(r"[1-9]\d{0,2},\d{3}(\.\d+)?").all():
        raise UnreadableFileError(
            f"{name} has numbers such as {with_comma.iloc[0]}, whose comma could mark thousands or "
            "decimals. Save it without thousands separators."
        )
    texts = texts.str.replace(",", ".").mask(texts.isin(_MISSING))
    try:
        return texts.astype("float64[pyarrow]").to_numpy(float, True, np.nan).reshape(cells.shape)
    except ValueError:
        odd = texts[pd.to_numeric(texts, errors="coerce").isna() & texts.notna()]
        raise UnreadableFileError(f"{name} has {odd.iloc[0][:40]!r} among its numbers.") from None
