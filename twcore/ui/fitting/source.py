"""The corpus to fit: uploaded files, or that of the open model."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st

from twcore.schema import Corpus
from twcore.storage.corpus import read_corpus
from twcore.ui.session import View
from twcore.ui.uploads import form

_OWN, _OPEN = "Your documents", "The open model's corpus"


@dataclass(frozen=True, eq=False)
class Source:
    corpus: Corpus
    identity: object  # changes whenever the corpus does
    table: Callable[[], bytes]  # as Parquet
    columns: dict[str, Any]  # for ``read_corpus``
    name: str | None  # of the file or folder
    title: str
    credit: str = ""


def choose(view: View) -> Source | None:
    options = [_OWN, *[_OPEN] * (view.data.texts is not None)]
    if st.radio("Corpus", options, horizontal=True, label_visibility="collapsed") == _OPEN:
        return of_open_model(view)
    hint = "Word, PDF or text files, a folder or zip of them, or a table with a column of texts"
    upload = form.upload("corpus", hint)
    if upload is None or upload.result is None:
        return None
    chosen, content = form.choose_columns(upload.result.facts), upload.result.output
    columns = {role: chosen[role] for role in ("text", "id", "time")} | {"keep": chosen["groups"]}
    identity = (st.session_state["corpus read"][0], repr(columns))
    if st.session_state.get("fit corpus", (None,))[0] != identity:
        # This Parquet is the child process's own work, not the visitor's file.
        corpus = read_corpus(
            pd.read_parquet(io.BytesIO(content)).dropna(how="all").reset_index(drop=True), **columns
        )
        st.session_state["fit corpus"] = (identity, corpus)
    first = PurePosixPath(min(upload.contents))
    name = first.parts[0] if len(first.parts) > 1 or len(upload.contents) == 1 else None
    title = PurePosixPath(name or "Documents").stem[:60]
    return Source(
        st.session_state["fit corpus"][1], identity, lambda: content, columns, name, title
    )


def of_open_model(view: View) -> Source:
    corpus = view.data.corpus
    assert corpus is not None
    names = {role: role + "_" * (role in corpus.metadata) for role in ("text", "id")}

    def table() -> bytes:
        own = {names["id"]: corpus.ids, names["text"]: corpus.texts}
        return bytes(corpus.metadata.assign(**own).to_parquet(index=False))

    columns = names | {"time": corpus.time_column or ""}
    title = view.data.title.partition(", ")[0]
    return Source(corpus, view.place.model, table, columns, None, title, view.data.credit)
