"""The ``topicloom`` command. Libraries load inside each command, so that --help is instant."""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import twcore
from twcore.errors import TopicloomError, TopicloomWarning

if TYPE_CHECKING:
    from twcore.schema import TopicData

_TIMING = ("time", "period", "bins", "date_format")
# The keyword options of each function in twcore.tables.
_TABLE_OPTIONS = {
    "topics": ("where",),
    "terms": ("top", "relevance", "ranking"),
    "saliency": ("top", "where"),
    "documents": ("where",),
    "document-topics": ("raw", "where"),
    "groups": ("by", "cluster", "where"),
    "differences": ("by", "group", "against", "cluster", "adjust", "where"),
    "trends": ("along", "date_format", "cluster", "adjust", "where"),
    "group-words": ("by", "group", "against", "topic", "top", "where"),
    "prediction": ("by", "cluster", "where"),
    "timeline": (*_TIMING, "evolution_tuning", "global_tuning", "cluster", "where"),
    "diagnostics": (),
    "outliers": ("where",),
    "themes": ("count", "where"),
    "annotations": (),
    "quiz": (),
}
# An option that is not given keeps the function's default.
_OPTIONS: dict[str, dict[str, Any]] = {
    "top": {"type": int, "metavar": "N", "help": "how many terms"},
    "relevance": {"type": float, "metavar": "LAMBDA", "help": "0 to 1"},
    "ranking": {"choices": ["relevance", "frex", "library"], "help": "default: relevance"},
    "raw": {"action": "store_true", "help": "the model's own numbers"},
    "by": {"required": True, "metavar": "COLUMN", "help": "a metadata column"},
    "group": {"required": True, "help": "one group of that column"},
    "against": {"metavar": "GROUP", "help": "default: all other groups"},
    "cluster": {"metavar": "COLUMN", "help": "documents that share a value are not independent"},
    "adjust": {"nargs": "+", "metavar": "COLUMN", "help": "hold these equal"},
    "along": {"metavar": "COLUMN", "help": "numbers or dates; default: the dates"},
    "topic": {"type": int, "metavar": "ID"},
    "time": {"metavar": "COLUMN", "help": "the column of dates"},
    "period": {"help": "hour, day, week, month, quarter, year, decade, century or model"},
    "bins": {"type": int, "metavar": "N", "help": "equal bins in place of calendar periods"},
    "date_format": {"metavar": "FORMAT", "help": "day-first, month-first, or such as %%d/%%m/%%y"},
    "evolution_tuning": {"action": argparse.BooleanOptionalAction, "help": "default: on"},
    "global_tuning": {"action": argparse.BooleanOptionalAction, "help": "default: on"},
    "count": {"type": int, "metavar": "N", "help": "how many themes"},
    "where": {"nargs": "+", "metavar": ("COLUMN", "GROUP"), "help": "keep these groups only"},
}
_OF_SHARES = ("topics", "document-topics", "groups", "diagnostics", "themes", "timeline")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except TopicloomError as error:
        _say(f"topicloom: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _say(message: str) -> None:
    # Messages quote users' files, whose control characters would command the terminal.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in message), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="topicloom", description="Understand a topic model.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="explore models in the browser")
    serve.add_argument("models", nargs="*", metavar="MODEL", help="saved models or bundles")
    _add_model_options(serve)
    serve.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.set_defaults(run=_serve)

    prepare = commands.add_parser("prepare", help="make a bundle from a model and its corpus")
    prepare.add_argument("model", metavar="MODEL", help="a file, a folder, a zip or a bundle")
    prepare.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.loom")
    _add_model_options(prepare)
    prepare.add_argument("--no-maps", action="store_true", help="leave UMAP to the app")
    prepare.add_argument("--force", action="store_true", help="replace another model's bundle")
    prepare.set_defaults(run=_prepare)

    table = commands.add_parser("table", help="write one of a bundle's tables")
    table.add_argument("bundle", metavar="BUNDLE")
    names = table.add_subparsers(required=True, dest="name", metavar="NAME")
    for name, own_options in _TABLE_OPTIONS.items():
        _add_table_options(names.add_parser(name, help=f"the {name} table"), own_options)
    table.set_defaults(run=_table)

    commands.add_parser("adapters", help="list the installed adapters").set_defaults(run=_adapters)
    return parser


def _add_model_options(command: argparse.ArgumentParser) -> None:
    corpus = command.add_argument_group("corpus options")
    corpus.add_argument("--corpus", metavar="PATH", help="a table, lines, or a folder of documents")
    corpus.add_argument("--text", metavar="COLUMN", help="default: 'text', else the longest")
    corpus.add_argument("--id", metavar="COLUMN", help="default: 'id', else row numbers")
    corpus.add_argument("--time", metavar="COLUMN", help="the column of dates")
    corpus.add_argument("--embeddings", metavar="FILE.npy", help="one vector for each document")
    command.add_argument("--trust", action="store_true", help="let the model's file run its code")


def _add_table_options(command: argparse.ArgumentParser, wanted: Sequence[str]) -> None:
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: CSV, printed")
    for name in wanted:
        flag = "--" + name.replace("_", "-")
        command.add_argument(flag, default=argparse.SUPPRESS, **_OPTIONS[name])


def _open(model: str, options: argparse.Namespace) -> TopicData:
    _say(f"Reading {model}")
    names = ("corpus", "text", "id", "time", "embeddings", "trust")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TopicloomWarning)
        data = twcore.prepare(model, **{name: getattr(options, name) for name in names})
    for message in data.warnings:
        _say(f"Warning: {message}")
    return data


