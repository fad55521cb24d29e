"""Bundles, and the names that must never be lost."""

import dataclasses
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twcore
from tests.odd_models import CORPUS, ODD_MODELS, PHI, toy
from twcore import TopicloomError, tables
from twcore.analysis.reading import pasted_passage
from twcore.annotations import from_json, merged, restored, to_json, with_names
from twcore.examples import EXAMPLE
from twcore.schema import Annotations, Edit, Hierarchy, TimeSlices, dense
from twcore.storage import bundle, local_store


def assert_same(one, other):
    if dataclasses.is_dataclass(one):
        for field in dataclasses.fields(one):
            if field.init:
                assert_same(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, pd.DataFrame | pd.Series):
        assert one.equals(other) or (one.empty and other.empty)
    else:
        np.testing.assert_equal(*(dense(x) if hasattr(x, "nnz") else x for x in (one, other)))


def names(data):
    return tables.topics(data)["name"].tolist()


@pytest.mark.parametrize("name", ODD_MODELS)
def test_a_bundle_holds_everything(name, tmp_path):
    data = ODD_MODELS[name]()
    size = data.n_topics
    data = dataclasses.replace(
        twcore.rename(data, {data.topic_ids[0]: "Énergie"}),
        hierarchy=Hierarchy(np.array([size] * size + [-1])),
        time_slices=TimeSlices(np.ones((1, size, 7)), edges=np.array(["1790", "1800"], "M8[s]")),
        top_words=(("a", "b"),) * size,
        maps={"topics": np.ones((size, 2))},
    )
    twcore.save(data, tmp_path / "a.loom")
    assert_same(data, twcore.load(tmp_path / "a.loom"))
    members = zipfile.ZipFile(tmp_path / "a.loom").namelist()
    assert {member.rpartition(".")[2] for member in members} <= {"json", "npy", "parquet"}


def test_saving_over_a_bundle_keeps_its_names_and_over_anything_else_needs_force(tmp_path):
    path, notes = tmp_path / "a.loom", tmp_path / "notes.txt"
    twcore.save(twcore.rename(toy(), {0: "Optics"}), path)
    twcore.save(twcore.rename(toy(corpus=None), {1: "Sport"}), path)
    assert names(twcore.load(path))[:2] == ["Optics", "Sport"]
    notes.write_text("mine")
    other = toy(topic_term=PHI[::-1])
    for target, message in [(path, "holds another model"), (notes, "is not a bundle")]:
        with pytest.raises(TopicloomError, match=message):
            twcore.save(other, target)
    assert notes.read_text() == "mine"
    twcore.save(other, path, force=True)
    assert "Optics" not in names(twcore.load(path))


