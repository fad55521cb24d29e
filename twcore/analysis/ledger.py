"""The user's annotations as a list, and as a paragraph for a paper's methods."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from twcore.analysis import recipe, shares
from twcore.analysis.documents import corpus_of
from twcore.analysis.hiding import denominator_note, is_shown, kept_topics
from twcore.analysis.merging import after_merges
from twcore.analysis.names import topic_keys
from twcore.annotations import edited, merged_topics, starred_rows
from twcore.schema import Annotations, TopicData

# What users call each kind, and the field of ``Annotations`` that holds it.
KINDS = {
    "name": "names",
    "note": "notes",
    "junk": "junk",
    "merge": "merges",
    "hidden word": "hidden_words",
    "star": "stars",
}


def ledger(data: TopicData) -> pd.DataFrame:
    """``kind, subject, text, time, key``, oldest first. An edit is stored under its ``key``."""
    stars = starred_rows(data)
    ids = {key: corpus_of(data).ids.iloc[row] for row, key in stars.items()}
    records = [
        (kind, ids[key] if kind == "star" else key, edit.value, edit.time, key)
        for kind, field in KINDS.items()
        for key, edit in data.annotations.of(field).items()
        if edit.value and (kind != "star" or key in ids)
    ]
    table = pd.DataFrame(records, columns=["kind", "subject", "text", "time", "key"])
    table = table.sort_values("time", kind="stable", ignore_index=True)
    seconds = table["time"].astype(float).clip(0, 4e9).round()
    return table.assign(
        text=table["text"].where(table["kind"].isin(["name", "note"]), ""),
        time=pd.to_datetime(seconds, unit="s", utc=True),
    )


def undone(data: TopicData, kind: str, keys: Iterable[str]) -> Annotations:
    """The annotations without these rows of the ledger."""
    return edited(data.annotations, KINDS[kind], dict.fromkeys(keys, ""))


def _listed(items: Iterable[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


@after_merges
def methods_paragraph(data: TopicData, names_words: bool = True) -> str:
    fitted = len(shares.real_topics(data.original))
    method = f" ({data.method})" if data.method else ""
    size = f"The model{method} has {fitted:,} topic{'s' * (fitted != 1)}."
    sentences = [" ".join(filter(None, [recipe.paragraph(data), size]))]
    if groups := merged_topics(data):
        sentences.append(
            f"We merged topics {'; '.join(map(_listed, groups))}. A merged topic's share is the "
            "sum of its members' shares, and its words are their mix, weighted by size."
        )
    if junk := [k for k, shown in zip(topic_keys(data), is_shown(data), strict=True) if not shown]:
        sentences.append(f"We marked topic{'s' * (len(junk) > 1)} {_listed(junk)} as junk.")
        sentences += denominator_note(data).split(". ", 1)[1:]
    if (left := len(kept_topics(data))) != fitted:
        sentences.append(f"That leaves {left:,} topic{'s' * (left != 1)}.")
    if hidden := sorted(data.annotations.hidden.words):
        quoted = _listed(f"“{word}”" for word in hidden)
        quoted = quoted if names_words else f"{len(hidden):,} of the terms"
        sentences.append(f"We left {quoted} out of lists of words, which changes no weight.")
    kept = {topic_keys(data)[row] for row in kept_topics(data)}
    if named := len(data.annotations.current("names").keys() & kept):
        sentences.append(f"We named {named:,} of the topics ourselves.")
    if len(sentences) > 1:
        sentences.append("The model was not refitted.")
    return " ".join(sentences)
