"""Editing, merging and writing down the user's work. The model itself never changes."""

from twcore.annotations.answers import Answer
from twcore.annotations.editing import (
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    changes,
    edited,
    merged,
    with_answer,
    with_hidden_words,
    with_junk,
    with_merge,
    with_names,
    with_notes,
    with_stars,
)
from twcore.annotations.files import from_json, restored, to_json
from twcore.annotations.subjects import merged_topics, starred_rows

__all__ = [
    "MAX_NAME_LENGTH",
    "MAX_NOTE_LENGTH",
    "Answer",
    "changes",
    "edited",
    "from_json",
    "merged",
    "merged_topics",
    "restored",
    "starred_rows",
    "to_json",
    "with_answer",
    "with_hidden_words",
    "with_junk",
    "with_merge",
    "with_names",
    "with_notes",
    "with_stars",
]
