"""Finds adapters through the entry-point group ``twcore.adapters``."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

from twcore.adapter import Adapter, Infers, Reading
from twcore.errors import TopicloomError
from twcore.schema import TopicData

GROUP = "twcore.adapters"


@dataclass(frozen=True)
class Installed:
    adapters: dict[str, Adapter]
    broken: dict[str, str]  # name to reason


@functools.cache
def installed() -> Installed:
    found = Installed({}, {})
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            found.adapters[entry.name] = entry.load()()
        except Exception as error:  # one broken plugin must not stop the others
            found.broken[entry.name] = f"{type(error).__name__}: {error}"
    return found


def read(model: Any, description: str) -> Reading:
    """Convert a model with the first adapter that recognises it."""
    found = installed()
    for adapter in found.adapters.values():
        if adapter.recognises(model):
            return adapter.read(model)
    failures = "".join(
        f" The adapter {name!r} failed to load ({reason})." for name, reason in found.broken.items()
    )
    raise TopicloomError(
        f"Found {description}, which is not a model that an installed adapter reads "
        f"({', '.join(found.adapters) or 'none is installed'}). For any other model, pass its "
        f"matrices to twcore.from_matrices.{failures}"
    )


def inferrer(data: TopicData) -> Infers | None:
    """The adapter that can run this model on new texts, if it is installed."""
    adapter = installed().adapters.get(data.inference.adapter) if data.inference else None
    return adapter if isinstance(adapter, Infers) else None
