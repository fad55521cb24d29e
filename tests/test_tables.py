"""The definitions, against arithmetic done by hand or with other libraries."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.feature_extraction.text import CountVectorizer

import twcore
from tests.odd_models import CORPUS, ODD_MODELS, THETA, toy
from twcore import Filter, TopicloomError, tables


def test_topics_by_hand():
    # Lengths are 4, 2, 5 and 9; the fifth text has no known word.
    table = tables.topics(toy())
    assert table["importance"].tolist() == pytest.approx([3, 1 + 2, 2, 3 + 9])
    assert table["share"].tolist() == pytest.approx([0.15, 0.15, 0.1, 0.6])
    assert table["documents"].tolist() == [1, 1, 0, 2]
    assert table["name"][2] == "piano, dollar"
    filtered = tables.topics(toy(), where=Filter("kind", ["NA"]))
    assert filtered["share"].tolist() == [0.5, 0.5, 0, 0]


def test_groups_by_hand():
    table = tables.groups(toy(), by="kind")
    assert table["group"].tolist() == ["NA"] * 4 + ["None"] * 4
    assert table["sum"].tolist() == pytest.approx([0.75, 1.25, 0, 0, 0, 0, 0.4, 1.6])
    assert table["share"].tolist() == pytest.approx([0.375, 0.625, 0, 0, 0, 0, 0.2, 0.8])
    assert table["documents"].tolist() == [1, 1, 0, 0, 0, 0, 0, 2]
    assert set(table["group_size"]) == {2}


def test_terms_without_weight_are_not_ranked():
    table = tables.terms(toy(), top=5, relevance=0.3)
    assert table.groupby("topic").size().tolist() == [3, 3, 2, 3]
    assert table["weight"].min() > 0


def test_ids_are_the_models_own_and_counts_follow_the_assignment():
    data = twcore.rename(ODD_MODELS["clusters"](), {46: "Music"})
    table = tables.topics(data).set_index("topic")
    assert table["name"][[-1, 46]].tolist() == ["Outliers", "Music"]
    assert table["share"].to_dict() == pytest.approx({-1: 0.2, 5: 0.1, 46: 0.25, 52: 0.45})
    assert tables.documents(data)["topic"].tolist() == [-1, 5, 46, 52, pd.NA]
    assert tables.document_topics(data).iloc[2].tolist() == ["c", 0, 0, 1, 0]
    assert tables.document_topics(data, raw=True)[52].tolist() == THETA[:, 3].tolist()


def test_a_row_of_nan_or_zero_is_unassigned():
    rows = THETA.copy()
    rows[0, 1], rows[1] = np.nan, 0
    data = toy(document_topic=rows, corpus=None)
    assert tables.documents(data)["topic"].tolist() == [pd.NA, pd.NA, 3, 3, 0]
    assert tables.topics(data)["importance"].tolist() == pytest.approx([0.25, 0.25, 0.65, 1.85])


@pytest.mark.parametrize("name", ["lda", "nmf", "lsa"])
def test_real_models_follow_the_definitions(name, pipelines, prepared, sample):
    vectorizer, model = pipelines[name]
    theta = pipelines[name].transform(sample["text"])
    if name == "nmf":
        theta = theta @ np.diag(model.components_.sum(axis=1))
        theta /= theta.sum(axis=1, keepdims=True)
    counts = CountVectorizer(vocabulary=vectorizer.vocabulary_).transform(sample["text"])
    importance = np.abs(theta).T @ np.ravel(counts.sum(axis=1))
    data = prepared[name]
    np.testing.assert_allclose(tables.topics(data)["importance"], importance)
    np.testing.assert_allclose(tables.topics(data)["share"], importance / importance.sum())
    assert tables.documents(data)["topic"].tolist() == np.abs(theta).argmax(axis=1).tolist()
    means = pd.DataFrame(theta).groupby(sample["party"]).mean()
    ours = tables.groups(data, by="party").pivot(index="group", columns="topic", values="share")
    np.testing.assert_allclose(ours.loc[means.index], means, atol=1e-12)


@pytest.mark.parametrize("weight", [0, 0.6, 1])
def test_relevance_follows_its_formula(weight, pipelines, prepared):
    vectorizer, model = pipelines["lda"]
    phi = model.components_ / model.components_.sum(axis=1, keepdims=True)
    overall = tables.topics(prepared["lda"])["share"].to_numpy() @ phi
    scores = weight * np.log(phi) + (1 - weight) * np.log(phi / overall)
    table = tables.terms(prepared["lda"], top=15, relevance=weight)
    columns = table["term"].map(vectorizer.vocabulary_)
    np.testing.assert_allclose(scores[table["topic"], columns], -np.sort(-scores)[:, :15].ravel())
    np.testing.assert_allclose(table["weight"], phi[table["topic"], columns])


def test_signed_topics_have_two_poles_and_no_relevance(pipelines, prepared):
    loadings = pipelines["lsa"][-1].components_[2]
    table = tables.terms(prepared["lsa"], top=3).query("topic == 2")
    assert table["weight"].tolist() == [*np.sort(loadings)[:-4:-1], *np.sort(loadings)[:3]]
    assert table["pole"].tolist() == ["positive"] * 3 + ["negative"] * 3
    with pytest.raises(TopicloomError, match="signed"):
        tables.terms(prepared["lsa"], relevance=0.5)


def test_metadata_never_displace_our_columns():
    data = toy(corpus=CORPUS.assign(topic=list("vwxyz"), x=range(5)))
    table = tables.documents(data)
    assert table["topic"].tolist()[:2] == [0, 1]
    assert table["topic (metadata)"].tolist() == list("vwxyz")
    assert table["x (metadata)"].tolist() == list(range(5))


def test_groups_are_in_natural_order_with_missing_values_last():
    for years in ([10, 9, None, 9, 10], ["10", "9", "", "9", "10"]):
        table = tables.groups(toy(corpus=CORPUS.assign(year=years)), by="year")
        assert table["group"].unique().tolist() == ["9", "10", "(missing)"]


def test_unknown_columns_and_groups_are_named():
    with pytest.raises(TopicloomError, match="no metadata column 'sort'.*'kind'"):
        tables.groups(toy(), by="sort")
    with pytest.raises(TopicloomError, match="no group 'na'. It has 'NA', 'None'"):
        tables.topics(toy(), where=Filter("kind", "na"))


WEIGHTS = st.sampled_from([0, 0, 1e-9, 0.3, 1, 40])


@given(arrays(float, (3, 5), elements=WEIGHTS), arrays(float, (6, 3), elements=WEIGHTS), st.data())
def test_rescaling_the_factors_changes_no_share(h, w, source):
    scale = source.draw(arrays(float, 3, elements=st.floats(0.01, 100)))

    def shares(w, h):
        data = twcore.from_matrices(
            topic_term=h, vocab="abcde", document_topic=w, document_kind="factors"
        )
        return tables.topics(data)["share"]

    np.testing.assert_allclose(shares(w, h), shares(w * scale, h / scale[:, None]), atol=1e-12)
    assert shares(w, h).sum() == pytest.approx(1 if (w @ h).any() else 0)
