import io
import pickle
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import twcore
from tests.odd_models import CORPUS, toy
from twcore import cli
from twcore.cli import tables as table_command
from twcore.examples import EXAMPLE


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = cli.main(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return run


def test_from_a_pickle_and_a_csv_to_the_librarys_numbers(run, pipelines, sample, tmp_path):
    (tmp_path / "m.pkl").write_bytes(pickle.dumps(pipelines["lda"]))
    sample.to_csv("corpus.csv", index=False)
    assert run("prepare", "m.pkl", "--corpus", "corpus.csv", "-o", "m.loom")[:2] == (0, "")
    table = pd.read_csv(io.StringIO(run("table", "m.loom", "document-topics", "--raw")[1]))
    assert table["id"].tolist() == sample["id"].tolist()
    np.testing.assert_allclose(table[list("012345")], pipelines["lda"].transform(sample["text"]))
    run("table", "m.loom", "documents", "--where", "party", "Whig", "-o", "whigs.parquet")
    whigs = pd.read_parquet("whigs.parquet")
    assert whigs["id"].tolist() == sample.query("party == 'Whig'")["id"].tolist()
    assert np.isfinite(whigs[["x", "y"]]).all(axis=None)


def test_the_command_offers_every_table():
    assert table_command._TABLE_OPTIONS.keys() == twcore.tables.TABLES.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prepare", "absent.pkl", "-o", "a.loom"], "Cannot read absent.pkl"),
        (["prepare", EXAMPLE, "-o", "absent/a.loom"], "Cannot write"),
        (["prepare", EXAMPLE, "-o", "a.loom", "--text", "t"], "no corpus was given"),
        (["table", EXAMPLE, "groups", "--by", "nope"], "no metadata column 'nope'"),
        (["table", EXAMPLE, "terms", "--relevance", "2"], "between 0 and 1"),
        (["table", EXAMPLE, "terms", "--top", "0"], "at least 1"),
        (["table", EXAMPLE, "topics", "-o", "a.doc"], "end its name in .csv"),
        (["table", __file__, "topics"], "not a Topicloom bundle"),
        (["serve", "--corpus", "a.csv"], "Name the model"),
    ],
)
def test_a_mistake_is_one_message(run, arguments, message):
    code, printed, said = run(*arguments)
    assert (code, printed) == (1, "")
    assert message in said.splitlines()[-1]


def test_a_busy_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is not free" in run("serve", "--port", busy.getsockname()[1])[2]


def test_text_never_becomes_a_formula(run, tmp_path):
    data = toy(corpus=CORPUS.assign(**{"=h": ["=SUM(A1)", " @x", "-1.5", "+a", "é"]}))
    twcore.save(data, "a.loom")
    run("table", "a.loom", "documents", "-o", "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert pd.read_csv("a.csv")["'=h"].tolist() == ["'=SUM(A1)", "'@x", "-1.5", "'+a", "é"]


def imported_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(result.stdout.decode().split())


def test_help_loads_no_library():
    assert not imported_by("import twcore.cli") & {"numpy", "pandas", "streamlit"}


def test_viewing_a_bundle_loads_no_model_library():
    script = (
        "from streamlit.testing.v1 import AppTest; from twcore.ui.server import app_script\n"
        "app = AppTest.from_file(app_script(), default_timeout=60).run()\n"
        "for page in ('words', 'documents', 'groups', 'upload'):\n"
        "    assert not app.switch_page(f'pages/{page}.py').run().exception"
    )
    assert not imported_by(script) & {"torch", "umap", "numba", "gensim", "bertopic", "turftopic"}
