"""One HTML file that needs no network and no Python, and holds only what it shows."""

from __future__ import annotations

import base64
import contextlib
import hashlib
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from twcore import figures
from twcore.analysis import diagnostics, ledger, periods, shares
from twcore.analysis.confounds import cluster_note
from twcore.analysis.documents import corpus_of
from twcore.analysis.groups import group_sizes
from twcore.analysis.hiding import denominator_note, is_shown, kept_topics, shown_topics
from twcore.analysis.merging import with_merges
from twcore.analysis.names import topic_labels, topic_notes, topic_tags
from twcore.analysis.notes import model_notes
from twcore.analysis.selection import default_column
from twcore.analysis.terms import ranked_terms, term_table, top_words
from twcore.analysis.topics import size_summary
from twcore.annotations import starred_rows
from twcore.errors import MissingInputError, TopicloomError
from twcore.export import excerpts, images
from twcore.export.publishing import without_dropped_words, without_ids
from twcore.figures.bars import amount
from twcore.figures.colours import topic_colours
from twcore.figures.figure import Figure
from twcore.figures.groups import GROUPS_PER_PAGE
from twcore.figures.style import Style
from twcore.figures.terms import term_sizes
from twcore.figures.timeline_panels import PANELS_PER_PAGE
from twcore.schema import TopicData
from twcore.settings import SOURCE

_ASSETS = Path(__file__).with_name("assets")
_TERMS, _STEPS, _MOST_GROUPS_BY_DEFAULT = 20, 20, 20


def report(model: TopicData, texts: str, by: str | None, **test: Any) -> str:
    """``test`` has ``time``, the column of dates, and options of ``figures.group_differences``."""
    if texts not in ("none", "excerpts"):
        raise TopicloomError(f"A report's texts are none or excerpts, not {texts!r}.")
    is_quoting = texts == "excerpts" and model.texts is not None
    data = with_merges(model if is_quoting else without_dropped_words(without_ids(model)))
    by = usual_column(data, is_quoting) if by is None else by or None
    charts, time = _charts(data, by, **test)
    drawn = images.rendered([chart.styled(Style()) for chart in charts.values()], ".svg")
    pictures = {
        name: base64.b64encode(svg).decode() for name, svg in zip(charts, drawn, strict=True)
    }
    has_intervals = charts.keys() & {"timeline", "differences"}
    caution = cluster_note(data, test.get("cluster")) if has_intervals else ""
    script = (_ASSETS / "report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        data=data,
        topics=[_topic(data, row, is_quoting) for row in shown_topics(data).tolist()],
        count=len(kept_topics(data)),
        explorer=_explorer(data),
        map=Markup(drawn[0].decode()),  # the renderer has escaped its labels
        pictures=pictures,
        starred=[_quoted(data, row) for row in starred_rows(data)] if is_quoting else [],
        measures=diagnostics.diagnostics_table(data).to_dict("records"),
        methods=[
            ledger.methods_paragraph(data, names_words=is_quoting),
            *model_notes(data),
            *filter(None, [caution]),
        ],
        junk=[
            (topic_labels(data)[r], topic_notes(data)[r]) for r in np.flatnonzero(~is_shown(data))
        ],
        denominator=denominator_note(data),
        by=by if "groups" in charts else None,
        groups=min(len(group_sizes(data, by, None)), GROUPS_PER_PAGE) if by else 0,
        time=time,
        cluster=test.get("cluster"),
        labels=dict(zip(data.topic_ids.tolist(), topic_labels(data), strict=True)),
        panels=PANELS_PER_PAGE,
        is_quoting=is_quoting,
        excerpts=excerpts,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def usual_column(data: TopicData, is_quoting: bool) -> str | None:
    """The groups that are shown unasked: none that could be the names of people or their files."""
    column = default_column(data)
    if not is_quoting or column is None or not data.n_documents:
        return None
    sources = [name for name in data.metadata if name.startswith(SOURCE)]
    documents = data.metadata[sources[-1]].nunique() if sources else data.n_documents
    groups = len(group_sizes(data, column, None))
    return column if 2 <= groups <= min(_MOST_GROUPS_BY_DEFAULT, documents / 5) else None


def _charts(
    data: TopicData, by: str | None, time: str | None = None, **test: Any
) -> tuple[dict[str, Figure], str]:
    """The map comes first. Also what the timeline's periods are, or why there is none."""
    charts, division = {"map": figures.topic_map.parts(data)}, ""
    with contextlib.suppress(MissingInputError):
        charts["quality"] = figures.topic_quality.parts(data)
    if by and group_sizes(data, by, None):
        charts["groups"] = figures.group_heat_map.parts(data, by)
        if test.get("group"):
            charts["differences"] = figures.group_differences.parts(data, by, **test)
    with contextlib.suppress(MissingInputError):
        timing = periods.Timing(time=time, date_format=test.get("date_format"))
        charts["timeline"] = figures.timeline_grid.parts(
            data, cluster=test.get("cluster"), **timing
        )
        division = periods.division(data, **timing).name
    return charts, division


def _quoted(data: TopicData, document: int, row: int | None = None) -> dict[str, str]:
    share = ""
    if row is not None and not data.clustering:
        share = amount(shares.theta(data)[document, row], data.signed_documents)
    name = corpus_of(data).ids.iloc[document]
    return {"id": name, "share": share, "text": excerpts.excerpt(data, document)}


def _topic(data: TopicData, row: int, is_quoting: bool) -> dict[str, Any]:
    documents = excerpts.best_documents(data, row) if is_quoting else []
    return {
        "id": int(data.topic_ids[row]),
        "label": topic_labels(data)[row],
        "colour": topic_colours(data)[row],
        "size": size_summary(data, row, None).replace("**", ""),
        "words": top_words(data, 12)[row],
        "note": topic_notes(data)[row],
        "documents": [_quoted(data, document, row) for document in documents],
    }


def _explorer(data: TopicData) -> dict[str, Any]:
    """Every ranking is made here, so that the browser only has to draw."""
    topics = []
    for row in shown_topics(data).tolist():
        if data.signed_terms:
            table = term_table(data, row, _TERMS // 2).sort_values("weight", ascending=False)
            rankings = [table["column"].to_numpy()]
        else:
            rankings = [
                ranked_terms(data, row, _TERMS, step / _STEPS) for step in range(_STEPS + 1)
            ]
        columns = np.unique(np.concatenate(rankings))
        parts, wholes = term_sizes(data, np.full(len(columns), row), columns, None)
        sizes = [
            [float(f"{size:.7g}") for size in pair] for pair in zip(parts, wholes, strict=True)
        ]
        topics.append(
            {
                "id": int(data.topic_ids[row]),
                "tag": topic_tags(data)[row],
                "terms": [[data.vocab[c], *pair] for c, pair in zip(columns, sizes, strict=True)],
                "rankings": [np.searchsorted(columns, ranked).tolist() for ranked in rankings],
            }
        )
    return {"topics": topics}
