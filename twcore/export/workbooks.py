"""Several of a model's tables as one Excel file."""

from __future__ import annotations

import contextlib
import io
from typing import Any

import pandas as pd

from twcore import tables
from twcore.analysis.ledger import methods_paragraph
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.analysis.notes import model_notes
from twcore.analysis.selection import default_column
from twcore.errors import MissingInputError
from twcore.export.table_files import write_workbook
from twcore.schema import Filter, TopicData

_PLAIN = ("ranked-words", "terms", "diagnostics", "annotations", "quiz")
_FILTERED = ("topics", "shares-by-name", "saliency", "themes", "outliers", "timeline", "trends")


def spreadsheets(data: TopicData) -> bytes:
    """The two that qualitative researchers expect: ranked words, and each document's topics."""
    sheets = {"Words": tables.ranked_words(data)}
    return _book(sheets | ({"Documents": tables.shares_by_name(data)} if data.n_documents else {}))


def workbook(
    data: TopicData, by: str | None = None, where: Filter | None = None, **test: Any
) -> bytes:
    """Every table that this model has. ``test`` has further options of ``tables.differences``."""
    data = with_merges(data)
    notes = [methods_paragraph(data), *model_notes(data)]
    notes += [f"Only documents whose {where.column} is {', '.join(where.groups)}."] if where else []
    sheets = {"about": pd.DataFrame({data.title: notes})}
    options: dict[str, dict[str, object]] = {name: {"where": where} for name in _FILTERED}
    if by := by or default_column(data):
        options["groups"] = {"by": by, "where": where}
        options |= {"differences": options["groups"] | test} if test.get("group") else {}
    for name in options.keys() & {"groups", "timeline", "trends"}:
        options[name]["cluster"] = test.get("cluster")
    labels = dict(zip(data.topic_ids.tolist(), topic_labels(data), strict=True))
    for name in [*options, *_PLAIN]:
        with contextlib.suppress(MissingInputError):
            if len(table := tables.TABLES[name](data, **options.get(name, {}))):
                if "topic" in table and name != "quiz":
                    table.insert(
                        table.columns.get_loc("topic") + 1,
                        "label",
                        table["topic"].map(labels),
                        True,
                    )
                sheets[name] = table
    return _book(sheets)


def _book(sheets: dict[str, pd.DataFrame]) -> bytes:
    file = io.BytesIO()
    write_workbook(sheets, file)
    return file.getvalue()
