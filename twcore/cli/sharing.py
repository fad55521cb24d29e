"""The commands that make something for other people: a report, or a site."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import twcore
from twcore.cli import options as flags
from twcore.cli.messages import say


def add_commands(commands: Any) -> None:
    report = commands.add_parser("report", help="write one HTML file that opens offline")
    report.add_argument("bundle", metavar="BUNDLE")
    report.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    report.add_argument("--texts", choices=["none", "excerpts"], default="excerpts")
    report.add_argument("--by", metavar="COLUMN", help="the groups to show, or '' for none")
    flags.add(report.add_argument_group("a difference to show"), flags.TEST, all_optional=True)
    report.set_defaults(run=_report)

    deploy = commands.add_parser("deploy", help="write a folder for Community Cloud or Docker")
    deploy.add_argument("bundle", metavar="BUNDLE")
    deploy.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    deploy.add_argument(
        "--texts", choices=["none", "excerpts", "all"], required=True, help="how much is published"
    )
    several: dict[str, Any] = {"nargs": "+", "default": []}
    deploy.add_argument(
        "--columns", metavar="COLUMN", help="to publish; 'id' for the ids", **several
    )
    deploy.add_argument("--notes", action="store_true", help="publish your notes on the topics")
    deploy.add_argument("--uploads", action="store_true", help="let visitors open their own models")
    deploy.add_argument("--fitting", action="store_true", help="let visitors fit models")
    deploy.add_argument("--without", metavar="PAGE", help="pages to leave out", **several)
    deploy.set_defaults(run=_deploy)


def _report(options: argparse.Namespace) -> None:
    data = twcore.load(options.bundle)
    twcore.export.save_report(
        data, options.output, texts=options.texts, by=options.by, **flags.given(options, flags.TEST)
    )
    say(f"Wrote {options.output}. Its last lines say what it holds of the corpus.")


def _deploy(options: argparse.Namespace) -> None:
    names = ("texts", "columns", "notes", "uploads", "fitting", "without")
    chosen = {name: getattr(options, name) for name in names}
    twcore.export.deploy(twcore.load(options.bundle), options.output, progress=say, **chosen)
    say(f"Wrote {options.output}. Its README.md says what is public, and how to serve it.")
