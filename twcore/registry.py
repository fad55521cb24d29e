"""Finds adapters through the entry-point group ``twcore.adapters``, and hands models to them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

from twcore.adapter import Adapter, Infers, OpensFiles
from twcore.errors import TopicloomError
from twcore.schema import TopicData

GROUP = "twcore.adapters"


@dataclass(frozen=True)
class Plugin:
    name: str
    package: str
    adapter: Adapter | None
    failure: str = ""


@functools.cache
def plugins() -> tuple[Plugin, ...]:
    """Other packages' come first: they know their own models better than a general adapter."""
    found = []
    for entry in entry_points(group=GROUP):
        package = entry.dist.name if entry.dist else ""
        try:
            adapter = entry.load()()
            if not isinstance(adapter, Adapter):
                raise TypeError("it lacks recognises() or read()")
            found.append(Plugin(entry.name, package, adapter))
        except (Exception, SystemExit) as error:  # one broken plugin must not stop the others
            found.append(Plugin(entry.name, package, None, _reason(error)))
    return tuple(sorted(found, key=lambda plugin: (plugin.package == "topicloom", plugin.name)))


def _reason(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:200]}"


def _first(attempt: Callable[[Any], Any]) -> tuple[Any, list[str]]:
    """The first adapter's answer that is not None, and how any adapters before it failed."""
    failures: list[str] = []
    for plugin in plugins():
        try:
            if plugin.adapter is not None and (answer := attempt(plugin.adapter)) is not None:
                return answer, failures
        except (TopicloomError, MemoryError):
            raise
        except Exception as error:  # the adapter is broken, or the model is not as it expects
            failures.append(f"The {plugin.name} adapter could not read it ({_reason(error)}).")
    return None, failures


def open_files(files: Any, trust: bool) -> Any:
    """The model in files that an adapter knows how to open, or None."""

    def attempt(adapter: Adapter) -> Any:
        return adapter.open(files, trust) if isinstance(adapter, OpensFiles) else None

    return _first(attempt)[0]


def read(candidates: Sequence[Any], description: str) -> TopicData:
    """Convert the first of the candidates that any adapter recognises."""

    def attempt(adapter: Adapter, model: Any) -> TopicData | None:
        return adapter.read(model) if adapter.recognises(model) else None

    outcomes = (_first(functools.partial(attempt, model=model)) for model in candidates)
    data, failures = next((found for found in outcomes if any(found)), (None, []))
    if data is not None:
        return data
    working = ", ".join(plugin.name for plugin in plugins() if plugin.adapter) or "none"
    failures += [f"The {p.name} adapter is broken ({p.failure})." for p in plugins() if p.failure]
    raise TopicloomError(
        f"Found {description}, which is not a whole, fitted model that an installed adapter reads "
        f"({working}). Any other model opens from a folder with a topic-term and a document-topic "
        f"CSV, or through twcore.from_matrices. {' '.join(failures)}".strip()
    )


def inferrer(data: TopicData) -> Infers | None:
    """The adapter that can run this model on new texts, if it is installed."""
    wanted = data.inference.adapter if data.inference else None
    adapters: Iterator[Any] = (plugin.adapter for plugin in plugins() if plugin.name == wanted)
    return next((adapter for adapter in adapters if isinstance(adapter, Infers)), None)
