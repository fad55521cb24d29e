"""Merges, junk, hidden words, notes and stars reach every table and figure, and can be undone."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twcore
from tests.odd_models import CORPUS, ODD_MODELS, PHI, toy
from tests.test_figures import ARGUMENTS
from twcore import TopicloomError, figures, tables
from twcore.analysis.ledger import methods_paragraph


def test_a_merge_by_hand():
    data = twcore.annotate(twcore.rename(toy(), {3: "Money"}), merge=[3, 1])
    topics = tables.topics(data).set_index("topic")
    assert topics.loc[1, ["members", "name", "documents"]].tolist() == ["1+3", "Money", 3]
    assert topics["share"].tolist() == pytest.approx([0.15, 0.75, 0.1])
    weights = tables.terms(data).query("topic == 1").set_index("term")["weight"]
    mix = pd.Series((3 * PHI[1] + 12 * PHI[3]) / 15, data.vocab)
    assert weights.to_dict() == pytest.approx(mix[mix > 0].to_dict())
    assert tables.document_topics(data)[1][:4].tolist() == pytest.approx([0.25, 1, 0.6, 1])
    assert list(tables.document_topics(data, raw=True)) == ["id", 0, 1, 2, 3]


@given(st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True), max_size=4))
def test_merges_in_any_order_keep_every_total_and_undo_to_the_model(prepared, merges):
    model = data = prepared["nmf"]
    for topics in merges:
        if not any(set(map(str, topics)) <= set(k.split("+")) for k in tables.topics(data).members):
            data = twcore.annotate(data, merge=topics)
    before = tables.groups(model, by="party").pivot(index="group", columns="topic", values="share")
    after = tables.groups(data, by="party").pivot(index="group", columns="topic", values="share")
    for topic in tables.topics(data).itertuples():
        members = list(map(int, topic.members.split("+")))
        assert topic.share == pytest.approx(tables.topics(model)["share"][members].sum())
        np.testing.assert_allclose(after[topic.topic], before[members].sum(axis=1))
    for row in tables.annotations(data).itertuples():
        data = twcore.undo(data, row.kind, row.subject)
    pd.testing.assert_frame_equal(tables.topics(data), tables.topics(model))


def test_merged_clusters_keep_their_documents():
    data = twcore.annotate(ODD_MODELS["clusters"](), merge=[52, 5])
    assert tables.documents(data)["topic"].tolist() == [-1, 5, 46, 5, pd.NA]


@pytest.fixture(scope="module")
def tidied(example):
    data = twcore.rename(example, {0: "JUNKED", 9: "Diplomacy", 11: "ABSORBED"})
    return twcore.annotate(data, merge=[9, 11], junk=0, hide_words=["world", "congress"])


@pytest.mark.parametrize("name", sorted(set(figures.__all__) - {"outlier_topics"}))
def test_no_figure_shows_what_was_tidied_away(name, tidied):
    for table in getattr(figures, name).parts(tidied, *ARGUMENTS.get(name, [])).datasets.values():
        cells = table.to_csv()
        assert not re.search(
            "JUNKED|ABSORBED|topic=(0|11)\\b|(word|term)=(world|congress)\\b", cells
        )


def test_junk_leaves_the_tables_and_changes_no_number(example, tidied):
    for name in ("topics", "terms", "groups", "diagnostics"):
        table = tables.TABLES[name](tidied, **{"by": "party"} if name == "groups" else {})
        assert set(table["topic"]) == set(range(20)) - {0, 11}
    shares = tables.topics(example)["share"]
    assert tables.topics(tidied)["share"].sum() == pytest.approx(1 - shares[0])
    assert f"whole corpus, of which junk is {shares[0]:.1%}" in methods_paragraph(tidied)
    assert not {"world", "congress"} & {*tables.terms(tidied).term, *tables.saliency(tidied).term}
    assert "merged topics 9 and 11" in methods_paragraph(tidied)
    assert "That leaves 18 topics" in methods_paragraph(tidied)


def test_a_star_stays_with_its_text_through_a_bundle_and_another_corpus(tmp_path):
    twcore.save(twcore.annotate(toy(), stars="b"), tmp_path / "a.loom")
    starred = twcore.load(tmp_path / "a.loom")
    assert tables.documents(starred).query("starred")["id"].tolist() == ["b"]
    other = toy(corpus=CORPUS.assign(id=list("bacde"))).overlay(annotations=starred.annotations)
    assert "starred" not in tables.documents(other)


@pytest.mark.parametrize(
    ("model", "change", "reason"),
    [
        ("signed", {"merge": [0, 1]}, "Signed topics cannot be merged"),
        ("clusters", {"merge": [-1, 5]}, "outliers are not a topic"),
        ("toy", {"merge": [1, 1]}, "two or more"),
        ("tidied", {"merge": [1, 2]}, "marked as junk"),
        ("toy", {"junk": range(4)}, "One topic at least"),
        ("toy", {"junk": 9}, "no topic 9"),
        ("toy", {"hide_words": "tuba"}, "not in the model's vocabulary"),
        ("toy", {"stars": "zz"}, "no document"),
    ],
)
def test_what_cannot_be_done_says_why(model, change, reason):
    with pytest.raises(TopicloomError, match=reason):
        twcore.annotate(ODD_MODELS[model](), **change)


def test_a_spreadsheets_rows_add_up_with_the_junk():
    table = tables.shares_by_name(twcore.annotate(toy(), junk=1))
    assert table["(junk topics)"][:2].tolist() == [0.25, 1]
    assert table.iloc[:4, -4:].sum(axis=1).tolist() == pytest.approx([1] * 4)
