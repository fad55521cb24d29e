"""A report and a site hold only what was chosen."""

import base64
import io
import re
import subprocess
import sys
import zipfile

import nbclient
import nbformat
import pandas as pd
import pytest

import twcore
from scripts.environment import ROOT
from tests.odd_models import CORPUS, ODD_MODELS, toy
from tests.pages import CHARTS, tour
from twcore import cli
from twcore.export.publishing import public
from twcore.export.report import report
from twcore.export.workbooks import workbook
from twcore.storage import bundle


@pytest.fixture
def private():
    corpus = CORPUS.assign(
        id=[f"ID{n}" for n in range(5)], text=CORPUS["text"] + " TEXT", who="WHO"
    )
    return twcore.annotate(toy(corpus=corpus), notes={1: "NOTE"}, stars="ID1")


def secrets_in(text):
    return set(re.findall("ID(?=[0-9])|TEXT|WHO|NOTE", text))


def readable(html):
    pictures = re.findall('base64,([^"]+)', html)
    plain = re.sub('base64,[^"]+|sha256-[^"]+', "", html)
    return plain + "".join(base64.b64decode(picture).decode() for picture in pictures)


def test_a_test_keeps_its_design_in_the_report_and_the_workbook(example):
    test = {"group": "Democratic", "cluster": "speech", "adjust": ["date (decade)"]}
    assert "Democratic − the rest" in readable(report(example, "none", "party", **test))
    few = twcore.Filter("party", ["Democratic-Republican", "Whig"])
    book = workbook(example, "party", few, group="Whig", cluster="speech")
    sheet = pd.read_excel(io.BytesIO(book), "differences", engine="calamine")
    assert sheet["design"][0].startswith("party: Whig less the rest; clustered by speech; only")


def test_neither_files_nor_dropped_words_are_named_without_texts(sample, tmp_path):
    texts = [" ".join(sample["text"][n::40]) + " Whoever" for n in range(4)]
    corpus = {"id": [f"ID{n}" for n in range(4)], "text": texts}
    data = twcore.annotate(
        twcore.fit(corpus, 3, passage_words=50, stop_words="WHO"), hide_words="congress"
    )
    assert secrets_in(readable(report(data, "none", None))) == set()
    assert "“congress”" not in report(data, "none", None)
    assert 'id="groups"' not in report(data, "excerpts", None)
    assert "WHO" not in repr(public(data, "excerpts", (), notes=False).recipe)
    with pytest.raises(twcore.TopicloomError, match="ends in .html"):
        twcore.export.save_report(data, tmp_path / "study.loom")


def test_a_report_holds_only_what_it_says(private):
    assert secrets_in(readable(report(private, "none", None))) == {"NOTE"}
    assert secrets_in(readable(report(private, "excerpts", "who"))) == {"ID", "TEXT", "WHO", "NOTE"}


@pytest.mark.parametrize(
    "name", ["signed", "clusters", "no documents", "no weight at all", "tidied"]
)
def test_every_kind_of_model_has_a_report(name):
    data = ODD_MODELS[name]()
    assert report(data, "excerpts", None).count("<article") == len(twcore.tables.topics(data))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["none"], set()),
        (["excerpts"], {"TEXT"}),
        (["all", "--notes", "--columns", "id", "who"], {"ID", "TEXT", "WHO", "NOTE"}),
    ],
)
def test_a_site_holds_only_what_was_named(options, expected, private, tmp_path):
    twcore.save(private, tmp_path / "a.loom")
    command = [
        "deploy",
        str(tmp_path / "a.loom"),
        "-o",
        str(tmp_path / "site"),
        "--texts",
        *options,
    ]
    assert cli.main(command) == 0
    assert cli.main(command) == 1  # never over what is there
    archive, site = (
        zipfile.ZipFile(tmp_path / "site" / "site.loom"),
        bundle.read(tmp_path / "site" / "site.loom"),
    )
    held = [archive.read(name).decode() for name in archive.namelist() if name.endswith("json")]
    held += [site.metadata.to_csv(), *site.corpus.ids, *([] if site.texts is None else site.texts)]
    assert secrets_in(" ".join(held)) == expected
    assert (site.counts is None) == (options[0] != "all")
    assert twcore.tables.topics(site)["share"].equals(twcore.tables.topics(private)["share"])
    assert not {"upload.py", "fit.py"} & {
        page.name for page in (tmp_path / "site" / "pages").iterdir()
    }
    assert not re.search("umap|gensim|torch", (tmp_path / "site" / "requirements.txt").read_text())
    assert len(list(tour(site, CHARTS))) == len(CHARTS)


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [o["data"] for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]
    html = " ".join(output.get("text/html", "") for output in shown)
    assert '<iframe src="http://127.0.0.1:' in html
    assert "vegaEmbed" in html
    assert "stopped" in shown[-1]["text/plain"]
    assert (tmp_path / "report.html").stat().st_size < 3e6


def test_a_workbook_has_its_timeline_or_says_why_not():
    data = toy(corpus=CORPUS.assign(year=["03/04/2015", "03/04/2015", *["05/06/2016"] * 3]))

    def sheets(**options):
        return pd.read_excel(io.BytesIO(workbook(data, **options)), None, engine="calamine")

    assert "no sheet of timeline. " in sheets()["about"].to_csv()
    assert {"timeline", "trends"} <= sheets(date_format="day-first").keys()


WITHOUT_OTHERS = """
import importlib.metadata, sys
from twcore.export.wheels import requirements
unlisted = {line.split("==")[0] for line in {*requirements(True)} - {*requirements(False)}}
for module, names in importlib.metadata.packages_distributions().items():
    if unlisted & {name.lower().replace("_", "-") for name in names}:
        sys.modules[module] = None
from tests.pages import assert_every_page_draws, CHARTS
from twcore.examples import EXAMPLE
from twcore.storage import bundle
from twcore.export import report, workbooks
del CHARTS["fit"]
assert_every_page_draws(data := bundle.read(EXAMPLE))
report.report(data, "none", None)
"""


def test_a_site_needs_no_more_than_its_requirements():
    subprocess.run([sys.executable, "-c", WITHOUT_OTHERS], cwd=ROOT, check=True)
