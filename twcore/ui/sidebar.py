"""The sidebar: the model, the current topic with its name and tidying, the filter, and saving."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from twcore.analysis import shares
from twcore.analysis.documents import unassigned_ids
from twcore.analysis.hiding import denominator_note, kept_topics
from twcore.analysis.names import short_names
from twcore.analysis.notes import model_notes
from twcore.analysis.selection import grouping, groupings
from twcore.annotations import MAX_NAME_LENGTH, to_json, with_names
from twcore.errors import TopicloomError
from twcore.ui import annotating, models, panels, session, tidying
from twcore.ui.markup import plain
from twcore.ui.place import regrouped
from twcore.ui.session import View, bound, choice, choose

_NAMED = 8


def draw(view: View) -> None:
    with st.sidebar:
        _model(view)
        _topic(view)
        if view.data.n_documents:
            _filter(view)
        if note := denominator_note(view.data, view.where):
            st.caption(note)
        _popover(view, "About this model", "info", _about)
        _popover(view, "Save and restore", "save", _saving)


def _popover(view: View, label: str, icon: str, fill: Callable[[View], None]) -> None:
    """A closed one is left empty: every element costs the browser time on each click."""
    opener = st.popover(
        label, icon=f":material/{icon}:", width="stretch", key=icon, on_change="rerun"
    )
    if opener.open:
        with opener:
            fill(view)


def _about(view: View) -> None:
    st.markdown("\n\n".join(map(plain, model_notes(view.data))))


def _model(view: View) -> None:
    data, offered = view.data, models.offered()
    if len(offered) > 1:
        keys = {title: key for key, title in offered.items()}
        title = offered[view.place.model]
        st.selectbox(
            "Model", **choice("model", list(keys), title, lambda new: session.open_model(keys[new]))
        )
    else:
        st.subheader(plain(data.title), anchor=False)
    outliers = " and outliers" * (data.outlier_id is not None)
    sizes = f"{len(kept_topics(data)):,} topics{outliers} · {len(data.vocab):,} terms"
    st.caption(f"{plain(data.method)}  \n{sizes}")


def _topic(view: View) -> None:
    data, is_chosen = view.data, view.place.topic is not None
    chooser = session.topic_choice(
        "topic", data, view.row if is_chosen else None, lambda new: choose(topic=new, term=None)
    )
    st.selectbox("Topic", placeholder="Choose one to name it", **chooser)
    if not is_chosen:
        return
    name = short_names(data)[view.row]
    st.text_input(
        "Its name",
        name,
        MAX_NAME_LENGTH,
        help="Press Enter to rename the topic everywhere. An empty name restores the default.",
        **tidying.text_box(view, "name", name, with_names),
    )
    _popover(view, "Note, merge, junk", "edit_note", tidying.draw)


def _filter(view: View) -> None:
    data, place = view.data, view.place
    if place.by is not None:
        columns = list(dict.fromkeys([*groupings(data, place.date_format), place.by]))
        st.selectbox(
            "Group by", **choice("by", columns, place.by, lambda by: choose(**regrouped(by)))
        )
        st.multiselect(
            "Only these groups",
            grouping(data, place.by).labels,
            place.groups,
            placeholder="All groups",
            **bound("groups", list(place.groups), lambda groups: choose(groups=tuple(groups))),
        )
    passing, unassigned = shares.document_counts(data, view.where)
    count = f"**{passing:,}** of {data.n_documents:,} documents"
    which = None
    if unassigned:
        count += f"  \n{unassigned:,} of them unassigned, and left out of shares and maps"
        ids = plain(", ".join(unassigned_ids(data, view.where, _NAMED)))
        which = f"They have no known word or no weight: {ids}{', …' * (unassigned > _NAMED)}"
    st.caption(count, help=which)


def _saving(view: View) -> None:
    data = view.data
    where = (
        "on this computer" if models.is_local() else "in this browser, and no one else sees them"
    )
    st.caption(f"Names, notes and other annotations are kept as you make them, {where}.")

    st.download_button(
        "Download the annotations",
        lambda: to_json(data.annotations, data.fingerprint),
        panels.file_name(data, "-annotations.json"),
        on_click="ignore",
    )
    panels.bundle_button(view, "Download a bundle: model, texts and annotations")
    st.file_uploader(
        "Restore annotations",
        "json",
        key="names-file",
        on_change=lambda: _restore(view),
        max_upload_size=20,
    )
    if st.session_state["names-file"] is not None:
        show, message = st.session_state["restored"]
        show(plain(message))


def _restore(view: View) -> None:
    if (file := st.session_state["names-file"]) is not None:
        try:
            annotating.restore(view.data, file.getvalue())
            st.session_state["restored"] = (st.success, "The annotations are restored.")
        except TopicloomError as error:
            st.session_state["restored"] = (st.error, str(error))
