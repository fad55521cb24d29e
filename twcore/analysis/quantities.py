"""Metadata columns as numbers. Text files keep every cell as text, so those are read here."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.errors import TopicloomError
from twcore.schema import Array, TopicData, invariant


@invariant
def numeric_columns(data: TopicData) -> dict[str, Array]:
    """The columns that hold numbers, with NaN for a blank or for the odd cell such as "n/a"."""
    found = {}
    for name, cells in data.metadata.items():
        if cells.dtype.kind in "iuf":
            values = cells.to_numpy(float, na_value=np.nan)
        elif cells.dtype.kind == "O" and cells.head(1000).str.contains("[0-9]").any():
            codes, texts = pd.factorize(cells)
            if not texts.str.contains(r"\.|,[0-9]{3}(?:[^0-9]|$)").any():
                texts = texts.str.replace(",", ".")  # decimal commas, beyond doubt
            values = np.r_[pd.to_numeric(texts, errors="coerce").astype(float), np.nan][codes]
            if cells[np.isnan(values)].str.contains("[0-9]").any():
                continue
        else:
            continue
        if np.isfinite(values).sum() > cells.notna().sum() / 2:
            found[name] = np.where(np.isfinite(values), values, np.nan)
    return found


def numbers(data: TopicData, column: str) -> Array:
    if column not in numeric_columns(data):
        raise TopicloomError(f"There is no column {column!r} that holds numbers.")
    return numeric_columns(data)[column]
