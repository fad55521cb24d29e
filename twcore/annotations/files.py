"""Annotations as JSON. See ``docs/bundle.md``."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from twcore.annotations.answers import Answer
from twcore.annotations.editing import edited
from twcore.errors import UnreadableFileError
from twcore.schema import Annotations, Edit, TopicData
from twcore.schema.edits import KINDS

FORMAT = "topicloom-annotations"
VERSION = 2  # version 1 is the same with names alone
_TOPIC_KEY = re.compile(r"-?[0-9]{1,18}(\+-?[0-9]{1,18})*")
_BY_TOPIC = ("names", "notes", "junk", "merges")


def _field(kind: str) -> str:
    return "name" if kind == "names" else "value"


def to_json(annotations: Annotations, fingerprint: str) -> str:
    content: dict[str, Any] = {"format": FORMAT, "version": VERSION, "model": fingerprint}
    for kind in KINDS:
        content[kind] = {
            subject: {_field(kind): edit.value, "time": edit.time}
            for subject, edit in sorted(annotations.of(kind).items())
        }
    return json.dumps(content, ensure_ascii=False, indent=1)


def from_json(text: str | bytes, fingerprint: str) -> Annotations:
    """Read annotations, which must belong to the model with this fingerprint."""
    try:
        content = json.loads(text)
        if content["format"] != FORMAT:
            raise ValueError(content["format"])
        if content["version"] > VERSION:
            raise UnreadableFileError(
                "These annotations were saved by a newer Topicloom; upgrade it."
            )
        if content["model"] != fingerprint:
            raise UnreadableFileError(
                "These annotations belong to another model: its topics or vocabulary differ."
            )
        return Annotations(**{kind: _edits(kind, content.get(kind, {})) for kind in KINDS})
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise UnreadableFileError("This is not a file of annotations from Topicloom.") from error


def _edits(kind: str, entries: dict[str, Any]) -> dict[str, Edit]:
    edits = {}
    for subject, entry in entries.items():
        value, time = entry[_field(kind)], entry["time"]
        # JSON can spell half a surrogate pair, which no page or file could hold.
        (subject + value).encode()
        if not math.isfinite(time) or (kind in _BY_TOPIC and not _TOPIC_KEY.fullmatch(subject)):
            raise ValueError(subject)
        if kind == "answers" and value:
            Answer.decoded(subject, value)
        edits[subject] = Edit(float(time), value)
    return edits


def restored(data: TopicData, text: str | bytes) -> Annotations:
    """The model's annotations with those of a downloaded file laid over them."""
    saved, result = from_json(text, data.fingerprint), data.annotations
    for kind in KINDS:
        result = edited(result, kind, saved.current(kind))
    return result
