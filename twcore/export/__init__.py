"""Results as files: figures, tables, a report and a folder to deploy."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twcore.errors import TopicloomError
from twcore.storage.files import replacing

if TYPE_CHECKING:
    import pandas as pd

    from twcore.schema import Filter, TopicData

__all__ = ["deploy", "save_figure", "save_report", "save_table", "save_workbook"]
File = str | os.PathLike[str]


def _write(path: File, make: Callable[[], bytes]) -> None:
    """A path that cannot be written is refused before the work, and a full disk also during it."""
    with replacing(Path(path)) as file:
        file.write(make())


def save_figure(chart: Any, path: File) -> None:
    """Write an Altair chart as SVG, PNG or PDF, whatever characters its labels hold."""
    from twcore.export.images import rendered

    _write(path, lambda: rendered([chart.to_dict(validate=False)], Path(path).suffix.lower())[0])


def save_table(table: pd.DataFrame, path: File) -> None:
    """Write CSV, TSV, Excel, Parquet, Markdown or LaTeX, by the ending of ``path``."""
    from twcore.export.table_files import write_table

    write_table(table, Path(path))


def save_workbook(
    data: TopicData, path: File, *, by: str | None = None, where: Filter | None = None, **test: Any
) -> None:
    """Write one Excel file with a sheet for each table."""
    from twcore.export.workbooks import workbook

    if Path(path).suffix.lower() != ".xlsx":
        raise TopicloomError(f"A workbook's name ends in .xlsx, which {Path(path).name} does not.")
    _write(path, lambda: workbook(data, by, where, **test))


def save_report(
    data: TopicData, path: File, *, texts: str = "excerpts", by: str | None = None, **test: Any
) -> None:
    """Write one HTML file. ``texts`` is "excerpts" or "none"; ``by=""`` leaves out the groups."""
    from twcore.export.report import report

    if Path(path).suffix.lower() not in (".html", ".htm"):  # or a slip could replace the bundle
        raise TopicloomError(f"A report's name ends in .html, which {Path(path).name} does not.")
    _write(path, lambda: report(data, texts, by, **test).encode())


def deploy(
    data: TopicData, folder: File, *, texts: str, columns: Sequence[str] = (), **options: Any
) -> None:
    """Write a folder for Streamlit Community Cloud or Docker; see ``docs/sharing.md``."""
    from twcore.export.deployment import write_site

    write_site(data, Path(folder), texts, columns, **options)
