"""The list of documents beside the map: a search's, a region's or else the current topic's."""

from __future__ import annotations

import numpy as np
import streamlit as st

from twcore.analysis import groups, search, shares, words
from twcore.analysis.arrays import best
from twcore.analysis.documents import ranked_documents
from twcore.analysis.hiding import is_shown
from twcore.analysis.names import topic_labels
from twcore.figures.bars import amount
from twcore.figures.documents import found_documents
from twcore.figures.point_map import Box
from twcore.schema import Array, TopicData
from twcore.ui import markup, panels
from twcore.ui.markup import plain
from twcore.ui.session import View

_TOPICS, _WORDS = 3, 8


def current_document(view: View, query: str) -> int:
    """The chosen document or, until there is one, the first in the list beside the map."""
    if view.place.document is not None:
        return view.place.document
    if not query and len(ranked := ranked_documents(view.data, view.row, view.where)):
        return int(ranked[0])
    return int(search.found(view.data, view.where, query).argmax())


def draw(view: View, query: str, region: Box | None) -> None:
    data = view.data
    if not query and region is None:
        with st.card(f"Documents of {plain(topic_labels(data)[view.row])}", height="content"):
            panels.topic_documents(view, view.where, "found")
        return
    found = found_documents(data, view.where, query, region)
    rows = np.flatnonzero(found)
    reasons = ["in the region"] * (region is not None) + [f"with {plain(query)}"] * bool(query)
    with st.card(f"{len(rows):,} documents {' '.join(reasons)}", height="content"):
        if not len(rows):
            st.info("Nothing is found. Try fewer words, a stem such as tax\\*, or a wider filter.")
            return
        panels.chips(_summary(data, found), "summary")
        st.caption("Their largest topics, and the words that set them apart from the rest.")
        subject = (query, region, view.where)
        panels.document_list(
            data, rows, "found", subject, find=lambda text: search.match_spans(text, query)
        )


def _summary(data: TopicData, found: Array) -> list[markup.Chip]:
    means = shares.mean_shares(data, found)
    rows = best(np.where((means != 0) & is_shown(data), np.abs(means), -np.inf), _TOPICS)
    chips = markup.topic_chips(data, rows, [amount(means[r], data.signed_documents) for r in rows])
    if data.counts is not None:
        terms = groups.distinctive_words(data, found, _WORDS)["term"]
        chips += markup.word_chips(data, words.columns_of(data, terms))
    return chips
