import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

import twcore
from twcore import figures, tables
from twcore.analysis import hierarchy, trees


def members(table):
    return sorted(sorted(map(int, key.split("+"))) for key in table["topics"])


@pytest.mark.parametrize("count", [1, 3, 7, 20])
def test_themes_equal_scipys_clusters_and_sum_their_topics(count, example):
    joints = linkage(pdist(example.topic_term.astype(float), "jensenshannon"), "ward")
    clusters = fcluster(joints, count, "maxclust")
    table, shares = tables.themes(example, count=count), tables.topics(example)["share"]
    assert members(table) == sorted(np.flatnonzero(clusters == c).tolist() for c in set(clusters))
    assert sorted(table["share"]) == pytest.approx(sorted(shares.groupby(clusters).sum()))


@given(arrays(float, (7, 4), elements=st.sampled_from([0, 1, 5])), st.integers(1, 7))
def test_each_topic_is_once_in_any_cut_and_each_branch_is_found_again(weights, count):
    data = twcore.from_matrices(topic_term=weights + 0.1, vocab=list("abcd"))
    table = tables.themes(data, count=count)
    assert len(table) == count
    assert sorted(topic for theme in members(table) for topic in theme) == list(range(7))
    for node in hierarchy.themes(data, count):
        assert hierarchy.branch_of(data, hierarchy.ends_of(data, node))[-1] == node
    boxes = figures.icicle.parts(data, themes=count).datasets["boxes"].query("not is_branch")
    np.testing.assert_allclose(boxes["y2"] - boxes["y"], np.full(7, 1 / 7))


def test_a_models_own_chain_of_a_thousand_is_cut_without_its_junk():
    parents = np.r_[1000, np.arange(1000, 1999), np.arange(1001, 1999), -1]
    tree = trees.from_parents(parents, None, np.arange(999))
    assert [tree.items(node).tolist() for node in tree.cut(3)][1:] == [[997], [998]]


def test_a_theme_keeps_its_name(example):
    topics = tuple(members(tables.themes(example))[0])
    assert "Abroad" in tables.themes(twcore.rename(example, {topics: "Abroad"}))["name"].tolist()
