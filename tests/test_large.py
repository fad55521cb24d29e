"""A large corpus takes other paths, and must give the same results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import twcore
from tests.pages import assert_every_page_draws
from twcore import Filter, tables
from twcore.analysis import arrays as operations
from twcore.analysis import search, shares
from twcore.api.opening import open_model
from twcore.schema.memo import READY
from twcore.storage import file_sets

COPIES = 170


@pytest.fixture(scope="module")
def short(sample):
    return sample.assign(text=sample["text"].str[:170] + " Ünï_x 你好世界")


@pytest.fixture(scope="module")
def path(pipelines, short, tmp_path_factory):
    corpus = pd.concat([short.drop(columns="id")] * COPIES, ignore_index=True)
    assert len(corpus) >= shares.MANY_DOCUMENTS
    file = tmp_path_factory.mktemp("large") / "large.loom"
    twcore.save(twcore.prepare(replace(twcore.prepare(pipelines["lda"]), live=None), corpus), file)
    return file


def test_a_mapped_bundle_gives_the_small_corpus_results(path, pipelines, short):
    large, small = twcore.load(path), twcore.prepare(pipelines["lda"], short)
    assert "text index" in large.memo[READY]
    assert large.texts.tolist() == short["text"].tolist() * COPIES
    assert (large.counts[-600:] != small.counts).nnz == 0
    whigs = Filter("party", "Whig")
    for make, column in [
        (tables.topics, "share"),
        (tables.saliency, "saliency"),
        (tables.trends, "slope"),
    ]:
        np.testing.assert_allclose(
            make(large, where=whigs)[column], make(small, where=whigs)[column], rtol=1e-4
        )
    assert tables.timeline(large, period="century")["words"].equals(
        tables.timeline(small, period="century")["words"]
    )
    for query in [
        "Treaty",
        "tax*",
        "united STATES",
        '"states united"',
        "ünï_x war",
        "好世",
        "x",
        "o'c",
        "AND",
        "*",
    ]:
        assert (
            search.found(large, None, query) == np.tile(search.found(small, None, query), COPIES)
        ).all(), query
    assert_every_page_draws(twcore.annotate(large, merge=[0, 1]))
    twcore.save(large, path)  # over the file that it is mapped from
    assert large.texts.iloc[-1] == twcore.load(path).texts.iloc[-1] == short["text"].iloc[-1]


def test_nothing_that_an_uploaded_bundle_holds_ready_is_believed(path):
    data = open_model(file_sets.from_contents({"a.loom": path.read_bytes()}))
    assert READY not in data.memo
    assert data.n_documents == 600 * COPIES


@given(arrays(float, (4, 9), elements=st.sampled_from([0, 0, 1, 0.5])), st.booleans())
def test_a_product_in_chunks_is_the_product(monkeypatch, weights, is_sparse):
    monkeypatch.setattr(operations, "_CELLS_PER_CHUNK", 6)
    matrix = np.arange(27, dtype=np.float32).reshape(9, 3) % 5
    found = operations.product(
        sparse.csr_array(weights), sparse.csr_array(matrix) if is_sparse else matrix
    )
    np.testing.assert_allclose(found.toarray() if is_sparse else found, weights @ matrix)


@given(st.integers(0, 2**32 - 1), st.integers(0, 12), st.integers(1, 900))
def test_the_best_scores_are_those_of_a_stable_sort(seed, count, size):
    scores = np.random.default_rng(seed).choice([-np.inf, np.nan, *range(seed % 40 + 1)], size)
    ranked = np.argsort(-scores, kind="stable")
    assert (
        operations.best(scores, count).tolist() == ranked[scores[ranked] > -np.inf][:count].tolist()
    )
