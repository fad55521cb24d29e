"""Each function gives a model's annotations with one change made."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from twcore.annotations.answers import Answer
from twcore.annotations.subjects import document_key, members_of, merge_obstacle, starred_rows
from twcore.errors import TopicloomError
from twcore.schema import Annotations, Edit, TopicData, topic_key, topics_of_key
from twcore.schema.edits import KINDS

MAX_NAME_LENGTH, MAX_NOTE_LENGTH = 200, 5000
Topics = int | tuple[int, ...]  # a tuple stands for exactly those topics, as a theme does


def edited(annotations: Annotations, kind: str, values: Mapping[str, str]) -> Annotations:
    edits = dict(annotations.of(kind))
    for subject, value in values.items():
        # An edit must outrank the one it replaces, even if that came from a clock that ran ahead.
        after = math.nextafter(edits[subject].time, math.inf) if subject in edits else 0.0
        edits[subject] = Edit(max(time.time(), after), value)
    return replace(annotations, **{kind: edits})


def merged(*versions: Annotations) -> Annotations:
    """The latest edit of each subject. The order of the arguments does not matter."""
    latest: dict[str, dict[str, Edit]] = {kind: {} for kind in KINDS}
    for version in versions:
        for kind, edits in latest.items():
            for subject, edit in version.of(kind).items():
                edits[subject] = max(edit, edits.get(subject, edit))
    return Annotations(**latest)


def changes(before: Annotations, after: Annotations) -> Annotations:
    return Annotations(**{k: dict(after.of(k).items() - before.of(k).items()) for k in KINDS})


def _key(data: TopicData, topics: Topics) -> str:
    chosen = topics if isinstance(topics, tuple) else (topics,)
    return topic_key(member for topic in chosen for member in members_of(data, topic))


def _text(value: object, what: str, limit: int) -> str:
    if not isinstance(value, str) or len(value) > limit:
        raise TopicloomError(f"A topic's {what} is text of at most {limit:,} characters.")
    return value.strip()


def with_names(data: TopicData, names: Mapping[Topics, str]) -> Annotations:
    """An empty name restores the default."""
    values = {
        _key(data, topics): " ".join(_text(name, "name", MAX_NAME_LENGTH).split())
        for topics, name in names.items()
    }
    return edited(data.annotations, "names", values)


def with_notes(data: TopicData, notes: Mapping[int, str]) -> Annotations:
    values = {_key(data, t): _text(note, "note", MAX_NOTE_LENGTH) for t, note in notes.items()}
    return edited(data.annotations, "notes", values)


def with_junk(data: TopicData, topics: Iterable[int], is_junk: bool = True) -> Annotations:
    groups = [members_of(data, topic) for topic in topics]
    members = {member for group in groups for member in group}
    kept = set(data.original.topic_ids.tolist()) - data.annotations.hidden.topics - members
    if is_junk and not kept - {data.outlier_id}:
        raise TopicloomError("One topic at least must stay, so not all can be marked as junk.")
    marked = (key for key in data.annotations.current("junk") if members & {*topics_of_key(key)})
    keys = map(topic_key, groups) if is_junk else marked
    return edited(data.annotations, "junk", dict.fromkeys(keys, "yes" * is_junk))


def with_merge(data: TopicData, topics: Iterable[int]) -> Annotations:
    """The merged topic starts with its members' notes, and the first name that any was given."""
    parts = list(dict.fromkeys(members_of(data, topic) for topic in topics))
    leaders = tuple(part[0] for part in parts)
    if obstacle := merge_obstacle(data, leaders):
        raise TopicloomError(obstacle)
    if junk := data.annotations.hidden.topics.intersection(leaders):
        raise TopicloomError(f"Topic {min(junk)} is marked as junk. Undo that to merge it.")
    whole = _key(data, leaders)
    result = edited(data.annotations, "merges", {whole: "yes"})
    for kind in ("names", "notes"):
        given = result.current(kind)
        texts = [given[key] for key in map(topic_key, parts) if key in given]
        times = [result.of(kind)[key].time for key in map(topic_key, parts) if key in given]
        if texts and (whole not in given or result.of(kind)[whole].time < max(times)):
            inherited = texts[0] if kind == "names" else "\n\n".join(texts)[:MAX_NOTE_LENGTH]
            result = edited(result, kind, {whole: inherited})
    return result


def with_hidden_words(data: TopicData, terms: Iterable[str], is_hidden: bool = True) -> Annotations:
    values = dict.fromkeys(terms, "yes" * is_hidden)
    if unknown := values.keys() - set(data.vocab):
        raise TopicloomError(f"{min(map(str, unknown))!r} is not in the model's vocabulary.")
    return edited(data.annotations, "hidden_words", values)


def with_stars(data: TopicData, rows: Iterable[int], is_starred: bool = True) -> Annotations:
    known = starred_rows(data)
    keys = (known.get(row) or document_key(data, row) for row in rows)
    return edited(data.annotations, "stars", dict.fromkeys(keys, "yes" * is_starred))


def with_answer(data: TopicData, answer: Answer) -> Annotations:
    return edited(data.annotations, "answers", dict([answer.encoded()]))
