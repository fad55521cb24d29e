"""The controls of the Timeline page, and the question about dates that could be read two ways."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np
import streamlit as st

from twcore.analysis import effects, periods, timeline
from twcore.analysis.arrays import best, positive
from twcore.analysis.dates import DAY_FIRST, MONTH_FIRST, time_column, time_columns
from twcore.analysis.hiding import kept_topics, shown_topics
from twcore.analysis.names import topic_labels
from twcore.analysis.periods import MODEL, Division
from twcore.analysis.selection import selected
from twcore.errors import AmbiguousDatesError, MissingInputError, TopicloomError
from twcore.figures.timeline import Measure, leading_topics
from twcore.schema import Array, Filter
from twcore.ui import assumptions
from twcore.ui.session import View, bound, choice, choose

_BINS, _MOST_TOPICS = "Equal bins", 20
_SLOPES = {"The largest": 0, "Rising most": 1, "Falling most": -1}


@dataclass(frozen=True)
class Settings:
    topics: list[int]
    measure: Measure
    tunings: dict[str, bool]


def draw(view: View) -> Settings:
    with contextlib.suppress(TopicloomError):  # the page says why the dates cannot be used
        _period(view)
    with st.popover("Topics"):
        topics = _topics(view)
    with st.popover("Settings", icon=":material/tune:"):
        counts = st.toggle("Count documents", key="time-counts", persist_state="session")
        _dates(view)
        assumptions.cluster_choice(view)
        tunings = {
            name: st.toggle(
                f"Average a period's words with {what}", True, name, persist_state="session"
            )
            for name, what in [
                ("evolution_tuning", "the period before"),
                ("global_tuning", "the topic's overall"),
            ]
        }
    return Settings(topics, "documents" if counts else "share", tunings)


def _period(view: View) -> None:
    data, place = view.data, view.place
    options = {"The model's slices": MODEL} if data.time_slices is not None else {}
    if place.time or time_columns(data):
        counts = periods.period_counts(data, time_column(data, place.time), place.date_format)
        options |= {f"By {name}": name for name in counts} | {_BINS: _BINS}
    current = _BINS if place.bins else periods.division(data, **place.timing).period
    options |= {} if current in options.values() else {f"By {current}": current}

    def change(title: str) -> None:
        is_binned = title == _BINS
        choose(
            period=None if is_binned else options[title], bins=10 if is_binned else None, when=None
        )

    title = next(title for title, period in options.items() if period == current)
    widget = choice("period", list(options), title, change)
    st.selectbox("Period", label_visibility="collapsed", width=180, **widget)
    if place.bins:
        widget = bound("bins", place.bins, lambda bins: choose(bins=bins, when=None))
        st.number_input(
            "Bins", 1, 1000, place.bins, label_visibility="collapsed", width=130, **widget
        )


def _topics(view: View) -> list[int]:
    """The chosen topics or else the largest or steepest, with the current one among them."""
    data, labels = view.data, topic_labels(view.data)
    names = {int(data.topic_ids[row]): labels[row] for row in shown_topics(data)}
    top = st.number_input("How many", 1, _MOST_TOPICS, 4, key="time-top", persist_state="session")
    which = st.radio(
        "Which", list(_SLOPES), horizontal=True, key="time-which", persist_state="session"
    )
    chosen = st.multiselect(
        "Or these",
        list(names),
        format_func=lambda topic: names.get(topic, str(topic)),
        max_selections=_MOST_TOPICS,
        key=f"time-topics-{view.place.model}",
        width=340,
        persist_state="session",
    )
    chosen = [topic for topic in chosen if topic in names]  # one may be junk or merged by now
    if not chosen and _SLOPES[which]:
        with contextlib.suppress(TopicloomError):  # the page says why there is no trend
            chosen = _steepest(view, _SLOPES[which], top)
    return [*(chosen or leading_topics(data, top, view.where)), view.topic]


def _steepest(view: View, sign: int, count: int) -> list[int]:
    data, place, rows = view.data, view.place, kept_topics(view.data)
    design = effects.Design(view.where, place.cluster, (), place.date_format)
    slopes = effects.trend(data, time_column(data, place.time), design).estimates
    return list(data.topic_ids[rows[best(positive(sign * slopes[rows]), count)]].tolist())


def _dates(view: View) -> None:
    data, place = view.data, view.place
    if not (columns := list(dict.fromkeys([*time_columns(data), *data.metadata]))):
        return
    column = place.time or next(iter(time_columns(data)), None)
    st.selectbox(
        "Dates are in",
        columns,
        None if column is None else columns.index(column),
        **bound(
            "time", column, lambda new: choose(time=new, period=None, when=None, date_format=None)
        ),
    )
    st.text_input(
        "Their format",
        place.date_format or "",
        60,
        placeholder="Recognised, or such as %d/%m/%y",
        **bound(
            "dates", place.date_format or "", lambda new: choose(date_format=new.strip() or None)
        ),
    )


def division(view: View) -> Division:
    try:
        chosen = periods.division(view.data, **view.place.timing)
        periods.periods(view.data, chosen)
    except AmbiguousDatesError as error:
        with st.container(horizontal=True):
            for title, form in [
                ("The day is first", DAY_FIRST),
                ("The month is first", MONTH_FIRST),
            ]:
                st.button(title, on_click=choose, kwargs={"date_format": form})
        raise MissingInputError(
            f"{str(error).partition('. Choose')[0]}. Say which above."
        ) from error
    return chosen


def chosen_documents(view: View, chosen: Division, by_group: bool) -> tuple[Array, str]:
    """(D,) those of the chosen period, or else of the current topic's highest; and their title.

    It draws the box that chooses a period without a pointer.
    """
    data, place = view.data, view.place
    labels, when = periods.periods(data, chosen).labels, place.when
    if when is None or when not in labels:
        means = timeline.course(data, chosen, view.where).means[:, view.row]
        when = labels[int(np.nan_to_num(means, nan=-np.inf).argmax())]
    widget = choice("when", list(labels), when, lambda label: choose(when=label))
    st.selectbox("Period of the documents", label_visibility="collapsed", **widget)
    if by_group and place.by is not None and place.focus is not None:
        where = Filter(chosen.key, (when,), Filter(place.by, (place.focus,)))
        return selected(data, where), f"{when}, {place.focus}"
    return selected(data, Filter(chosen.key, (when,))), when
