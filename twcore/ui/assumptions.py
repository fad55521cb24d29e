"""The choice of clusters and controls, and what the metadata suggest about them."""

from __future__ import annotations

import streamlit as st

from twcore.analysis import confounds
from twcore.analysis.selection import base_columns, groupings
from twcore.ui.markup import plain
from twcore.ui.session import View, bound, choose

GIVEN = "Intervals are 95%, and take the fitted topics as given."


def cluster_choice(view: View, label: str = "Cluster errors by") -> None:
    cluster = view.place.cluster
    columns = list(dict.fromkeys([None, *view.data.metadata, cluster]))
    st.selectbox(
        label,
        columns,
        columns.index(cluster),
        lambda column: "Nothing" if column is None else column,
        placeholder="Nothing",
        help="Documents that share a value, as paragraphs share a speech, are not independent.",
        **bound("cluster", cluster, lambda column: choose(cluster=column)),
    )


def adjust_choice(view: View) -> None:
    place = view.place
    columns = [name for name in groupings(view.data, place.date_format) if name != place.by]
    st.multiselect(
        "Adjust for",
        list(dict.fromkeys([*columns, *place.adjust])),
        place.adjust,
        placeholder="Nothing",
        help="Compare documents that are alike in these, such as those of one decade.",
        **bound("adjust", list(place.adjust), lambda names: choose(adjust=tuple(names))),
    )


def suggestions(view: View, confound: str | None = None, harm: str = "") -> None:
    """``harm`` is what ignoring clusters does, if that is not to narrow an interval."""
    place, likely = view.place, confounds.likely_cluster(view.data)
    # A place of its own for each, so that when one goes the keyboard's focus is next to the other.
    both = st.container(gap="xsmall")
    first, second = both.empty(), both.empty()
    if place.cluster is None and likely is not None and likely[0] != place.by:
        column, widening = likely
        harm = harm or f"intervals may be about {widening:.1f} times too narrow"
        with first:
            text = f"Documents of one {plain(column)} are alike, so {harm}."
            _suggest(text, f"Cluster by {plain(column)}", cluster=column)
    held = {column for name in place.adjust for column in base_columns(view.data, name)}
    if confound and not held & base_columns(view.data, confound):
        with second:
            text = "These groups are from different times, which alone can make them differ."
            _suggest(text, f"Adjust for {plain(confound)}", adjust=(*place.adjust, confound))


def _suggest(text: str, action: str, **choices: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/warning:] {text}", width="content")
        st.button(action, on_click=choose, kwargs=choices)
