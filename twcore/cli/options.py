"""The flag for each keyword of a table or a figure."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

import twcore
from twcore.errors import TopicloomError

# An option that is not given keeps the function's default.
OPTIONS: dict[str, dict[str, Any]] = {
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
    "other": {"flag": "--with", "required": True, "metavar": "BUNDLE"},
    "others": {"flag": "--with", "required": True, "nargs": "+", "metavar": "BUNDLE"},
    "count": {"type": int, "metavar": "N", "help": "how many themes"},
    "where": {"nargs": "+", "metavar": ("COLUMN", "GROUP"), "help": "keep these groups only"},
    "topics": {"type": int, "nargs": "+", "metavar": "ID"},
    "term": {"help": "a term of the vocabulary"},
    "terms": {"nargs": "+", "metavar": "TERM"},
    "document": {"metavar": "ID"},
    "colour_by": {"metavar": "COLUMN"},
    "query": {"help": "words to search the texts for"},
    "layout": {"choices": ["scaling", "umap"]},
    "of": {"choices": ["words", "documents"]},
    "measure": {"choices": ["share", "documents"]},
    "stacked": {"action": "store_true"},
    "pole": {"type": int, "choices": [1, -1]},
    "branch": {"type": int, "nargs": "+", "metavar": "ID"},
    **{
        name: {"type": int, "metavar": "N"}
        for name in ("themes", "neighbours", "window", "columns", "page")
    },
}


TEST = ("group", "against", "cluster", "adjust", "time", "date_format")  # of a report or a workbook


def add(command: Any, names: Iterable[str], all_optional: bool = False) -> None:
    for name in names:
        form = OPTIONS[name] | ({"required": False} if all_optional else {})
        command.add_argument(
            form.pop("flag", flag(name)), dest=name, default=argparse.SUPPRESS, **form
        )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those that the user gave, as the functions take them."""
    chosen = {name: getattr(options, name) for name in names if name in options}
    if where := chosen.get("where"):
        if len(where) < 2:
            raise TopicloomError("--where takes a column and then the groups to keep.")
        chosen["where"] = twcore.Filter(where[0], where[1:])
    if "other" in chosen:
        chosen["other"] = twcore.load(chosen["other"])
    if "others" in chosen:
        chosen["others"] = list(map(twcore.load, chosen["others"]))
    return chosen
