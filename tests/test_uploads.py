"""An upload runs no code, stays within its limits and belongs to one visitor."""

import contextlib
import dataclasses
import gzip
import io
import json
import os
import pickle
import time
import zipfile

import joblib
import numpy as np
import pytest
import torch
from gensim.models import LdaModel
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from tests.canary import Canary
from tests.odd_models import toy
from twcore import TopicloomError
from twcore.analysis import reading
from twcore.annotations import with_names
from twcore.api.opening import open_model
from twcore.storage import bundle, file_sets, local_store
from twcore.ui.uploads import child, shelf
from twcore.ui.uploads.limits import MB, limits

PUBLIC = limits(is_local=False)


def written(write, *arguments, **options):
    file = io.BytesIO()
    write(*[file if argument is ... else argument for argument in arguments], **options)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def convert(model, corpus=None, within=PUBLIC):
    files, columns = {"model": model}, None
    if corpus is not None:
        table = child.run("describe_corpus", {"corpus": corpus}, within)
        files["corpus"] = {"corpus.parquet": table.output}
        columns = table.facts["proposal"] | {"rows": table.facts["rows"]}
    return bundle.read_content(
        child.run("convert", files, within, columns=columns).output, "b", 2**30
    )


@pytest.fixture(scope="module")
def gensim_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gensim")
    LdaModel([[(0, 1)], [(1, 2)]], 2, {0: "war", 1: "tax"}, random_state=0).save(str(folder / "m"))
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def carriers(canary, pipeline, gensim_files):
    plain, objects = pickle.dumps(canary), np.array([canary], dtype=object)
    npy = written(np.save, ..., objects)
    bertopic = {
        "topics.json": json.dumps(
            {"topic_representations": {"0": [["a", 1]]}, "topics": [0]}
        ).encode(),
        "config.json": b"{}",
        "ctfidf_config.json": b'{"vectorizer_model": {"params": {}, "vocab": {"a": 0}}}',
    }
    with zipfile.ZipFile(io.BytesIO(written(bundle.write, toy(), ...))) as archive:
        loom = {name: archive.read(name) for name in archive.namelist()}
    yield {"m.pkl": plain}
    yield {"m.pkl": pickle.dumps({"model": pipeline, "nested": plain, "extra": canary})}
    yield {"m.joblib": written(joblib.dump, objects, ..., compress=3)}
    yield {"m.zip": zipped({"../m.pkl": plain})}
    yield {"model.joblib": plain, "package_versions.json": b"{}"}
    yield from (gensim_files | {f"m.{part}": plain} for part in ("state", "id2word"))
    yield gensim_files | {"m.expElogbeta.npy": npy}
    yield bertopic | {"ctfidf.bin": written(torch.save, {"data": canary}, ...)}
    yield {"m.bin": b"LDA\0\0one\0\0TPTK" + plain}
    yield {"m.loom": zipped(loom | {"topic_term.npy": npy})}


def test_no_carrier_runs_its_canary(pipelines, gensim_files, tmp_path):
    canary, outcomes = Canary(tmp_path / "ran"), []
    for files in carriers(canary, pipelines["lda"], gensim_files):
        try:
            outcomes.append(open_model(file_sets.from_contents(files)).n_topics)
        except TopicloomError:
            outcomes.append("refused")
    assert outcomes == ["refused", 6] + ["refused"] * 9
    (tmp_path / "e.npy").write_bytes(written(np.save, ..., np.array([canary], dtype=object)))
    with pytest.raises(TopicloomError, match="not a readable array"):
        toy(embeddings=tmp_path / "e.npy")
    with pytest.raises(TopicloomError, match="not a whole, fitted model"):
        convert({"m.pkl": pickle.dumps(canary)})
    assert not canary.path.exists()


