"""One visitor's state: the model that they have open, and their place in it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels
from twcore.analysis.topics import commonest_topic
from twcore.schema import Filter, TopicData
from twcore.ui import annotating, models
from twcore.ui import place as places
from twcore.ui.models import OpenModel
from twcore.ui.place import Place


@dataclass(frozen=True, eq=False)
class View:
    """What a page shows: the model under this visitor's annotations, and their choices."""

    model: OpenModel
    data: TopicData
    place: Place

    @property
    def where(self) -> Filter | None:
        return self.place.where

    @property
    def topic(self) -> int:
        """The chosen topic or, for a page that needs one before that, the commonest."""
        return commonest_topic(self.data) if self.place.topic is None else self.place.topic

    @property
    def row(self) -> int:
        return self.data.row_of(self.topic)


def place() -> Place:
    return st.session_state["place"]


def view() -> View:
    model = models.get(place().model)
    return View(model, with_merges(annotating.annotated(model.data)), place())


def choose(**choices: Any) -> None:
    st.session_state["place"] = replace(place(), **choices)
    st.session_state.pop("link problems", None)


def open_model(key: str) -> None:
    st.session_state["place"] = places.start(key, models.get(key).data)
    st.session_state.pop("link problems", None)


def show_model(key: str) -> None:
    open_model(key)
    follow("page=topics")


def follow(target: str) -> None:
    """Act on a click. If the target has ``add``, its word joins or leaves the chosen words."""
    link, now = parse_qs(target, keep_blank_values=True), view()
    annotating.act(now.data, link)
    chosen, _ = places.follow(now.place, link, now.data)
    if "add" in link and "word" in link:
        before, clicked = now.place.words, chosen.words
        kept = [word for word in before + clicked if (word in before) != (word in clicked)]
        chosen = replace(chosen, words=tuple(kept[-places.MAX_WORDS :]))
    if "focus" in link and chosen.focus not in chosen.groups:  # the filter would hide that group
        chosen = replace(chosen, groups=())
    if "row" in link:
        st.session_state["paste"] = False
    choose(**vars(chosen))
    if "page" in link:
        st.session_state["next page"] = link["page"][0]


def read_link() -> list[str]:
    """Take the place from the address if that is new, and return what it wrongly asks for."""
    link = {name: st.query_params.get_all(name) for name in st.query_params}
    offered = models.offered()
    if "place" in st.session_state and place().model not in offered:  # removed, or expired
        open_model(next(iter(offered)))
    # Moving to another page empties the address, and the place must outlast that.
    if "place" not in st.session_state or link not in ({}, st.session_state.get("link")):
        key = link.get("model", [models.first()])[0]
        open_model(key if key in offered else next(iter(offered)))
        problems = [f"model {key[:80]}"]
        if key in offered:  # another model's ids would mean other topics
            chosen, problems = places.follow(place(), link, models.get(key).data)
            choose(**vars(chosen))
        st.session_state["link problems"], st.session_state["link"] = problems, link
    return list(st.session_state.get("link problems", []))


def write_link(now: View) -> None:
    link = places.to_link(now.place, now.data)
    if link != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(link)
    st.session_state["link"] = link


def bound(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget whose default is part of the place, and which reports changes to it.

    When the place changes by other means, the widget is replaced. Writing to its state instead is
    lost if the run is interrupted, and the browser then reports the old value as a new choice.
    """
    records = st.session_state.setdefault("bound", {})
    record = records.setdefault(name, {"shown": value, "number": 0})
    if record["shown"] != value:
        record = records[name] = {"shown": value, "number": record["number"] + 1}
    key = f"{name}--{record['number']}"

    def report() -> None:
        # Streamlit also calls this for a widget that is gone, if the browser sends any event
        # before it learns of that. The widget's own record shows that nothing was changed.
        if st.session_state[key] != record["shown"]:
            record["shown"] = st.session_state[key]
            on_change(record["shown"])

    return {"key": key, "on_change": report}


def choice(
    name: str, options: list[str], value: str, on_change: Callable[[str], None]
) -> dict[str, Any]:
    """``bound`` for a selectbox."""
    return {"options": options, "index": options.index(value), **bound(name, value, on_change)}


def topic_choice(
    name: str, data: TopicData, row: int | None, on_change: Callable[[int | None], None]
) -> dict[str, Any]:
    """``choice`` among the topics, by label. With ``row`` None, none is chosen."""
    labels = topic_labels(data)
    ids = dict(zip(labels, data.topic_ids.tolist(), strict=True))
    value = None if row is None else labels[row]
    widget = bound(name, value, lambda label: on_change(ids.get(label)))
    return {"options": labels, "index": row, **widget}


def views(name: str, titles: dict[str, str]) -> str:
    """A row of a page's views, by the names that links give them. Returns the one to show."""
    shown = place().view if place().view in titles else next(iter(titles))
    assert shown is not None
    st.segmented_control(
        "View",
        list(titles),
        default=shown,
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **bound(name, shown, lambda view: choose(view=view)),
    )
    return shown
