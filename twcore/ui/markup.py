"""HTML for documents and chips. All of the user's text is escaped here, and nowhere else."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple

import pandas as pd

from twcore.analysis import reading, shares
from twcore.analysis.documents import corpus_of
from twcore.analysis.names import topic_labels
from twcore.analysis.reading import Passage
from twcore.analysis.selection import grouping
from twcore.analysis.words import word_topics
from twcore.annotations import starred_rows
from twcore.figures.colours import topic_colours
from twcore.figures.figure import target
from twcore.figures.packing import shortened
from twcore.schema import Array, TopicData
from twcore.storage.table_files import as_text

Spans = Sequence[tuple[int, int]]
CHARACTERS_PER_PAGE = 12_000
_EXCERPT, _LEAD_IN, _IN_PLACE, _SEARCHED = 230, 70, 9000, 200_000


def plain(text: object) -> str:
    """Users' text for the places where Streamlit reads Markdown, so that it stays text."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Addresses, arrows and :emoji: are converted even when escaped; a word joiner splits them.
    return re.sub(r"(\\[:@<]|\\-(?=\\[->])|\\>(?=\\=)|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


class Chip(NamedTuple):
    label: str
    colour: str
    target: str | None = None
    note: str = ""


def chips(all_chips: Iterable[Chip]) -> str:
    def chip(item: Chip) -> str:
        note = f' <span class="facts">{escape(item.note)}</span>' if item.note else ""
        body = (
            "<i></i>" * bool(item.colour) + f"<bdi>{escape(shortened(item.label, 60))}</bdi>{note}"
        )
        style = f'class="chip" style="--colour:{item.colour}"'
        if item.target is None:
            return f"<span {style}>{body}</span>"
        return f'<button {style} data-target="{escape(item.target)}">{body}</button>'

    return f'<div class="chips">{"".join(map(chip, all_chips))}</div>'


def topic_chips(data: TopicData, rows: Iterable[int], notes: Iterable[str]) -> list[Chip]:
    labels, colours = topic_labels(data), topic_colours(data)
    return [
        Chip(labels[row], colours[row], target(page="topics", topic=data.topic_ids[row]), note)
        for row, note in zip(rows, notes, strict=True)
    ]


def word_chips(
    data: TopicData, columns: Array, notes: Sequence[str] | None = None, adding: bool = False
) -> list[Chip]:
    """With ``adding``, a click adds the word to the chosen ones, or takes it out."""
    colours = topic_colours(data)[word_topics(data)[columns]]
    terms = [data.vocab[column] for column in columns]
    return [
        Chip(term, colour, target(page="words", word=term) + "&add" * adding, note)
        for term, colour, note in zip(terms, colours, notes or [""] * len(terms), strict=True)
    ]


def _marked(text: str, start: int, end: int, marks: Iterable[tuple[int, int, str]]) -> str:
    """``text[start:end]`` with each (start, end, attributes) of ``marks`` highlighted."""
    pieces = []
    for first, last, attributes in marks:
        first, last = max(first, start), min(last, end)
        if first < last:
            pieces += [
                escape(text[start:first]),
                f"<mark{attributes}>{escape(text[first:last])}</mark>",
            ]
            start = last
    return "".join(pieces) + escape(text[start:end])


def _facts(metadata: pd.DataFrame, rows: Array) -> list[dict[str, str]]:
    cells = {name: column.iloc[rows].tolist() for name, column in metadata.items()}
    return [
        {name: as_text(values[i]) for name, values in cells.items() if not pd.isna(values[i])}
        for i in range(len(rows))
    ]


def document_list(
    data: TopicData, rows: Array, notes: Sequence[str], find: Callable[[str], Spans] | None = None
) -> str:
    """An excerpt of each document, around what ``find`` finds, that unfolds to its text."""
    corpus, starred, entries = corpus_of(data), starred_rows(data), []
    texts = [""] * len(rows) if corpus.texts is None else corpus.texts.iloc[rows].tolist()
    columns = (rows, corpus.ids.iloc[rows].tolist(), _facts(corpus.metadata, rows), notes, texts)
    for row, name, facts, note, text in zip(*columns, strict=True):
        marks = [(*span, "") for span in find(text[:_SEARCHED])] if find else []
        about = escape(" · ".join(shortened(value, 40) for value in facts.values()))
        link = escape(target(page="documents", row=row))
        heading = (
            f'<button title="Open this document" data-target="{link}">{escape(name or "(no id)")}'
            f'</button><span class="facts" title="{about}">{about}</span><b>{escape(note)}</b>'
        )
        entries.append(_entry(heading + _star(row, row in starred), text, marks, row))
    return "".join(entries)


def _star(row: int, is_starred: bool) -> str:
    return (
        f'<button class="star" title="Star as evidence" aria-label="Star as evidence" '
        f'aria-pressed="{str(is_starred).lower()}" data-target="star={row}">{"☆★"[is_starred]}'
        "</button>"
    )


class Item(NamedTuple):
    """A line of a list: what it is about, what is said of that, and what can be done."""

    subjects: Sequence[Chip]
    text: str
    actions: Sequence[Chip]
    kind: str = ""


def items(lines: Iterable[Item]) -> str:
    return "".join(
        f'<div class="item"><b>{escape(line.kind)}</b>{chips(line.subjects)}{chips(line.actions)}'
        f'<p dir="auto">{escape(line.text)}</p></div>'
        for line in lines
    )


def loose_texts(texts: Iterable[str]) -> str:
    """Texts that are not known as documents of the corpus."""
    return "".join(_entry("", text, [], hash(text)) for text in texts)


def _entry(heading: str, text: str, marks: list[tuple[int, int, str]], key: int) -> str:
    more = "… (open the document to read on)" * (len(text) > _IN_PLACE)
    return (
        f'<details data-key="{key}"><summary><span class="heading">{heading}</span>'
        f'<span class="excerpt" dir="auto">{_excerpt(text, marks)}</span></summary>'
        f'<div class="text" dir="auto">{_marked(text, 0, _IN_PLACE, marks)}{more}</div></details>'
    )


def _excerpt(text: str, marks: list[tuple[int, int, str]]) -> str:
    start = 0
    if marks and marks[0][1] > _EXCERPT - _LEAD_IN:
        start = max(0, marks[0][0] - _LEAD_IN)
        start = text.find(" ", start, marks[0][0]) + 1 or start
    end = start + _EXCERPT
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - 30)
    return "… " * (start > 0) + _marked(text, start, end, marks) + " …" * (end < len(text))