@settings(max_examples=300)
@given(st.data())
@pytest.mark.filterwarnings("ignore")
def test_any_damage_gives_a_model_or_our_error(gensim_files, source):
    pipeline = make_pipeline(CountVectorizer(), NMF(1, init="random", random_state=0))
    models = [
        gensim_files,
        {"m.pkl": pickle.dumps(pipeline.fit(["war tax", "tax"]))},
        {"m.loom": written(bundle.write, toy(), ...)},
        {"m.zip": zipped(gensim_files)},
        {"a.csv": b",war,tax\n1,.9,.1\n2,.2,.8\n", "b.csv": b",1,2\nx,.5,.5\ny,1,0\nz,0,1\n"},
        {
            "s.gz": gzip.compress(
                b"#doc source pos typeindex type topic\n#alpha : 1\n#beta : 1\n0 NA 0 0 a 0\n"
            )
        },
    ]
    files = dict(source.draw(st.sampled_from(models)))
    name = source.draw(st.sampled_from(sorted(files)))
    at = source.draw(st.integers(0, len(files[name]) - 1))
    files[name] = files[name][:at] + source.draw(st.binary(max_size=2)) + files[name][at + 1 :]
    with contextlib.suppress(TopicloomError):
        assert open_model(file_sets.from_contents(files, 8 * MB)).n_topics > 0


def test_the_child_gives_what_prepare_gives_without_the_servers_names(pipelines, prepared, sample):
    own = prepared["nmf"]
    local_store.add_annotations(own.fingerprint, with_names(own, {0: "The owner's"}))
    corpus = {"../../corpus.csv": sample.to_csv(index=False, sep=";").encode()}
    data = convert({"/etc/m.pkl": pickle.dumps(pipelines["nmf"])}, corpus)
    np.testing.assert_array_equal(data.document_topic, own.document_topic)
    assert data.metadata.equals(own.metadata)
    assert (data.corpus.time_column, data.annotations.names) == ("date", {})


def slow_pattern_model():
    pipeline = make_pipeline(CountVectorizer(), NMF(1)).fit(["aa bb", "aa"])
    pipeline[0].token_pattern = r"(?:a|aa)+b|aa|bb"
    return {"m.pkl": pickle.dumps(pipeline)}


@pytest.mark.parametrize(
    ("files", "corpus", "changes", "message"),
    [
        ({"m.zip": zipped({"m.pkl": bytes(9 * MB)})}, None, {"unpacked": 8 * MB}, "more than 8 MB"),
        ({"m.loom": zipped({"a": bytes(9 * MB)})}, None, {"unpacked": 8 * MB}, "more than 8 MB"),
        ({"m.zip": zipped({"in.zip": zipped({"a": ""})})}, None, {}, "holds another zip"),
        (
            {"m.gz": gzip.compress(bytes(400 * MB), 1)},
            None,
            {"memory": 250 * MB},
            "250 MB of memory",
        ),
        (slow_pattern_model(), {"c.txt": b"a" * 80}, {"seconds": 4}, "limit of 4 seconds"),
        ({"m.loom": written(bundle.write, toy(), ...)}, None, {"cells": 27}, "4 topics × 7 terms"),
    ],
    ids=["zip", "bundle", "nesting", "memory", "time", "cells"],
)
def test_each_limit_refuses(files, corpus, changes, message):
    with pytest.raises(TopicloomError, match=message):
        convert(files, corpus, dataclasses.replace(PUBLIC, **changes))


def test_an_uploaded_pattern_cannot_stall_the_server():
    data = convert(slow_pattern_model())
    assert reading.pasted_passage(data, "aa bb").terms.columns.tolist() == [0, 1]
    with pytest.raises(TopicloomError, match="token pattern fails"):
        reading.pasted_passage(data, "a" * 80 + " b")


def test_a_shelf_is_private_bounded_and_swept(home):
    mine, other = shelf.visitors_shelf("../token"), shelf.visitors_shelf("other")
    keys = [mine.add("../title", b"model") for _ in range(shelf.MOST_MODELS)]
    assert mine.bundle(keys[0]).resolve().is_relative_to(home / "visitors")
    other.remove(keys[0])
    assert (set(mine.titles()), other.titles()) == (set(keys), {})
    with pytest.raises(TopicloomError, match="Remove some"):
        mine.add("more", b"")
    other.add("fresh", b"")
    os.utime(mine.folder, (time.time() - (shelf.IDLE_HOURS + 1) * 3600,) * 2)
    shelf.sweep()
    assert (mine.titles(), list(other.titles().values())) == ({}, ["fresh"])
