"""The command that fits models."""

from __future__ import annotations

import argparse
import warnings
from dataclasses import fields
from pathlib import Path
from typing import Any

from twcore.cli.messages import say
from twcore.cli.opening import add_bundle_options, add_column_options, write_bundle
from twcore.errors import TopicloomError, TopicloomWarning
from twcore.settings import Method, Preparation

_SETTINGS = {"the model": Method, "preparation": Preparation}
_FORMS: dict[type, dict[str, Any]] = {
    bool: {"action": argparse.BooleanOptionalAction},
    tuple: {"nargs": "+", "metavar": "WORD"},
    int: {"type": int, "metavar": "N"},
    float: {"type": float, "metavar": "X"},
    str: {"metavar": "NAME"},
}


def add_commands(commands: Any) -> None:
    fit = commands.add_parser("fit", help="fit models to documents, and write their bundles")
    fit.add_argument("corpus", metavar="CORPUS", help="a table, lines, or a folder of documents")
    add_bundle_options(fit)
    fit.add_argument("--topics", type=int, nargs="+", default=[20], metavar="K", help="default: 20")
    fit.add_argument("--seed", type=int, nargs="+", default=[0], metavar="N", help="default: 0")
    add_column_options(fit)
    for title, kind in _SETTINGS.items():
        group = fit.add_argument_group(title)
        for setting in fields(kind):
            usual = f"; default: {setting.default}" * (setting.default not in (None, ()))
            flag, about = "--" + setting.name.replace("_", "-"), setting.metadata["help"] + usual
            form = _FORMS[setting.metadata["kind"]]
            group.add_argument(flag, default=argparse.SUPPRESS, help=about, **form)
    fit.set_defaults(run=_fit)


def _path(options: argparse.Namespace, topics: int, seed: int) -> Path:
    ending = f"-k{topics}" * (len(set(options.topics)) > 1)
    ending += f"-seed{seed}" * (len(set(options.seed)) > 1)
    return Path(options.output.with_stem(options.output.stem + ending))


def _fit(options: argparse.Namespace) -> None:
    from twcore.api.fitting import fit_each

    # Found out now, and not after the fit.
    if options.output.is_dir() or not options.output.parent.is_dir():
        raise TopicloomError(f"Cannot write {options.output}: name a file in a folder that exists.")
    paths = [_path(options, topics, seed) for topics in options.topics for seed in options.seed]
    if not options.force and (taken := [path for path in paths if path.exists()]):
        raise TopicloomError(f"{taken[0]} exists. Choose another name, or replace it with --force.")
    names = [setting.name for kind in _SETTINGS.values() for setting in fields(kind)]
    chosen = {n: getattr(options, n) for n in [*names, "text", "id", "time"] if n in options}
    warnings.simplefilter("ignore", TopicloomWarning)
    for data in fit_each(options.corpus, options.topics, options.seed, progress=say, **chosen):
        for message in data.warnings:
            say(f"Warning: {message}")
        recipe = data.recipe or {}
        write_bundle(data, _path(options, recipe["topics"], recipe["seed"]), options)
