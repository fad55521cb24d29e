"""Which topics rise and fall, and how do their words change?"""

from typing import Any

import streamlit as st

from twcore import figures, tables
from twcore.analysis import periods, timeline
from twcore.analysis.hiding import shown_topics
from twcore.analysis.names import topic_labels
from twcore.figures.timeline import MOST_LINES
from twcore.figures.timeline_panels import PANELS_PER_PAGE
from twcore.ui import assumptions, charts, panels, session, shell, time_controls
from twcore.ui.markup import plain

VIEWS = {"lines": "Lines", "stacked": "Stacked", "groups": "By group", "grid": "All topics"}

view = shell.enter()
data, place, label = view.data, view.place, plain(topic_labels(view.data)[view.row])
with st.container(horizontal=True, vertical_alignment="center"):
    kind = session.views("time-view", {k: v for k, v in VIEWS.items() if k != "groups" or place.by})
    settings = time_controls.draw(view)
division = time_controls.division(view)
found = periods.periods(data, division)
has_documents = found.codes is not None
if has_documents:
    assumptions.suggestions(view)
common: dict[str, Any] = {"where": view.where, **place.timing}
tuned: dict[str, Any] = {**common, **settings.tunings}

left, right = (st.container(), None) if kind == "grid" else st.columns([12, 8])
title = f"{label}, by {plain(place.by)}" if kind == "groups" else "Topics over time"
with left, st.card(title) as card, panels.explained():
    with card.header_extras:
        panels.table_button(
            view, "timeline", lambda: tables.timeline(data, cluster=place.cluster, **tuned)
        )
    if kind == "grid":
        page = panels.page_number(len(shown_topics(data)), PANELS_PER_PAGE, "grid-page")
        chart = figures.timeline_grid.parts(
            data, measure=settings.measure, page=page, cluster=place.cluster, **common
        )
    else:
        chart = figures.topic_timeline.parts(
            data,
            [view.topic] if kind == "groups" else settings.topics,
            measure=settings.measure,
            by=place.by if kind == "groups" else None,
            stacked=kind == "stacked",
            marked=(int(data.topic_ids[view.row]), place.when or ""),
            cluster=place.cluster,
            **tuned,
        )
    charts.draw(chart, "timeline-grid" if kind == "grid" else "lines", "Topics over time")
    notes = [
        "Each panel has its own scale." if kind == "grid" else "A period's tooltip has its words.",
        "Click a period for its documents.",
        f"At most the {MOST_LINES} largest groups are drawn." * (kind == "groups"),
        assumptions.GIVEN * (has_documents and kind != "stacked" and settings.measure == "share"),
        "A pale period is one that the corpus covers only in part."
        * bool(timeline.partial(data, division, view.where).any()),
        plain(timeline.undated_note(data, division, view.where)),
    ]
    st.caption(" ".join(filter(None, notes)))

if right is not None:
    with right, st.card("Rising and falling") as card, panels.explained():
        trend: dict[str, Any] = {
            "date_format": place.date_format,
            "cluster": place.cluster,
            "where": view.where,
        }
        trends = figures.topic_trends.parts(data, place.time, top=16, **trend)
        with card.header_extras:
            panels.table_button(
                view, "trends", lambda: tables.trends(data, along=place.time, **trend)
            )
        charts.draw(trends, "trends", "The topics that rise and fall most")
        st.caption(
            "The steepest straight lines through all documents; they miss a rise that a fall "
            "has undone. p is corrected for the number of topics, and a hollow dot may be chance."
        )

left, right = st.columns([12, 8])
with left, st.card(f"Words of {label}", height="content"), panels.explained():
    pole = panels.pole_choice(data)
    ranks = figures.word_ranks.parts(data, view.topic, pole=pole, **tuned)
    charts.draw(ranks, "ranks", "Ranks of the topic's words through time")
    basis = "the model's own slices" if division.period == periods.MODEL else "class-based TF-IDF"
    st.caption(
        f"Each word's rank among a period's top ten, by {basis}. Click one to read it in use."
    )

if found.codes is not None:
    with right, st.card("Its documents", height="content"), panels.explained():
        among, title = time_controls.chosen_documents(view, division, kind == "groups")
        if kind == "groups" and place.focus is not None:
            st.caption(plain(title))
        panels.documents_among(view, among, "period-documents", (title, view.where), pole)
