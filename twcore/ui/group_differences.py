"""The Groups page's view of differences: their sizes, how sure they are, their words and texts."""

from __future__ import annotations

import functools
from typing import Any

import streamlit as st

from twcore import figures, tables
from twcore.analysis import confounds, effects, groups, words
from twcore.analysis.dates import time_columns
from twcore.analysis.hiding import shown_topics
from twcore.analysis.names import topic_labels
from twcore.analysis.quantities import numeric_columns
from twcore.analysis.selection import FEW_VALUES, coarser
from twcore.figures.figure import target
from twcore.figures.forest import MOST_TOPICS
from twcore.figures.groups import GROUPS_PER_PAGE
from twcore.ui import assumptions, charts, markup, panels
from twcore.ui.group_profile import group_choice
from twcore.ui.markup import plain
from twcore.ui.session import View, bound, choose

_WORDS = 18


def draw(view: View, by: str, group: str) -> None:
    data, place = view.data, view.place
    names = [name for name in groups.group_sizes(data, by, view.where) if name != group]
    against = place.against if place.against in names else None
    can_slope = by in numeric_columns(data) or by in time_columns(data)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        is_trend = can_slope and st.toggle("As a trend", len(names) > FEW_VALUES, f"slope-{by}")
        st.selectbox("Group", **group_choice(view, by, group))
        st.selectbox(
            "Against",
            [None, *names],
            [None, *names].index(against),
            lambda name: "All the others" if name is None else name,
            placeholder="All the others",
            **bound("against", against, lambda name: choose(against=name)),
        )
        assumptions.cluster_choice(view)
        assumptions.adjust_choice(view)
    confound = confounds.likely_confound(data, by, group, against, view.where, place.date_format)
    assumptions.suggestions(view, None if is_trend else confound)
    left, right = st.columns([11, 9])
    with left:
        _forest(view, by, None if is_trend else group, against)
    with right:
        _means(view, coarser(data, by, place.date_format) if is_trend else by)
        with st.card(f"Words of {plain(group)}", height="content"), panels.explained():
            _words(view, by, group, against)
    with st.container(), panels.explained():
        _documents(view, by, group, against)


def _forest(view: View, by: str, group: str | None, against: str | None) -> None:
    data, place, notes = view.data, view.place, [assumptions.GIVEN]
    design: dict[str, Any] = {"cluster": place.cluster, "adjust": place.adjust, "where": view.where}
    design["date_format"] = place.date_format
    title = f"Trends along {plain(by)}" if group is None else "Differences in every topic"
    with st.card(title, height="content") as card, panels.explained():
        if group is None:
            forest = figures.topic_trends.parts(data, by, **design)
            table = functools.partial(tables.trends, data, along=by, **design)
        else:
            forest = figures.group_differences.parts(data, by, group, against=against, **design)
            design |= {"by": by, "group": group, "against": against}
            table = functools.partial(tables.differences, data, **design)
            test = effects.Design(view.where, place.cluster, place.adjust, place.date_format)
            if fewest := effects.difference(data, by, group, against, test).fewest:
                unit = "documents" if place.cluster is None else "clusters"
                notes.append(f"**One side has only {fewest} {unit}, which makes them wide.**")
        with card.header_extras:
            panels.table_button(view, "trends" if group is None else "differences", table)
        charts.draw(forest, "forest", "Each topic's estimate with its interval")
        count = len(shown_topics(data))
        notes.append(f"p is corrected for {count:,} topics, and a hollow dot may be chance.")
        notes += [f"The {MOST_TOPICS // 2} at either end are shown."] * (count > MOST_TOPICS)
        st.caption(f"{' '.join(notes)} Click a topic to see its groups and texts.")


def _means(view: View, by: str) -> None:
    data, cluster = view.data, view.place.cluster
    with st.card(plain(topic_labels(data)[view.row]), height="content") as card:
        with card.header_extras:
            panels.table_button(
                view,
                "groups",
                lambda: tables.groups(data, by=by, cluster=cluster, where=view.where),
            )
        count = len(groups.group_sizes(data, by, view.where))
        page = panels.page_number(count, GROUPS_PER_PAGE, "means-page", (by, view.where))
        means = figures.group_means.parts(
            data, by, view.topic, cluster=cluster, page=page, where=view.where
        )
        charts.draw(means, "means", "The topic's mean in each group")
        st.caption(
            "Its mean in each group, not adjusted for anything. The line is the overall mean."
        )


def _words(view: View, by: str, group: str, against: str | None) -> None:
    data, where = view.data, {"In this topic": view.row, "Overall": None}
    for number, (title, row) in enumerate(where.items()):
        terms = effects.side_words(data, by, group, against, view.where, _WORDS, row)["term"]
        chips = markup.word_chips(data, words.columns_of(data, terms))
        mains = words.word_topics(data)[words.columns_of(data, terms)]
        ids = data.topic_ids[mains if row is None else [row] * len(terms)]
        chips = [
            chip._replace(target=target(topic=topic, term=chip.label))
            for chip, topic in zip(chips, ids, strict=True)
        ]
        st.caption(title if chips else f"{title}: no word stands out.")
        panels.chips(chips, f"group-words-{number}")


def _documents(view: View, by: str, group: str, against: str | None) -> None:
    data = view.data
    sides = effects.sides(data, by, group, against, view.where)
    pole = panels.pole_choice(data)
    titles = (group, against or "All the others")
    for number, (column, title, side) in enumerate(zip(st.columns(2), titles, sides, strict=True)):
        heading = f"{plain(title)}: {plain(topic_labels(data)[view.row])}"
        with column, st.card(heading, height="content"), panels.explained():
            panels.documents_among(view, side, f"side-{number}", (by, titles, view.where), pole)
