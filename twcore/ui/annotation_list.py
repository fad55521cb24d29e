"""Each annotation as a line that leads to its subject and can be undone."""

from __future__ import annotations

from twcore.analysis import ledger
from twcore.analysis.names import topic_labels
from twcore.annotations import starred_rows
from twcore.figures.colours import topic_colours
from twcore.figures.figure import target
from twcore.schema import TopicData, topics_of_key
from twcore.ui.markup import Chip, Item

_MOST_CHIPS, _OF_TOPICS = 8, ("name", "note", "merge")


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

    table = ledger.ledger(data)
    merges = [set(topics_of_key(key)) for key in table.loc[table["kind"] == "merge", "key"]]

    def line(kind: str, subject: str, text: str, key: str) -> Item:
        undo, is_of_topics = [Chip("Undo", "", target(undo=kind, key=key))], kind in _OF_TOPICS
        if is_of_topics and any(set(topics_of_key(key)) < merge for merge in merges):
            text, undo = f"{text} (before a later merge)".strip(), undo * (kind != "merge")
        return Item(subjects(kind, subject, key), text, undo, kind.capitalize())

    return [line(*row) for row in table[["kind", "subject", "text", "key"]].to_numpy()[::-1]]
