"""What every page runs inside: navigation, the link, the sidebar and notices."""

from __future__ import annotations

import functools
import gc
import threading
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from twcore.analysis import inference
from twcore.layout import PAGES, SECTIONS
from twcore.schema import TopicData
from twcore.ui import annotating, browser, charts, downloads, models, offers, session, sidebar
from twcore.ui.map_jobs import MAKER
from twcore.ui.markup import plain
from twcore.ui.panels import explained
from twcore.ui.session import View
from twcore.ui.uploads import shelf

# No Material icons: as a tab's icon, Streamlit fetches those from another site.
_ICON = "🧵"
_STYLE = f"<style>{Path(__file__).with_name('assets').joinpath('app.css').read_text()}</style>"
_WARM_UP_DELAY_SECONDS = 2


def _navigation() -> tuple[StreamlitPage, dict[str, StreamlitPage]]:
    folder = models.app_folder() / "pages"  # a deployed site has only the pages that it offers

    def page(name: str, title: str, **options: Any) -> StreamlitPage:
        return st.Page(folder / f"{name}.py", title=title, **options)

    pages = {n: page(n, title) for n, title in PAGES.items() if (folder / f"{n}.py").exists()}
    # The first page lives at the root, where Streamlit no longer answers to its own name.
    pages["topics"] = page("topics", "Topics", url_path="home", default=True)
    menu = {
        section: [pages[n] for n in titles if n in pages] for section, titles in SECTIONS.items()
    }
    menu[""].append(page("topics", "Topics", visibility="hidden"))
    return st.navigation(
        {section: own for section, own in menu.items() if own}, position="top"
    ), pages


def run() -> None:
    current, pages = _navigation()
    title = f"{current.title} · Topicloom"
    st.set_page_config(title, _ICON, layout="wide", initial_sidebar_state=280)
    st.html(_STYLE)
    browser.watch_address()
    browser.help_the_keyboard()
    if not models.recognise_visitor(st.query_params.get("model", "")):
        st.caption("Looking for your upload …")
        st.stop()
    unknown = session.read_link()
    wanted = pages.get(st.session_state.pop("next page", ""), pages[current.url_path or "topics"])
    if wanted.url_path != current.url_path:
        st.switch_page(wanted)
    charts.enter_page(current.title)
    annotating.begin_run()
    not_kept = annotating.synchronise(session.view().model.data)
    view = session.view()
    _show_notices([*view.data.warnings, *filter(None, [not_kept])], unknown)
    _name_the_page(current)
    sidebar.draw(view)
    offers.clear()
    st.session_state["shell"] = True
    with explained():
        current.run()
    if st.sidebar.button("Download from this page", icon=":material/download:", width="stretch"):
        downloads.from_this_page(view)
    session.write_link(view)
    _prepare_ahead(view)


def _name_the_page(page: StreamlitPage) -> None:
    """The menu marks the current page only if that is not in a drop-down."""
    for section, titles in SECTIONS.items():
        if section and page.url_path in titles:
            st.markdown(f":gray[{section} ›] **{page.title}**")


def _show_notices(notices: list[str], unknown: list[str]) -> None:
    if unknown:
        notices.append(
            f"The link asks for what is not here, which is ignored: {'; '.join(unknown)}."
        )
    if any(problem.startswith(f"model {shelf.PREFIX}") for problem in unknown):
        notices.append(
            "An upload opens only in the browser that it came from, until it is deleted."
        )
    slot = st.empty()  # always there, or the whole page would move and be drawn anew
    if notices:
        slot.warning("\n\n".join(map(plain, notices)), icon=":material/warning:")


def enter() -> View:
    """Every page's first call.

    If the first visit after a start is a link to a page, Streamlit runs that page's file without
    app.py. Declaring the navigation and starting over puts that right.
    """
    if not st.session_state.pop("shell", False):
        _navigation()
        st.rerun()
    return session.view()


def _prepare_ahead(view: View) -> None:
    """Once a model's first page is drawn, start on what its other pages will need."""
    if not view.model.is_warm:
        view.model.is_warm = True
        MAKER.make_all(view.model)
        timer = threading.Timer(_WARM_UP_DELAY_SECONDS, _warm_up, [view.model.data])
        timer.daemon = True
        timer.start()


def _warm_up(data: TopicData) -> None:
    inference.warm_up(data)
    _freeze_libraries()


@functools.cache
def _freeze_libraries() -> None:
    """Take what is loaded out of the collector's sight, or every tenth click pays to scan it."""
    gc.freeze()
