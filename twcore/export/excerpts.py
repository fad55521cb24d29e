"""The few texts that a report or a public site quotes."""

from __future__ import annotations

from twcore.analysis.documents import ranked_documents
from twcore.figures.packing import shortened
from twcore.schema import TopicData

PER_TOPIC, CHARACTERS = 3, 450


def best_documents(data: TopicData, row: int) -> list[int]:
    """A signed topic has them at each pole."""
    if data.texts is None:
        return []
    poles = (1, -1) if data.signed_documents else (1,)
    return [int(d) for pole in poles for d in ranked_documents(data, row, None, pole)[:PER_TOPIC]]


def excerpt(data: TopicData, document: int) -> str:
    return "" if data.texts is None else shortened(data.texts.iloc[document], CHARACTERS)
