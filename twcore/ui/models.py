"""The models that a visitor can open: those offered to everyone, and their own uploads."""

from __future__ import annotations

import contextlib
import functools
import gc
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from twcore.examples import EXAMPLE, VARIANTS, variant_path, variant_title
from twcore.layout import SITE_BUNDLE
from twcore.schema import TopicData
from twcore.storage import bundle, local_store
from twcore.ui import browser
from twcore.ui.uploads import shelf

EXAMPLE_KEY, SITE_KEY = "example", "site"
_TOKEN = "topicloom-visitor"


@dataclass(eq=False)
class OpenModel:
    """One copy for all sessions. ``data`` is swapped for an overlay as each map is finished."""

    data: TopicData
    map_folder: Path | None = None  # where its finished maps are kept
    is_warm: bool = False


_served: dict[str, OpenModel] = {}  # by the key that names a model in links, also after a restart
_is_local = False


def serve_locally(opened: Sequence[tuple[str, TopicData]]) -> None:
    """Only ``topicloom serve`` calls this. Nothing that a visitor sends can make a server local."""
    global _is_local
    _is_local = True
    with contextlib.suppress(OSError):  # without it, maps are made again after each start
        local_store.map_folder().mkdir(parents=True, exist_ok=True)
    for name, data in opened:
        key = name if name not in _served else f"{name}-{len(_served) + 1}"
        _served[key] = OpenModel(data, local_store.map_folder())


def served() -> list[OpenModel]:
    return list(_served.values())


def is_local() -> bool:
    """Whether the server's one user is at this computer, and so may use its disk."""
    return _is_local


def offered() -> dict[str, str]:
    """Each model's key, and a title that no other has."""
    titles = {key: key for key in _served} or _examples()
    for key, title in uploads().items():
        titles[key] = title if title not in titles.values() else f"{title} ({key[-4:]})"
    return titles


def first() -> str:
    """The model that a bare address opens: on this computer, a user's latest before the example."""
    own = list(uploads()) if is_local() and not _served else []
    return own[-1] if own else next(iter(offered()))


def get(key: str) -> OpenModel:
    """``key`` must come from ``offered``."""
    if key in _served:
        return _served[key]
    if key == SITE_KEY:
        return _stored(app_folder() / SITE_BUNDLE)
    if key in VARIANTS:
        return _variant(key)
    own = _shelf()
    return (
        _stored(EXAMPLE) if key == EXAMPLE_KEY or own is None else _uploaded(str(own.bundle(key)))
    )


@functools.cache
def _stored(path: Path) -> OpenModel:
    return OpenModel(bundle.read(path))


def app_folder() -> Path:
    context = get_script_run_ctx()
    assert context is not None
    return Path(context.main_script_path).parent


def _examples() -> dict[str, str]:
    if (site := app_folder() / SITE_BUNDLE).exists():
        return {SITE_KEY: _stored(site).data.title}
    return {EXAMPLE_KEY: _stored(EXAMPLE).data.title} | {
        key: variant_title(key) for key in VARIANTS
    }


@functools.cache
def _variant(key: str) -> OpenModel:
    """It borrows the example's corpus. Its maps are made when a page asks for them."""
    example = _stored(EXAMPLE).data
    borrowed = {name: getattr(example, name) for name in ("corpus", "counts", "credit")}
    return OpenModel(replace(bundle.read(variant_path(key)), **borrowed), is_warm=True)


@st.cache_resource(max_entries=12, ttl=3600, show_spinner="Opening your model")
def _uploaded(path: str) -> OpenModel:
    gc.collect()  # a model that was just dropped to make room is held by cycles
    return OpenModel(bundle.read(Path(path)), Path(path).parent)


def _shelf() -> shelf.Shelf | None:
    if is_local():
        return shelf.own_shelf()
    token = st.session_state.get("token")
    return shelf.visitors_shelf(token) if token else None


def uploads() -> dict[str, str]:
    return {} if (own := _shelf()) is None else own.titles()


def own_shelf() -> shelf.Shelf:
    """The visitor's, which is made if they have none yet."""
    st.session_state["token"] = st.session_state.get("token") or secrets.token_hex(32)
    own = _shelf()
    assert own is not None
    return own


def remove_upload(key: str) -> None:
    if (own := _shelf()) is not None:
        own.remove(key)
        _uploaded.clear(str(own.bundle(key)))


def recognise_visitor(wanted_model: str) -> bool:
    """Exchange the visitor's token with their browser. False while the page has to wait for it."""
    if is_local():
        return True
    shelf.keep_sweeping()

    def merge(stored: str | None) -> str | None:
        if stored is not None:
            st.session_state["token"] = stored or st.session_state.get("token", "")
        return st.session_state.get("token") or None

    needs_token = wanted_model.startswith(shelf.PREFIX) and "token" not in st.session_state
    has_failed = not browser.keep(_TOKEN, merge, must_report=needs_token)
    return has_failed or not needs_token or "token" in st.session_state
