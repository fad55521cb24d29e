"""The sidebar: the model, the current topic and its name, the filter, and saving."""

from __future__ import annotations

import streamlit as st

from twcore.analysis import shares
from twcore.analysis.names import short_names, topic_labels
from twcore.analysis.notes import model_notes
from twcore.analysis.selection import grouping
from twcore.annotations import MAX_NAME_LENGTH, to_json
from twcore.errors import TopicloomError
from twcore.ui import models, names, panels, session
from twcore.ui.markup import plain
from twcore.ui.session import View, bound, choice, choose


def draw(view: View) -> None:
    with st.sidebar:
        _model(view)
        _topic(view)
        if view.data.n_documents:
            _filter(view)
        # Closed popovers are left empty: every element costs the browser time on each click.
        popovers = [("About this model", "info", _about), ("Save and restore", "save", _saving)]
        for label, icon, fill in popovers:
            popover = st.popover(
                label, icon=f":material/{icon}:", width="stretch", key=icon, on_change="rerun"
            )
            if popover.open:
                with popover:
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
    sizes = f"{len(shares.real_topics(data)):,} topics{outliers} · {len(data.vocab):,} terms"
    st.caption(f"{plain(data.method)}  \n{sizes}")


def _topic(view: View) -> None:
    data, topic, labels = view.data, view.place.topic, topic_labels(view.data)

    def choose_topic(label: str) -> None:
        choose(topic=int(label.partition(" ")[0]))

    st.selectbox("Topic", **choice("topic", labels, labels[view.row], choose_topic))
    # A key of its own for each topic and name, so that typed text can never land on another.
    name = short_names(data)[view.row]
    key = f"name-{data.fingerprint}-{topic}-{data.annotations.names.get(topic)}"
    st.text_input(
        "Its name",
        name,
        MAX_NAME_LENGTH,
        key,
        help="Press Enter to rename the topic everywhere. An empty name restores the default.",
        on_change=lambda: names.rename(data, {topic: st.session_state[key]}),
    )


def _filter(view: View) -> None:
    data, place = view.data, view.place
    if place.by is not None:
        st.selectbox(
            "Group by",
            **choice(
                "by", list(data.metadata), place.by, lambda by: choose(by=by, groups=(), focus=None)
            ),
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
    if unassigned:
        count += f"  \n{unassigned:,} of them unassigned, and left out of shares and maps"
    st.caption(count)


def _saving(view: View) -> None:
    data = view.data
    where = (
        "on this computer" if models.is_local() else "in this browser, and no one else sees them"
    )
    st.caption(f"Each name is kept once you enter it, {where}.")

    st.download_button(
        "Download the names",
        lambda: to_json(data.annotations, data.fingerprint),
        panels.file_name(data, "-names.json"),
        on_click="ignore",
    )
    panels.bundle_button(view, "Download a bundle: model, texts and names")
    st.file_uploader(
        "Restore names",
        "json",
        key="names-file",
        on_change=lambda: _restore(view),
        max_upload_size=2,
    )
    if st.session_state["names-file"] is not None:
        show, message = st.session_state["restored"]
        show(plain(message))


def _restore(view: View) -> None:
    if (file := st.session_state["names-file"]) is not None:
        try:
            names.restore(view.data, file.getvalue())
            st.session_state["restored"] = (st.success, "The names are restored.")
        except TopicloomError as error:
            st.session_state["restored"] = (st.error, str(error))
