"""What an upload may cost. ``docs/sharing.md`` states these figures."""

from __future__ import annotations

import os
from dataclasses import dataclass

import psutil

from twcore.errors import TopicloomError
from twcore.schema import TopicData

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int
    unpacked: int
    topics: int
    cells: int  # of the topic-term and of the document-topic matrix, which pages hold dense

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


def limits(is_local: bool) -> Limits:
    seconds, memory = (
        (3600, psutil.virtual_memory().total * 3 // 4) if is_local else (300, 3000 * MB)
    )
    memory = int(os.environ.get("TOPICLOOM_UPLOAD_MEMORY_MB", memory // MB)) * MB
    return Limits(
        seconds=float(os.environ.get("TOPICLOOM_UPLOAD_SECONDS", seconds)),
        memory=memory,
        unpacked=memory // 2,
        topics=2000,
        cells=memory // 50,
    )
