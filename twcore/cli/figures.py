"""The command that draws a figure."""

from __future__ import annotations

import argparse
import inspect
from dataclasses import fields
from pathlib import Path
from typing import Any

import twcore
from twcore.cli import options as flags
from twcore.cli.tables import TIMING
from twcore.errors import TopicloomError

_NAMES = [name for name in flags.OPTIONS if name not in ("other", "count")]


def add_commands(commands: Any) -> None:
    figure = commands.add_parser("figure", help="draw one of a bundle's figures")
    figure.add_argument("bundle", metavar="BUNDLE")
    figure.add_argument("name", metavar="NAME", help="such as topic-map; any other word lists them")
    formats = "svg, png or pdf; or a table's ending, for its data"
    figure.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=formats)
    style = figure.add_argument_group("style", argument_default=argparse.SUPPRESS)
    for name in ("--width", "--height"):
        style.add_argument(name, type=int, metavar="PIXELS")
    style.add_argument("--font", metavar="NAME")
    style.add_argument("--palette", help="okabe-ito, or colours such as '#0072b2,#e69f00'")
    style.add_argument("--theme", choices=["colour", "print"])
    style.add_argument("--title")
    own = figure.add_argument_group("options, of which each figure takes some")
    own.add_argument("--other", dest="other_topic", type=int, metavar="ID", help="a second topic")
    flags.add(own, _NAMES, all_optional=True)
    figure.set_defaults(run=_figure)


def _figure(options: argparse.Namespace) -> None:
    from twcore.export import images
    from twcore.figures.style import Style

    if (name := options.name.replace("-", "_")) not in twcore.figures.__all__:
        names = ", ".join(twcore.figures.__all__).replace("_", "-")
        raise TopicloomError(f"There is no figure {options.name!r}. There are {names}.")
    style = Style(**{f.name: getattr(options, f.name) for f in fields(Style) if f.name in options})
    function = getattr(twcore.figures, name)
    figure = function.parts(twcore.load(options.bundle), **_arguments(function, options))
    if options.output.suffix.lower() in images.SUFFIXES:
        twcore.export.save_figure(figure.chart(style), options.output)
    else:
        twcore.export.save_table(figure.table(), options.output)


def _arguments(function: Any, options: argparse.Namespace) -> dict[str, Any]:
    taken = dict(list(inspect.signature(function).parameters.items())[1:])
    chosen, spellings = flags.given(options, _NAMES), {"others": "--with"}
    if options.other_topic is not None:
        chosen["other"] = options.other_topic
    if function is twcore.figures.topic_matches:
        spellings["other"] = "--with"
        chosen |= {"other": chosen.pop("others")[0]} if "others" in chosen else {}
    known = [n for n in taken if n in flags.OPTIONS] + [*TIMING] * ("timing" in taken)
    needed = [n for n in known if n in taken and taken[n].default is inspect.Parameter.empty]
    if chosen.keys() - set(known) or set(needed) - chosen.keys():
        listed = [spellings.get(n, flags.flag(n)) + " (required)" * (n in needed) for n in known]
        raise TopicloomError(f"The figure {options.name} takes {', '.join(listed)}.")
    return chosen
