"""The commands that open a model: serve, prepare and adapters."""

from __future__ import annotations

import argparse
import gc
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import twcore
from twcore.cli.messages import say
from twcore.errors import TopicloomError, TopicloomWarning

if TYPE_CHECKING:
    from twcore.schema import TopicData


def add_commands(commands: Any) -> None:
    serve = commands.add_parser("serve", help="explore models in the browser")
    serve.add_argument("models", nargs="*", metavar="MODEL", help="saved models or bundles")
    _add_model_options(serve)
    serve.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.set_defaults(run=_serve)

    prepare = commands.add_parser("prepare", help="make a bundle from a model and its corpus")
    prepare.add_argument("model", metavar="MODEL", help="a file, a folder, a zip or a bundle")
    add_bundle_options(prepare)
    _add_model_options(prepare)
    prepare.set_defaults(run=_prepare)

    commands.add_parser("adapters", help="list the installed adapters").set_defaults(run=_adapters)


def add_bundle_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.loom")
    command.add_argument("--no-maps", action="store_true", help="leave UMAP to the app")
    command.add_argument("--force", action="store_true", help="replace another model's bundle")


def _add_model_options(command: argparse.ArgumentParser) -> None:
    corpus = command.add_argument_group("corpus options")
    corpus.add_argument("--corpus", metavar="PATH", help="a table, lines, or a folder of documents")
    add_column_options(corpus)
    corpus.add_argument("--embeddings", metavar="FILE.npy", help="one vector for each document")
    command.add_argument("--trust", action="store_true", help="let the model's file run its code")


def add_column_options(corpus: Any) -> None:
    corpus.add_argument("--text", metavar="COLUMN", help="default: 'text', else the longest")
    corpus.add_argument("--id", metavar="COLUMN", help="default: 'id', else row numbers")
    corpus.add_argument("--time", metavar="COLUMN", help="the column of dates")


def _open(model: str, options: argparse.Namespace) -> TopicData:
    say(f"Reading {model}")
    names = ("corpus", "text", "id", "time", "embeddings", "trust")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TopicloomWarning)
        data = twcore.prepare(
            model, progress=say, **{name: getattr(options, name) for name in names}
        )
    for message in data.warnings:
        say(f"Warning: {message}")
    return data


def _serve(options: argparse.Namespace) -> None:
    from twcore.ui import map_worker, server

    if options.corpus and not options.models:
        raise TopicloomError("Name the model that --corpus belongs to.")
    port = server.choose_port(options.port)
    if not all(model.lower().endswith(".loom") for model in options.models):
        map_worker.start_early()
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps what is freed
    gc.disable()  # until the libraries are loaded, which is a tenth quicker so
    models = [(Path(model).stem, _open(model, options)) for model in options.models]
    server.serve(models, port, open_browser=not options.no_browser)


def _prepare(options: argparse.Namespace) -> None:
    write_bundle(_open(options.model, options), options.output, options)


def write_bundle(data: TopicData, path: Path, options: argparse.Namespace) -> None:
    from twcore.analysis.maps import missing_maps

    say(f"Writing {path}")
    twcore.save(data, path, force=options.force)
    data = twcore.load(path)  # which leaves a large corpus on disk while UMAP needs the memory
    gc.collect()
    if not options.no_maps and missing_maps(data):
        say(f"{path} can be opened now. Adding maps; UMAP's first use takes minutes.")
        twcore.save(twcore.with_maps(data, say), path)
    say(f"Wrote {path}: {data.n_topics} topics, {data.n_documents:,} documents.")


def _adapters(_options: argparse.Namespace) -> None:
    from twcore import registry

    for plugin in registry.plugins():
        about = (plugin.adapter.__doc__ or "").strip().partition("\n")[0]
        about = f"BROKEN: {plugin.failure}" if plugin.failure else about
        print(f"{plugin.name:<11} {plugin.package:<12} {about}")
