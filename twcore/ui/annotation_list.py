"""Each annotation as a line that leads to its subject and can be undone."""

from __future__ import annotations

from twcore.analysis import ledger
from twcore.analysis.names import topic_labels
from twcore.annotations import starred_rows
from twcore.figures.colours import topic_colours
from twcore.figures.figure import target
from twcore.schema import TopicData, topics_of_key
from twcore.ui.markup import Chip, Item

_MOST_CHIPS = 8


def lines(data: TopicData) -> list[Item]:
    """Newest first."""
    model, stars = data.original, {key: row for row, key in starred_rows(data).items()}
    topics = zip(model.topic_ids.tolist(), topic_labels(model), topic_colours(model), strict=False)
    chips = {t: Chip(label, colour, target(page="topics", topic=t)) for t, label, colour in topics}

    def subjects(kind: str, subject: str, key: str) -> list[Chip]:
        if kind == "star":
            return [Chip(subject, "", target(page="documents", row=stars[key]))]
        if kind == "hidden word":
            return [Chip(subject, "", target(page="words", word=subject))]
        members = [chips[topic] for topic in topics_of_key(key) if topic in chips]
        rest = len(members) - _MOST_CHIPS
        return members[:_MOST_CHIPS] + [Chip(f"and {rest:,} more", "")] * (rest > 0)

    found = ledger.ledger(data)[["kind", "subject", "text", "key"]].to_numpy()[::-1]
    return [
        Item(
            subjects(kind, subject, key),
            text,
            [Chip("Undo", "", target(undo=kind, key=key))],
            kind.capitalize(),
        )
        for kind, subject, text, key in found
    ]
