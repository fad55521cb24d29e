"""The models that this server offers to everyone who reaches it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from twcore.examples import EXAMPLE
from twcore.schema import TopicData
from twcore.storage import bundle

EXAMPLE_KEY = "example"


@dataclass(eq=False)
class OpenModel:
    """One copy for all visitors. ``data`` is swapped for an overlay as each map is finished."""

    key: str  # names the model in links, so it is the same after a restart
    data: TopicData
    is_warm: bool = False


_served: dict[str, OpenModel] = {}
_is_local = False


def serve_locally(opened: Sequence[tuple[str, TopicData]]) -> None:
    """Only ``topicloom serve`` calls this. Nothing that a visitor sends can make a server local."""
    global _is_local
    _is_local = True
    for name, data in opened:
        key = name if name not in _served else f"{name}-{len(_served) + 1}"
        _served[key] = OpenModel(key, data)


def is_local() -> bool:
    """Whether the server's one user is at this computer, and so may use its disk."""
    return _is_local


def offered() -> dict[str, OpenModel]:
    return _served or {EXAMPLE_KEY: _example()}


@functools.cache
def _example() -> OpenModel:
    return OpenModel(EXAMPLE_KEY, bundle.read(EXAMPLE))
