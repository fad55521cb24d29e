"""The bars of terms beside the topic map, and the controls of their ranking."""

from __future__ import annotations

import streamlit as st

from twcore import figures, tables
from twcore.analysis.names import topic_labels, topic_notes
from twcore.analysis.terms import FREX, LIBRARY, RELEVANCE, library_words, rankings_of
from twcore.analysis.topics import size_summary
from twcore.ui import charts, panels
from twcore.ui.markup import plain
from twcore.ui.session import View, bound, choose

_RANKINGS = {RELEVANCE: "Relevance", FREX: "FREX", LIBRARY: "The library's own"}
_READINGS = {
    RELEVANCE: "Colour is the term's use in this topic; grey, in all topics together.",
    FREX: "Ranked by FREX: both frequent in this topic (colour) and rare in the others (grey).",
    LIBRARY: "In the library's own order. Colour is this topic; grey, all topics together.",
}


def draw(view: View) -> None:
    data, place = view.data, view.place
    overview = "Strongest terms" if data.signed_terms else "Most salient terms"
    with st.card(overview if place.topic is None else plain(topic_labels(data)[view.row])) as card:
        with card.header_extras.popover("Terms", icon=":material/tune:"):
            top = _settings(view)
        summary, chart, slider = st.empty(), st.container(), st.empty()
        if place.topic is None:
            summary.markdown("Click a topic on the map to see its terms and texts.")
            bars = figures.salient_terms.parts(data, top=top, term=place.term, where=view.where)
        else:
            summary.markdown(_summary(view))
            bars = figures.term_bars.parts(
                data,
                place.topic,
                top=top,
                relevance=place.relevance,
                ranking=place.ranking,
                term=place.term,
                where=view.where,
            )
        with chart:
            charts.draw(bars, "terms", "Top terms")
        if place.topic is not None and place.ranking == RELEVANCE and not data.signed_terms:
            with slider:
                _slider(place.relevance)
        st.caption(f"{_reading(view)} Click a term to see it on the map.")


def _settings(view: View) -> int:
    data, place, terms = view.data, view.place, len(view.data.vocab)
    top = st.number_input(
        "Number of terms", 1, min(terms, 1000), min(terms, 20), key="top", persist_state="session"
    )
    if len(rankings := rankings_of(data)) > 1:
        st.radio(
            "Rank a topic's terms by",
            rankings,
            rankings.index(place.ranking),
            _RANKINGS.__getitem__,
            **bound("ranking", place.ranking, lambda ranking: choose(ranking=ranking)),
        )
    if place.topic is None and not data.signed_terms:
        panels.table_button(
            view, "saliency", lambda: tables.saliency(data, top=top, where=view.where)
        )
    else:
        name = f"lambda-{place.relevance:g}" if place.ranking == RELEVANCE else place.ranking
        panels.table_button(
            view,
            f"terms-{name}",
            lambda: tables.terms(data, top=top, relevance=place.relevance, ranking=place.ranking),
        )
    return top


def _slider(relevance: float) -> None:
    st.slider(
        "Relevance λ: 0 favours terms that only this topic uses, 1 its most frequent",
        0.0,
        1.0,
        relevance,
        0.01,
        **bound("relevance", relevance, lambda value: choose(relevance=round(value, 2))),
    )


def _summary(view: View) -> str:
    lines = [size_summary(view.data, view.row, view.where)]
    if own_words := library_words(view.data, view.row):
        lines.append(f"The library describes it as: {plain(', '.join(own_words))}")
    if note := topic_notes(view.data)[view.row]:
        lines.append(f"**Note:** {plain(note)}")
    return "  \n".join(lines)


def _reading(view: View) -> str:
    if view.data.signed_terms:
        which = "The largest loadings" if view.place.topic is None else "The topic's two poles"
        return f"{which}. Signed loadings are not shares, so they have no relevance or saliency."
    if view.place.topic is None:
        return (
            "Terms that best tell the topics apart: all their use (grey), and their main topic's."
        )
    return _READINGS[view.place.ranking]