def test_an_interrupted_save_leaves_the_old_bundle(tmp_path, monkeypatch):
    def interrupted(_data, file, _ready):
        file.write(b"half")
        raise KeyboardInterrupt

    twcore.save(toy(), tmp_path / "a.loom")
    monkeypatch.setattr(bundle, "write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        twcore.save(toy(), tmp_path / "a.loom")
    assert twcore.load(tmp_path / "a.loom").n_documents == 5
    assert [path.name for path in tmp_path.iterdir()] == ["a.loom"]


def test_damaged_and_newer_bundles_are_named(tmp_path):
    (tmp_path / "cut.loom").write_bytes(EXAMPLE.read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "new.loom", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": bundle.FORMAT, "version": 99}))
    for name, message in [("cut", "damaged"), ("new", "newer Topicloom"), ("none", "no file")]:
        with pytest.raises(TopicloomError, match=message):
            twcore.load(tmp_path / f"{name}.loom")


def test_stored_names_reach_the_same_model_with_any_corpus(tmp_path):
    twcore.save(toy(corpus=None), tmp_path / "a.loom")
    data = toy()
    with ThreadPoolExecutor(4) as tabs:
        for topic in range(4):
            tabs.submit(
                local_store.add_annotations,
                data.fingerprint,
                with_names(data, {topic: f"n{topic}"}),
            )
    assert names(toy()) == names(twcore.load(tmp_path / "a.loom")) == ["n0", "n1", "n2", "n3"]


def test_a_damaged_store_is_reported_and_left_alone():
    data = toy()
    path = local_store.annotations_path(data.fingerprint)
    path.parent.mkdir(parents=True)
    path.write_text("{half")
    with pytest.raises(TopicloomError, match="Repair or move"):
        local_store.add_annotations(data.fingerprint, with_names(data, {0: "a"}))
    assert path.read_text() == "{half"


def test_a_reset_outlasts_the_older_name_and_a_restore_outlasts_both():
    named = twcore.rename(toy(), {2: "Music"})
    reset = twcore.rename(named, {2: " "})
    assert names(toy().overlay(annotations=merged(reset.annotations, named.annotations))) == names(
        toy()
    )
    file = to_json(named.annotations, named.fingerprint)
    assert names(reset.overlay(annotations=restored(reset, file)))[2] == "Music"
    with pytest.raises(TopicloomError, match="another model"):
        restored(toy(topic_term=PHI[::-1]), file)
    with pytest.raises(TopicloomError, match="not a file of annotations"):
        restored(toy(), b"\xff[1]")


EDITS = st.builds(Edit, st.sampled_from([1.0, 2.5, 1.8e9]), st.text(max_size=5))
BY_TOPIC = st.dictionaries(st.sampled_from(["-1", "0", "2+3"]), EDITS)
VERSIONS = st.builds(Annotations, *[BY_TOPIC] * 4, st.dictionaries(st.text(max_size=2), EDITS))


@given(VERSIONS, VERSIONS, VERSIONS)
def test_merging_in_any_order_agrees_and_survives_json(a, b, c):
    assert merged(merged(a, b), c) == merged(c, merged(b, a), a)
    assert from_json(to_json(a, "model"), "model") == a


def test_the_example_is_small_credited_and_needs_no_umap(example):
    from twcore.analysis.maps import missing_maps

    assert EXAMPLE.stat().st_size < 10e6
    assert "American Presidency Project" in example.credit
    assert example.n_documents == 20_323
    assert example.metadata["speech"][0] == "1790-Washington-1"
    assert missing_maps(example) == []
    assert example.annotations == Annotations()


def test_files_of_format_1_open_whole():
    folder = Path(__file__).parent / "data" / "version_1"
    data = twcore.load(folder / "study.loom")
    shares = pd.read_csv(folder / "shares.csv").drop(columns="id")
    np.testing.assert_allclose(tables.document_topics(data).drop(columns="id"), shares)
    np.testing.assert_allclose(
        pasted_passage(data, data.texts[2]).shares, shares.iloc[2], atol=1e-3
    )
    assert data.texts.tolist() == CORPUS["text"].tolist()
    assert names(data)[1] == "Spört"
    named = data.overlay(annotations=restored(data, (folder / "names.json").read_bytes()))
    assert names(named) == ["Money", "Spört"]


def test_files_of_format_2_open_whole():
    folder = Path(__file__).parent / "data" / "version_2"
    stored = twcore.load(folder / "study.loom")
    bare = stored.overlay(annotations=Annotations())
    content = (folder / "annotations.json").read_bytes()
    for data in (stored, bare.overlay(annotations=restored(bare, content))):
        assert tables.topics(data)[["members", "name", "note"]].to_numpy().tolist() == [
            ["0+3", "Work", ""],
            ["1", "soccer, dollar", "Spört"],
        ]
        assert tables.documents(data)["starred"].tolist() == [True, False, False, False, False]
        assert tables.quiz(data)[["participant", "correct"]].to_numpy().tolist() == [["A", True]]
        assert data.subtopics.words == (("soccer",), ("dollar",))
