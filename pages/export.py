"""What can I take away: a report, tables, and figures for a paper?"""

import contextlib
from functools import partial
from typing import Any

import streamlit as st

from twcore import figures, tables
from twcore.analysis.groups import focused_group, group_sizes
from twcore.analysis.hiding import shown_topics
from twcore.errors import TopicloomError
from twcore.export import report, workbooks
from twcore.figures.grids import PANELS_PER_PAGE
from twcore.ui import charts, downloads, panels, session, shell
from twcore.ui.markup import plain

view = shell.enter()
data, place = view.data, view.place
ranked: dict[str, Any] = {"relevance": place.relevance}
filtered: dict[str, Any] = {"where": view.where}

test: dict[str, Any] = {"cluster": place.cluster, "date_format": place.date_format}
design = None
if place.by is not None and (
    place.against or place.cluster or place.adjust or place.view == "differences"
):
    # The test that is set up on the Groups page goes along.
    with contextlib.suppress(TopicloomError):
        group = focused_group(data, place.by, place.focus, view.where)
        against = None if place.against == group else place.against
        options: dict[str, Any] = test | {
            "group": group,
            "against": against,
            "adjust": place.adjust,
        }
        design = tables.differences(data, by=place.by, **options)["design"][0]
        test = options
test["time"] = place.time

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(
        f"**Your test goes along:** {plain(design)}."
        if design
        else "The report and the workbook include no test of a difference.",
        width="content",
    )
    if place.by is not None:
        way = "page=groups&view=differences"
        st.button("Change it" if design else "Set one up", on_click=session.follow, args=[way])

left, right = st.columns(2)
with left, st.card("A report to send"):
    st.caption(
        "One HTML file that opens anywhere, offline: the clickable map, every topic with its note, "
        "groups, timeline, diagnostics and methods. It describes the whole corpus."
    )
    quotes = st.toggle("Quote each topic's best documents", True, disabled=data.texts is None)
    grouped = place.by is not None and st.toggle(
        f"Show the groups by {plain(place.by)}",
        bool(design) or place.by == report.usual_column(data, quotes),
    )
    st.download_button(
        "Download the report",
        partial(
            report.report,
            data,
            "excerpts" if quotes else "none",
            place.by if grouped else "",
            **test,
        ),
        panels.file_name(data, ".html"),
        type="primary",
        on_click="ignore",
    )

with right, st.card("Tables"):
    choices = {
        "Topics": partial(tables.topics, data, **filtered),
        "Each topic's terms": partial(tables.terms, data, top=30, ranking=place.ranking, **ranked),
        "Ranked words, a column for each topic": partial(tables.ranked_words, data, **ranked),
        "Diagnostics": partial(tables.diagnostics, data),
    }
    if data.n_documents:
        choices["Documents with their topics"] = partial(tables.shares_by_name, data, **filtered)
    name = st.selectbox("Table", list(choices), label_visibility="collapsed")
    downloads.table_buttons(view, name, choices[name])
    st.download_button(
        "All tables in one workbook",
        partial(workbooks.workbook, data, place.by, view.where, **test),
        panels.file_name(data, "-tables.xlsx"),
        on_click="ignore",
    )
    st.caption("Each page's own charts and tables are under **Download from this page**.")

with st.card("Figures for a paper", height="content"), panels.explained():
    grids: dict[str, Any] = {
        "Every topic's terms": partial(figures.term_grid.parts, ranking=place.ranking, **ranked),
        "Every topic's cloud": figures.cloud_grid.parts,
    }
    if place.by is not None and data.n_documents:
        grids["Every group's topics"] = partial(
            figures.group_topic_grid.parts, by=place.by, **filtered
        )
        grids["Every group's cloud"] = partial(
            figures.group_cloud_grid.parts, by=place.by, **filtered
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Figure", list(grids), width=220)
        by = place.by if "group" in name else None
        count = len(shown_topics(data) if by is None else group_sizes(data, by, view.where))
        grid = grids[name](data, page=panels.page_number(count, PANELS_PER_PAGE, "panels", name))
    downloads.figure_buttons(view, name, grid)
    charts.draw(grid, "grid", name)