def _serve(options: argparse.Namespace) -> None:
    from twcore.ui import server

    if options.corpus and not options.models:
        raise TopicloomError("Name the model that --corpus belongs to.")
    port = server.choose_port(options.port)
    models = [(Path(model).stem, _open(model, options)) for model in options.models]
    server.serve(models, port, open_browser=not options.no_browser)


def _prepare(options: argparse.Namespace) -> None:
    from twcore.analysis.maps import missing_maps

    data = _open(options.model, options)
    twcore.save(data, options.output, force=options.force)
    if not options.no_maps and missing_maps(data):
        _say(f"{options.output} can be opened now. Adding maps; UMAP's first use takes minutes.")
        twcore.save(twcore.with_maps(data, _say), options.output)
    _say(f"Wrote {options.output}: {data.n_topics} topics, {data.n_documents:,} documents.")


def _table(options: argparse.Namespace) -> None:
    from twcore.analysis.hiding import denominator_note
    from twcore.analysis.merging import with_merges
    from twcore.analysis.periods import division
    from twcore.analysis.timeline import undated_note
    from twcore.export.table_files import write_table, write_text

    chosen = {n: getattr(options, n) for n in _TABLE_OPTIONS[options.name] if n in options}
    if where := chosen.get("where"):
        if len(where) < 2:
            raise TopicloomError("--where takes a column and then the groups to keep.")
        chosen["where"] = twcore.Filter(where[0], where[1:])
    data = with_merges(twcore.load(options.bundle))
    table = twcore.tables.TABLES[options.name](data, **chosen)
    if options.name in _OF_SHARES and (note := denominator_note(data, chosen.get("where"))):
        _say(note)
    if options.name == "timeline":
        timing = division(data, **{name: chosen[name] for name in _TIMING if name in chosen})
        if note := undated_note(data, timing, chosen.get("where")):
            _say(note)
    if options.output is None:
        write_text(table, sys.stdout.buffer)
        sys.stdout.flush()
    else:
        write_table(table, options.output)


def _adapters(_options: argparse.Namespace) -> None:
    from twcore import registry

    for plugin in registry.plugins():
        about = (plugin.adapter.__doc__ or "").strip().partition("\n")[0]
        about = f"BROKEN: {plugin.failure}" if plugin.failure else about
        print(f"{plugin.name:<11} {plugin.package:<12} {about}")
