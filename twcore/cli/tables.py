"""The command that writes a bundle's tables."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import twcore
from twcore.cli import options as flags
from twcore.cli.messages import say
from twcore.errors import TopicloomError

TIMING = ("time", "period", "bins", "date_format")
# The keyword options of each function in twcore.tables.
_TABLE_OPTIONS = {
    "topics": ("where",),
    "terms": ("top", "relevance", "ranking"),
    "saliency": ("top", "where"),
    "documents": ("where",),
    "document-topics": ("raw", "where"),
    "groups": ("by", "cluster", "where"),
    "differences": ("by", "group", "against", "cluster", "adjust", "date_format", "where"),
    "trends": ("along", "date_format", "cluster", "adjust", "where"),
    "group-words": ("by", "group", "against", "topic", "top", "where"),
    "prediction": ("by", "cluster", "where"),
    "timeline": (*TIMING, "evolution_tuning", "global_tuning", "cluster", "where"),
    "ranked-words": ("top", "relevance"),
    "shares-by-name": ("where",),
    "compare": ("other",),
    "models": ("others",),
    "diagnostics": (),
    "outliers": ("where",),
    "themes": ("count", "where"),
    "annotations": (),
    "quiz": (),
}
_WORKBOOK = "all"
_WITH_INTERVALS = ("groups", "differences", "trends", "timeline")
_OF_SHARES = ("topics", "document-topics", "groups", "diagnostics", "themes", "timeline")


def add_commands(commands: Any) -> None:
    table = commands.add_parser("table", help="write one of a bundle's tables")
    table.add_argument("bundle", metavar="BUNDLE")
    names = table.add_subparsers(required=True, dest="name", metavar="NAME")
    for name, own_options in _TABLE_OPTIONS.items():
        _add_table_options(names.add_parser(name, help=f"the {name} table"), own_options)
    everything = names.add_parser(_WORKBOOK, help="one Excel workbook with a sheet for each table")
    _add_table_options(everything, ())
    flags.add(everything, ["by", "where", *flags.TEST], all_optional=True)
    table.set_defaults(run=_table)


def _add_table_options(command: argparse.ArgumentParser, wanted: Sequence[str]) -> None:
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="csv, tsv, xlsx, parquet, md or tex; default: CSV, printed",
    )
    flags.add(command, wanted)


def _table(options: argparse.Namespace) -> None:
    from twcore.analysis.confounds import cluster_note
    from twcore.analysis.hiding import denominator_note
    from twcore.analysis.merging import with_merges
    from twcore.analysis.periods import division
    from twcore.analysis.timeline import undated_note
    from twcore.export.table_files import write_table, write_text

    if options.name == _WORKBOOK:
        if options.output is None:
            raise TopicloomError("All tables go into one workbook; name it with -o FILE.xlsx.")
        chosen = flags.given(options, ["by", "where", *flags.TEST])
        twcore.export.save_workbook(twcore.load(options.bundle), options.output, **chosen)
        return
    chosen = flags.given(options, _TABLE_OPTIONS[options.name])
    data = with_merges(twcore.load(options.bundle))
    table = twcore.tables.TABLES[options.name](data, **chosen)
    if options.name in _OF_SHARES and (note := denominator_note(data, chosen.get("where"))):
        say(note)
    if options.name in _WITH_INTERVALS and (
        note := cluster_note(data, chosen.get("cluster"), chosen.get("by"))
    ):
        say(note)
    if options.name == "timeline":
        timing = division(data, **{name: chosen[name] for name in TIMING if name in chosen})
        if note := undated_note(data, timing, chosen.get("where")):
            say(note)
    if options.output is None:
        write_text(table, sys.stdout.buffer)
        sys.stdout.flush()
    else:
        write_table(table, options.output)
