"""Figures and tables as files, in which users' text stays text."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

import twcore
from tests.odd_models import CORPUS, MARKUP, ODD_MODELS, toy
from twcore import cli, export, figures, tables
from twcore.examples import EXAMPLE
from twcore.export import workbooks
from twcore.export.table_files import table_bytes

TEXTS = [
    "=SUM(A1)",
    "http://a.b",
    "50% & $_x^{2}$ \\input{a}",
    "a|b\fc",
    "你好 مرحبا",
    "[1]",
    MARKUP,
]


def test_hostile_and_non_latin_labels_are_drawn_as_text(tmp_path):
    data = toy(vocab=[*TEXTS[:6], "\0\ufffe</svg>"])
    for suffix in ("svg", "png", "pdf"):
        chart = figures.term_grid(data, columns=2, width=900, title="A & B")
        export.save_figure(chart, tmp_path / f"a.{suffix}")
    drawn = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert {"=SUM(A1)", "你好 مرحبا", "a|b c", "A & B"} <= drawn
    assert Image.open(tmp_path / "a.png").width == 2700
    assert "=SUM(A1)" in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


@pytest.mark.parametrize("name", ["document-map", "topic-correlations", "topic-timeline"])
def test_the_print_theme_has_no_colour(name, tmp_path):
    command = ["figure", str(EXAMPLE), name, "--theme", "print", "-o", str(tmp_path / "a.png")]
    assert cli.main(command) == 0
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"))
    assert np.ptp(pixels, axis=-1).max() < 16
    assert pixels.min() < 60


def test_palette_font_and_a_figures_data(example, tmp_path, capsys):
    spec = figures.term_bars(example, 1, palette=["#000001", "#000002"], font="Georgia").to_dict()
    assert {row["colour"] for row in spec["datasets"]["rows"]} == {"#000002"}
    assert spec["config"]["font"] == "Georgia"
    command = ["figure", str(EXAMPLE), "group-means", "-o", str(tmp_path / "a.csv"), "--topic", "3"]
    assert cli.main(command) == 1
    assert "--by (required)" in capsys.readouterr().err
    assert cli.main([*command, "--by", "party"]) == 0
    expected = tables.groups(example, by="party").query("topic == 3")[["share", "low", "high"]]
    np.testing.assert_allclose(pd.read_csv(tmp_path / "a.csv")[["value", "low", "high"]], expected)


def test_excel_holds_text_as_text():
    table = pd.DataFrame({"=1+1": TEXTS, "number": np.arange(7) / 4})
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, ".xlsx"))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert not any(cell.hyperlink for cell in sheet["A"])
    read = pd.read_excel(io.BytesIO(table_bytes(table, ".xlsx")), engine="calamine")
    assert read.to_numpy().tolist() == table.to_numpy().tolist()


@given(st.sampled_from(TEXTS) | st.text("ab\\`*_[]()<>|~&#!$%{}^: \n", min_size=1))
def test_markdown_and_latex_hold_text_as_text(text):
    table, one_line = pd.DataFrame({"a": [text], "b": [1]}), " ".join(text.split())
    tokens = MarkdownIt("commonmark").enable("table").parse(table_bytes(table, ".md").decode())
    cell = [token for token in tokens if token.type == "inline"][2]
    assert {part.type for part in cell.children} <= {"text"}
    assert "".join(part.content for part in cell.children) == one_line
    line = table_bytes(table, ".tex").decode().splitlines()[4].removesuffix(" & 1 \\\\")
    bare = re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[]*[\"]\}", "", line)
    assert not set(bare) & set("\\&%$#_{}~^[")


@pytest.mark.parametrize("name", ODD_MODELS)
def test_every_model_has_a_workbook(name):
    data = ODD_MODELS[name]()
    sheets = pd.read_excel(io.BytesIO(workbooks.workbook(data)), None, engine="calamine")
    assert sheets["topics"]["topic"].tolist() == tables.topics(data)["topic"].tolist()
    assert ("shares-by-name" in sheets) == bool(data.n_documents)


def test_shares_go_on_under_the_users_names_which_may_clash():
    table = tables.shares_by_name(twcore.rename(toy(), {0: "A", 1: "A", 2: "kind", 3: "Money"}))
    assert list(table) == [
        "id",
        "topic",
        "topic name",
        "kind",
        "year",
        "0 · A",
        "1 · A",
        "2 · kind",
        "Money",
    ]
    assert table.loc[2, ["id", "topic name", "Money"]].tolist() == ["c", "Money", 0.6]


def test_a_column_called_topic_name_is_kept():
    table = twcore.tables.shares_by_name(toy(corpus=CORPUS.assign(**{"topic name": "old"})))
    assert table.columns.is_unique
    assert set(table["topic name (metadata)"]) == {"old"}


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_a_design_stands_once_on_paper(suffix):
    text = table_bytes(twcore.tables.differences(toy(), by="kind", group="NA"), suffix).decode()
    assert text.count("kind: NA less the rest; independent documents; n = 4") == 1
