"""A full disk, a killed process and two tabs: a clear message, and nothing is lost."""

import contextlib
import io
import os
import resource
import subprocess
import sys
import time

import psutil
import pytest

import twcore
from tests.odd_models import toy
from tests.pages import said, visiting
from twcore import TopicloomError, export, figures, tables
from twcore.analysis import maps
from twcore.storage import bundle, local_store
from twcore.ui import map_jobs, models
from twcore.ui.uploads import child, shelf
from twcore.ui.uploads.limits import limits


@contextlib.contextmanager
def full_disk(room=64):
    """No file may grow past this many bytes, in this process or in its children."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def rename(app, name):
    app.sidebar.text_input[0].set_value(name).run()
    assert not app.exception


def name_in(app):
    return app.run().sidebar.text_input[0].value


@contextlib.contextmanager
def at_topic_two(data):
    with visiting({"m": data}, is_local=True) as app:
        app.query_params["topic"] = "2"
        yield app.run()


WRITERS = {
    "a.loom": twcore.save,
    "a.csv": lambda data, path: export.save_table(tables.terms(data), path),
    "a.parquet": lambda data, path: export.save_table(tables.terms(data), path),
    "a.xlsx": export.save_workbook,
    "a.svg": lambda data, path: export.save_figure(figures.topic_map(data), path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_old_file(name, tmp_path):
    WRITERS[name](toy(), path := tmp_path / name)
    before = path.read_bytes()
    with pytest.raises(TopicloomError, match=f"Cannot write .*{name}: .*too large"), full_disk():
        WRITERS[name](toy(), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_a_name_given_on_a_full_disk_is_stored_once_there_is_room():
    with at_topic_two(toy()) as app:
        with full_disk():
            rename(app, "Music")
        assert "are not being kept; download them" in said(app.warning)
        assert name_in(app) == "Music"
        assert not app.warning
    assert local_store.read_annotations(toy().fingerprint).current("names") == {"2": "Music"}


def test_an_upload_to_a_full_disk_says_so_without_a_path(home):
    files = {"corpus": {"c.txt": b"war\n" * 50}}
    for room in (64, 700):  # too little for the files, and for what the worker makes of them
        with pytest.raises(TopicloomError, match="cannot hold these files"), full_disk(room):
            child.run("describe_corpus", files, limits(is_local=False))
    with pytest.raises(TopicloomError, match="^[^/]*cannot keep the model[^/]*$"), full_disk():
        shelf.visitors_shelf("token").add("title", bytes(100))
    assert not list(home.glob("visitors/*/*"))


def kill_own(module):
    for process in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if module in process.cmdline():
                process.kill()
                return True
    return False


def test_a_killed_upload_worker_gets_a_message_and_the_next_upload_works(monkeypatch):
    bundle.write(toy(), content := io.BytesIO())
    request = ("describe_model", {"model": {"m.loom": content.getvalue()}}, limits(False))
    monkeypatch.setattr(child, "_REPORT_SECONDS", 0.01)
    with pytest.raises(TopicloomError, match="stopped before it had finished"):
        child.run(*request, lambda _stage: kill_own("twcore.ui.uploads.worker"))
    assert child.run(*request).facts["topics"] == 4


@pytest.mark.parametrize("cause", ["killed", "memory"])
def test_without_its_worker_a_map_stays_linear(cause, prepared, monkeypatch):
    monkeypatch.setenv("TOPICLOOM_UPLOAD_MEMORY_MB", "20" if cause == "memory" else "9000")
    maker, model = map_jobs.MapMaker(), models.OpenModel(prepared["nmf"])
    while not maker.need(model, maps.DOCUMENTS).failed:
        if cause == "killed":
            kill_own("twcore.ui.map_worker")
        time.sleep(0.02)
    assert not model.data.maps


def test_a_killed_save_leaves_the_old_bundle_and_its_draft_is_cleared_later(tmp_path):
    twcore.save(twcore.rename(toy(), {2: "Music"}), path := tmp_path / "a.loom")
    script = "import os, sys, twcore; os.fsync = lambda _: os._exit(9)\n"
    script += "twcore.save(twcore.rename(twcore.load(sys.argv[1]), {2: 'Lost'}), sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert tables.topics(twcore.load(path))["name"][2] == "Music"
    [draft] = tmp_path.glob(".*.part")
    os.utime(draft, (0, 0))
    twcore.save(toy(), path)
    assert not draft.exists()


def test_a_colleagues_bundle_replaces_none_of_my_names():
    with at_topic_two(toy()) as app:
        rename(app, "Mine")
    theirs = twcore.annotate(twcore.rename(toy(), {2: "Theirs"}), junk=0)
    with at_topic_two(theirs) as app:
        assert name_in(app) == "Theirs"
        app.sidebar.selectbox[0].select_index(1).run()
        rename(app, "Mine too")
    stored = local_store.read_annotations(toy().fingerprint)
    assert (stored.current("names"), stored.junk) == ({"1": "Mine too", "2": "Mine"}, {})


def test_two_tabs_keep_both_their_names():
    with at_topic_two(toy()) as one, at_topic_two(toy()) as other:
        other.sidebar.selectbox[0].select_index(1).run()
        rename(one, "Music")
        rename(other, "Sport")
        assert one.run().dataframe[0].value["name"].tolist()[1:3] == ["Sport", "Music"]
