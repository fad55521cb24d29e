"""Distances, neighbours, rankings and layouts."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import ClassicalMDS, trustworthiness

import twcore
from tests.odd_models import ODD_MODELS, PHI, toy
from twcore.analysis import documents, groups, maps, names, shares, topics, words
from twcore.analysis.selection import selected


def test_topic_distances_equal_scipys(prepared):
    for data, mass in [(toy(), PHI), (prepared["lsa"], prepared["lsa"].topic_term ** 2)]:
        expected = squareform(pdist(mass, "jensenshannon")) / np.sqrt(np.log(2))
        np.testing.assert_allclose(topics.distances(data), expected, atol=1e-7)


def test_the_outliers_are_nobodys_neighbour():
    data = ODD_MODELS["clusters"]()
    assert topics.nearest_topics(data, data.row_of(52))["row"].tolist() == [1, 2]
    assert topics.nearest_topics(data, data.row_of(-1)).empty


def test_linear_layouts_equal_scikit_learns(prepared):
    data = prepared["lda"]
    expected = {
        maps.TOPICS: ClassicalMDS(metric="precomputed").fit_transform(topics.distances(data)),
        maps.DOCUMENTS: PCA(2).fit_transform(documents.document_vectors(data)),
    }
    for name, layout in expected.items():
        np.testing.assert_allclose(abs(maps.linear_layout(data, name)), abs(layout), atol=1e-4)


def test_neighbours_are_by_cosine(prepared):
    data = prepared["lda"]
    vectors, word = shares.phi(data).T, data.vocab.index("treaty")
    cosines = 1 - cdist(vectors[[word]], vectors, "cosine")[0]
    nearest, ours = words.nearest_words(data, np.array([word]), 10)
    np.testing.assert_allclose(ours, np.sort(cosines)[::-1][1:11], atol=1e-8)
    assert word not in nearest
    apart = cdist(data.document_topic[[7]], data.document_topic, "cosine")[0]
    assert documents.similar_documents(data, 7, None)[0].tolist() == apart.argsort()[1:6].tolist()


def test_a_words_topics_weigh_each_topic_by_its_share():
    # "dollar" has φ = 0, .2, .1, .5, and the topics have shares .15, .15, .1, .6.
    given_word = words.topics_of_words(toy(), np.array([5]), None)
    np.testing.assert_allclose(given_word, np.array([0, 0.03, 0.01, 0.3]) / 0.34)


def test_neither_long_nor_short_documents_win(example):
    lengths, theta = shares.lengths(example), shares.theta(example)

    def relative_length(rankings):
        return np.median(lengths[np.concatenate([r[:10] for r in rankings])]) / np.median(lengths)

    assert relative_length(np.argsort(-theta, axis=0).T) < 0.7
    assert relative_length(np.argsort(-theta * lengths[:, None], axis=0).T) > 3
    ours = [documents.ranked_documents(example, row, None) for row in range(20)]
    assert 0.8 < relative_length(ours) < 1.25
    assert set(np.flatnonzero(theta.argmax(axis=1) == 3)) <= set(ours[3])


def test_distinctive_words_by_hand():
    # "laser": 2 of 6 tokens in the group and 0 of 14 outside it, with a prior of 2 in 20.
    found = groups.distinctive_words(toy(), selected(toy(), twcore.Filter("kind", "NA")), 10)
    expected = (np.log(4 / 22) - np.log(2 / 32)) / np.sqrt(1 / 4 + 1 / 2)
    assert found.set_index("term")["z"]["laser"] == pytest.approx(expected)
    assert "dollar" not in set(found["term"])


def test_distinctive_is_not_merely_frequent(example):
    lincoln = selected(example, twcore.Filter("president", "Abraham Lincoln"))
    found = set(groups.distinctive_words(example, lincoln, 10)["term"])
    assert "emancipation" in found
    assert not found & {"government", "congress", "united"}


def test_default_names_skip_common_and_repeated_words():
    vocab = ["said", "tax", "taxes", "budget", "debt", "war", "army", "navy"]
    weights = [[25, 24, 22, 21, 20, 0, 0, 0], [99, 0, 0, 0, 0, 5, 4, 3]]
    data = twcore.from_matrices(topic_term=weights, vocab=vocab)
    assert names.topic_names(data)[0] == "tax, budget, debt"


def test_umap_is_seeded_faithful_and_leaves_out_the_unassigned(pipelines, sample):
    corpus = ["", *sample["text"], *[sample["text"][0]] * 300]
    first, second = (twcore.with_maps(twcore.prepare(pipelines["lda"], corpus)) for _ in range(2))
    assert set(first.maps) == {maps.DOCUMENTS, maps.WORDS}
    np.testing.assert_array_equal(first.maps[maps.WORDS], second.maps[maps.WORDS])
    layout = twcore.tables.documents(first)[["x", "y"]].to_numpy()
    assert np.isnan(layout[0]).all()
    assert (layout[601:] == layout[1]).all()
    assert trustworthiness(first.document_topic[1:601], layout[1:601], metric="cosine") > 0.92
