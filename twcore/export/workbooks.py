"""Several of a model's tables as one Excel file."""

from __future__ import annotations

import io
from typing import Any

import pandas as pd

from twcore import tables
from twcore.analysis.confounds import cluster_note
from twcore.analysis.ledger import methods_paragraph
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.analysis.notes import model_notes
from twcore.analysis.selection import default_column
from twcore.errors import MissingInputError
from twcore.export.table_files import write_workbook
from twcore.schema import Filter, TopicData

_PLAIN = ("ranked-words", "terms", "diagnostics", "annotations", "quiz")
_EXPECTED = ("groups", "differences", "timeline", "trends")  # whose absence needs a reason
_FILTERED = ("topics", "shares-by-name", "saliency", "themes", "outliers", "timeline", "trends")


def spreadsheets(data: TopicData) -> bytes:
    """The two that qualitative researchers expect: ranked words, and each document's topics."""
    sheets = {"Words": tables.ranked_words(data)}
    return _book(sheets | ({"Documents": tables.shares_by_name(data)} if data.n_documents else {}))


def workbook(
    data: TopicData, by: str | None = None, where: Filter | None = None, **test: Any
) -> bytes:
    """Every table that this model has. ``test`` has the column of dates as ``time``, and further
    options of ``tables.differences``."""
    data, sheets = with_merges(data), {}
    notes = [methods_paragraph(data), *model_notes(data), cluster_note(data, test.get("cluster"))]
    notes += [f"Only documents whose {where.column} is {', '.join(where.groups)}."] if where else []
    labels = dict(zip(data.topic_ids.tolist(), topic_labels(data), strict=True))
    for name, options in _options(by or default_column(data), where, **test).items():
        try:
            table = tables.TABLES[name](data, **options)
        except MissingInputError as error:
            notes += [f"There is no sheet of {name}. {error}"] * (name in _EXPECTED)
            continue
        if "topic" in table and name != "quiz":
            place = table.columns.get_loc("topic") + 1
            table.insert(place, "label", table["topic"].map(labels), allow_duplicates=True)
        if len(table):
            sheets[name] = table
    return _book({"about": pd.DataFrame({data.title: list(filter(None, notes))}), **sheets})


def _options(
    by: str | None, where: Filter | None, time: str | None = None, **test: Any
) -> dict[str, dict[str, Any]]:
    """For each table, in the order of the sheets."""
    options: dict[str, dict[str, Any]] = {name: {"where": where} for name in _FILTERED}
    dated = {name: test.get(name) for name in ("cluster", "date_format")}
    options["timeline"] |= dated | {"time": time}
    options["trends"] |= dated | {"along": time}
    if by:
        options["groups"] = {"by": by, "where": where, "cluster": test.get("cluster")}
        options |= {"differences": options["groups"] | test} if test.get("group") else {}
    return options | {name: {} for name in _PLAIN}


def _book(sheets: dict[str, pd.DataFrame]) -> bytes:
    file = io.BytesIO()
    write_workbook(sheets, file)
    return file.getvalue()
