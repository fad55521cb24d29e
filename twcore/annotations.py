"""Editing, merging and writing down the user's work. The model itself never changes."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Mapping

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.schema import Annotations, Edit, TopicData

FORMAT = "topicloom-annotations"
VERSION = 1
MAX_NAME_LENGTH = 200


def renamed(data: TopicData, names: Mapping[int, str]) -> Annotations:
    """The model's annotations with these names set. An empty name restores the default."""
    edits = dict(data.annotations.names)
    for topic, name in names.items():
        data.row_of(topic)
        if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH:
            raise TopicloomError(f"A topic's name is text of at most {MAX_NAME_LENGTH} characters.")
        # An edit must outrank the one it replaces, even if that came from a clock that ran ahead.
        after = math.nextafter(edits[topic].time, math.inf) if topic in edits else 0.0
        edits[int(topic)] = Edit(max(time.time(), after), " ".join(name.split()))
    return Annotations(edits)


def merged(*versions: Annotations) -> Annotations:
    """The latest edit of each topic. The order of the arguments does not matter."""
    names: dict[int, Edit] = {}
    for version in versions:
        for topic, edit in version.names.items():
            names[topic] = max(edit, names.get(topic, edit))
    return Annotations(names)


def restored(data: TopicData, text: str | bytes) -> Annotations:
    """The model's annotations with the names of a downloaded file laid over them."""
    saved = from_json(text, data.fingerprint)
    return renamed(data, {topic: edit.value for topic, edit in saved.names.items() if edit.value})


def to_json(annotations: Annotations, fingerprint: str) -> str:
    names = {
        str(topic): {"name": edit.value, "time": edit.time}
        for topic, edit in sorted(annotations.names.items())
    }
    content = {"format": FORMAT, "version": VERSION, "model": fingerprint, "names": names}
    return json.dumps(content, ensure_ascii=False, indent=1)


def from_json(text: str | bytes, fingerprint: str) -> Annotations:
    """Read annotations, which must belong to the model with this fingerprint."""
    try:
        content = json.loads(text)
        if content["format"] != FORMAT:
            raise ValueError(content["format"])
        if content["version"] > VERSION:
            raise UnreadableFileError("These names were saved by a newer Topicloom; upgrade it.")
        if content["model"] != fingerprint:
            raise UnreadableFileError(
                "These names belong to another model: its topics or vocabulary differ."
            )
        edits = {int(topic): _edit(**entry) for topic, entry in content["names"].items()}
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise UnreadableFileError("This is not a file of topic names from Topicloom.") from error
    return Annotations(edits)


def _edit(name: object, time: float) -> Edit:
    if not isinstance(name, str) or not math.isfinite(time):
        raise ValueError(name)
    name.encode()  # JSON can spell half a surrogate pair, which no page or file could hold
    return Edit(float(time), name)
