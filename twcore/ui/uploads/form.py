"""The steps of the Upload page. No uploaded byte is parsed here, in the server's own process."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from twcore.errors import TopicloomError
from twcore.ui import models, session
from twcore.ui.markup import plain
from twcore.ui.uploads import child
from twcore.ui.uploads.limits import limits

Contents = dict[str, memoryview]


@dataclass(frozen=True)
class Upload:
    contents: Contents
    result: child.Result | None  # None if the files were refused


def _run(step: str, files: child.Files, columns: Mapping[str, Any] | None = None) -> child.Result:
    line = st.empty()

    def show(stage: str) -> None:
        line.markdown(f":material/hourglass_top: {stage} …")

    show("Starting")
    try:
        return child.run(step, files, limits(models.is_local()), show, columns)
    finally:
        line.empty()


def upload(role: str, hint: str) -> Upload | None:
    """A drop zone, and what the child process made of the files in it."""
    key = f"{role}-{st.session_state.get('uploads done', 0)}"
    zone = st.container()
    is_folder = st.toggle("Browse for a folder", key=f"folder-{key}")
    files = zone.file_uploader(
        hint, accept_multiple_files="directory" if is_folder else True, key=f"{key}-{is_folder}"
    )
    if not files:
        st.session_state.pop(f"{role} read", None)
        return None
    contents = {file.name: file.getbuffer() for file in files}
    identity, outcome = st.session_state.get(f"{role} read", (None, None))
    if identity != (now := [file.file_id for file in files]):
        try:
            if len(contents) < len(files):
                raise TopicloomError(
                    "Two of the files have one name. Upload their folder as a zip."
                )
            outcome = _run(f"describe_{role}", {role: contents})
        except TopicloomError as error:
            outcome = str(error)
        st.session_state[f"{role} read"] = (now, outcome)
    if isinstance(outcome, str):
        st.error(plain(outcome))
        return Upload(contents, None)
    return Upload(contents, outcome)


def show_model(facts: Mapping[str, Any]) -> None:
    sizes = f"{facts['topics']:,} topics and {facts['terms']:,} terms"
    sizes += f", with the topics of {facts['documents']:,} documents" * bool(facts["documents"])
    st.success(f"**{plain(facts['method'])}**: {sizes}.", icon=":material/check:")
    st.caption("  \n".join(map(plain, facts["examples"])))


def corpus_advice(facts: Mapping[str, Any]) -> str:
    if facts["has_texts"]:
        return "The model has its texts. A table of the same documents would add their metadata."
    if facts["needs_texts"]:
        return "The model holds no documents. Without a corpus it shows its topics and words only."
    return f"Add its {facts['documents']:,} documents, in their order, to read and group them."


def choose_columns(facts: Mapping[str, Any], has_texts: bool = False) -> dict[str, Any]:
    """The preview, and the proposed columns for the visitor to confirm."""
    preview, proposal = pd.DataFrame(facts["preview"]), facts["proposal"]
    if has_texts and (guess := proposal["text"]).casefold() != "text":
        # Beside a model's own texts, a column of titles must not replace them.
        proposal = proposal | {"text": "", "groups": [guess, *proposal["groups"]]}
    st.caption(f"{facts['rows']:,} rows. The first of them:")
    st.dataframe(preview, hide_index=True)
    options: list[str] = ["", *preview]
    columns: dict[str, Any] = {}
    roles = [("text", "Text", "No texts"), ("id", "Id", "Row numbers"), ("time", "Date", "No date")]
    for place, (role, label, without) in zip(st.columns(3), roles, strict=True):
        names = dict(zip(options, [f"({without})", *preview], strict=True))
        columns[role] = place.selectbox(
            label, options, options.index(proposal[role]), names.__getitem__
        )
    others = [name for name in preview if name not in columns.values()]
    proposed = [name for name in proposal["groups"] if name in others]
    groups = st.multiselect(
        "Groups: the other columns to keep, to compare and filter by", others, proposed
    )
    return columns | {"groups": groups, "rows": facts["rows"]}


def open_uploads(
    model: Upload, table: Callable[[], bytes] | None, columns: Mapping[str, Any] | None
) -> None:
    files: dict[str, Mapping[str, bytes | memoryview]] = {"model": model.contents}
    if table is not None:
        files["corpus"] = {"corpus.parquet": table()}
    result = _run("convert", files, columns)
    session.show_model(models.own_shelf().add(result.facts["title"], result.output))
    # New keys empty the drop zones, which frees the files' memory.
    st.session_state["uploads done"] = st.session_state.get("uploads done", 0) + 1
    for role in ("model", "corpus"):
        st.session_state.pop(f"{role} read", None)
    st.rerun()


def rename(key: str, title: str) -> None:
    try:
        models.own_shelf().rename(key, title)
    except TopicloomError:
        st.toast("The server cannot keep the new name.")
