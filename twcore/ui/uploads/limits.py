"""What an upload may cost. ``docs/sharing.md`` states these figures."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

from twcore.errors import TopicloomError
from twcore.schema import TopicData

MB = 2**20
_CONTAINERS_MEMORY = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int
    unpacked: int
    topics: int
    cells: int  # of the topic-term and of the document-topic matrix, which pages hold dense
    is_local: bool = False

    def check(self, data: TopicData) -> None:
        if data.n_topics > self.topics:
            raise TopicloomError(
                f"The model has {data.n_topics:,} topics; the limit is {self.topics:,}."
            )
        for name, size in [("terms", len(data.vocab)), ("documents", data.n_documents)]:
            self.check_cells(data.n_topics, size, name)

    def check_cells(self, topics: int, size: int, name: str) -> None:
        if topics * size > self.cells:
            raise TopicloomError(
                f"{topics:,} topics × {size:,} {name} is past this server's limit of "
                f"{self.cells:,}. Open the model on your own computer with `topicloom serve`."
            )


def _available_memory() -> int:
    """A container's share of its host's memory, which psutil does not know of."""
    total = int(psutil.virtual_memory().total)
    with contextlib.suppress(OSError, ValueError):  # no container, or "max"
        return min(total, int(_CONTAINERS_MEMORY.read_text(encoding="ascii")))
    return total


def limits(is_local: bool) -> Limits:
    whole = _available_memory()
    seconds, memory = (3600, whole * 3 // 4) if is_local else (300, min(3000 * MB, whole // 2))
    memory = int(os.environ.get("TOPICLOOM_UPLOAD_MEMORY_MB", memory // MB)) * MB
    return Limits(
        seconds=float(os.environ.get("TOPICLOOM_UPLOAD_SECONDS", seconds)),
        memory=memory,
        unpacked=memory // 2,
        topics=2000,
        cells=memory // 50,
        is_local=is_local,
    )


@dataclass(frozen=True)
class FitLimits:
    """What a visitor to a public server may ask for."""

    documents: int = 50_000
    characters: int = 30_000_000
    topics: int = 200
    models: int = 6
    seconds: float = 600

    def check(self, texts: pd.Series, topics: Sequence[int], models: int) -> None:
        sizes = {
            "documents": len(texts),
            "characters": int(texts.str.len().sum()),
            "topics": max(topics, default=0),
            "models": models,
        }
        for name, size in sizes.items():
            if size > getattr(self, name):
                raise TopicloomError(
                    f"This server fits at most {getattr(self, name):,} {name} at a time, not "
                    f"{size:,}. Run `topicloom fit` on your own computer."
                )


def public_encoders() -> list[str]:
    return os.environ.get("TOPICLOOM_ENCODERS", "").replace(",", " ").split()
