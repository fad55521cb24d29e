"""The panels of the Compare page that list pairs of topics."""

from __future__ import annotations

import numpy as np
import pandas as pd
import streamlit as st

from twcore.analysis import matching
from twcore.analysis.hiding import kept_topics
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_keys, topic_labels
from twcore.analysis.terms import top_words
from twcore.annotations import with_names
from twcore.schema import Array, TopicData
from twcore.ui import annotating, markup, models, panels
from twcore.ui.markup import Item, plain

MOST_MODELS, _PER_PAGE = 8, 6


def opened(key: str) -> TopicData:
    """Another of the visitor's models, under their annotations."""
    data = models.get(key).data.overlay(title=models.offered()[key])
    annotating.synchronise(data)
    return with_merges(annotating.annotated(data))


def pairs(data: TopicData, other: TopicData) -> None:
    (one, two), by_documents = (
        matching.matches(data, other),
        matching.document_similarities(data, other),
    )
    rows, others = kept_topics(data)[one], kept_topics(other)[two]
    table = {
        "Words": matching.word_similarities(data, other)[one, two],
        "Documents": np.nan if by_documents is None else by_documents[one, two],
        "This model": [topic_labels(data)[row] for row in rows],
        "The other": [topic_labels(other)[row] for row in others],
        "Its words here": [top_words(data, 6)[row] for row in rows],
        "Its words there": [top_words(other, 6)[row] for row in others],
    }
    number = st.column_config.NumberColumn(format="%.2f")
    columns = {"Words": number, "Documents": number}
    st.dataframe(pd.DataFrame(table).dropna(axis=1), hide_index=True, column_config=columns)


def unmatched(data: TopicData, matched: Array, key: str, is_open: bool) -> None:
    rows = np.delete(kept_topics(data), matched)
    chips = markup.topic_chips(data, rows, [""] * len(rows))
    lines = [
        Item([chip if is_open else chip._replace(target=None)], top_words(data, 10)[row], [])
        for row, chip in zip(rows, chips, strict=True)
    ]
    if lines:
        panels.item_list(lines, key, _PER_PAGE)
    else:
        st.caption("Each of its topics has a match.")


def carry_names(data: TopicData, other: TopicData) -> None:
    """Names go from the open model to the other one, once the visitor has ticked them."""
    given, there = (model.annotations.current("names") for model in (data, other))
    one, two = matching.matches(data, other)
    records = [
        {
            "Carry": topic_keys(other)[partner] not in there,
            "Name": name,
            "To": topic_labels(other)[partner],
            "Whose words are": top_words(other, 8)[partner],
            "topic": int(other.topic_ids[partner]),
        }
        for row, partner in zip(kept_topics(data)[one], kept_topics(other)[two], strict=True)
        if (name := given.get(topic_keys(data)[row]))
        not in (None, there.get(topic_keys(other)[partner]))
    ]
    if not records:
        st.caption("No matched topic of this model has a name of yours that the other still lacks.")
        return
    shown = ["Carry", "Name", "To", "Whose words are"]
    table = st.data_editor(
        pd.DataFrame(records), hide_index=True, column_order=shown, disabled=[*shown[1:], "topic"]
    )
    names = dict(table.loc[table["Carry"], ["topic", "Name"]].to_numpy().tolist())
    st.button(
        f"Give {plain(other.title)} these {len(names)} names",
        on_click=annotating.edit,
        args=(other, with_names, names),
        disabled=not names,
    )