def coloured_text(data: TopicData, passage: Passage, page: int) -> str:
    """One page of a text, each term in the colour of the topic that explains it."""
    labels, colours = topic_labels(data), topic_colours(data)
    start, end = (_page_break(passage.text, number) for number in (page - 1, page))
    words = reading.explained_words(data, passage).to_numpy()
    marks = (
        (
            first,
            last,
            f' style="--colour:{colours[row]}" title="{escape(labels[row])}"'
            f' data-target="{escape(target(page="words", word=data.vocab[column]))}"',
        )
        for first, last, column, row in words[(words[:, 1] > start) & (words[:, 0] < end)].tolist()
    )
    return f'<div class="text" dir="auto">{_marked(passage.text, start, end, marks)}</div>'


def drawn_text(data: TopicData, rows: Array, columns: Array) -> str:
    labels, colours = topic_labels(data), topic_colours(data)
    words = (
        f'<mark style="--colour:{colours[row]}" title="{escape(labels[row])}">'
        f"{escape(data.vocab[column])}</mark>"
        for row, column in zip(rows, columns, strict=True)
    )
    return f'<div class="text" dir="auto">{" ".join(words)}</div>'


def _page_break(text: str, pages: int) -> int:
    position = pages * CHARACTERS_PER_PAGE
    return position and max(text.find(" ", position, position + 100), position)


def document_facts(data: TopicData, row: int) -> str:
    """A document's topic and metadata. Each value leads to its group."""
    topic = shares.document_topics(data)[row]
    facts = []
    if topic != shares.NO_TOPIC:
        note = "assigned" if data.assignments is not None else ""
        if data.assignment_strengths is not None:
            note += f", strength {data.assignment_strengths[row]:.2f}"
        facts = topic_chips(data, [topic], [note])
    for name in data.metadata:
        groups = grouping(data, name)
        label = groups.labels[groups.codes[row]]
        facts.append(Chip(label, "", target(page="groups", by=name, focus=label), name))
    star = "★ Starred" if row in starred_rows(data) else "☆ Star as evidence"
    return chips([*facts, Chip(star, "", target(star=row))])
