"""Intervals, differences and trends against statsmodels, and against a known truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

import twcore
from tests.odd_models import toy
from twcore import Filter, TopicloomError, tables
from twcore.analysis import confounds


@pytest.fixture(scope="module")
def frame(prepared, sample):
    shares = tables.document_topics(prepared["nmf"]).drop(columns="id").add_prefix("t")
    year = sample["date"].astype(str).str[:4].astype(int)
    return sample.join(shares).assign(year=year, decade=year // 10).dropna()


def fitted(formula, frame, cluster):
    groups = {"groups": frame[cluster].factorize()[0]} if cluster else None
    return smf.ols(formula, frame).fit("pinv", "cluster" if cluster else "HC1", groups, use_t=True)


def assert_equal_fits(table, fits, term):
    expected = [[f.params[term], *f.conf_int().loc[term], f.pvalues[term]] for f in fits]
    np.testing.assert_allclose(table.iloc[:, 2:6], expected, rtol=1e-6)
    np.testing.assert_allclose(table["p_adjusted"], multipletests(table["p"], method="holm")[1])


@pytest.mark.parametrize("cluster", [None, "speech"])
@pytest.mark.parametrize("against", [None, "Republican"])
@pytest.mark.parametrize(
    ("adjust", "terms"), [((), ""), (["date (decade)", "delivery"], "+ C(decade) + delivery")]
)
def test_differences_equal_statsmodels(cluster, against, adjust, terms, prepared, frame):
    options = {"against": against, "cluster": cluster, "adjust": adjust}
    table = tables.differences(prepared["nmf"], by="party", group="Democratic", **options)
    frame = frame[frame["party"].isin(["Democratic", against])] if against else frame
    frame = frame.assign(own=1 * (frame["party"] == "Democratic"))
    assert_equal_fits(
        table, [fitted(f"t{t} ~ own{terms}", frame, cluster) for t in range(6)], "own"
    )


def test_trends_and_numeric_controls_equal_statsmodels(pipelines, frame):
    frame = frame.assign(length=frame["text"].str.len().mask(frame.index % 9 == 0))
    corpus = frame[["text", "year", "length", "speech"]].astype("str")
    data = twcore.prepare(pipelines["nmf"], corpus)
    frame = frame.assign(**tables.document_topics(data).add_prefix("t").set_axis(frame.index))
    table = tables.trends(data, adjust="length", cluster="speech")
    fits = [fitted(f"t{t} ~ year + length", frame.dropna(), "speech") for t in range(6)]
    assert_equal_fits(table, fits, "year")


def test_group_intervals_equal_statsmodels(prepared, frame):
    own, query = frame[frame["party"] == "Republican"], "group == 'Republican' and topic == 2"
    plain = tables.groups(prepared["nmf"], by="party").query(query)[["low", "high"]]
    np.testing.assert_allclose(plain.iloc[0], DescrStatsW(own["t2"]).tconfint_mean())
    clustered = tables.groups(prepared["nmf"], by="party", cluster="speech").query(query)
    expected = fitted("t2 ~ 1", own, "speech").conf_int()
    np.testing.assert_allclose(clustered[["low", "high"]], expected)
    clusters = tables.groups(toy(document_topic=None, assignments=[0, 1, 2, 3, 3]), by="kind")
    wilson = proportion_confint(clusters["documents"], clusters["group_size"], method="wilson")
    np.testing.assert_allclose(clusters[["low", "high"]].T, wilson, atol=1e-12)


def test_intervals_cover_a_known_effect_only_if_clusters_and_periods_are_respected():
    """Each of 400 topics is an experiment: 80 speeches, a drift in time, and a true effect of 1."""
    random, speech = np.random.default_rng(0), np.arange(80).repeat(12)
    year = 1900 + speech
    party = (random.random(80) < np.linspace(0.15, 0.85, 80))[speech]
    noise = random.normal(size=(80, 400))[speech] + random.exponential(size=(960, 400))
    data = twcore.from_matrices(
        topic_term=random.normal(size=(400, 3)),
        vocab=list("abc"),
        document_topic=noise + (party + 0.5 * (year // 10 - 194))[:, None],
        corpus=pd.DataFrame({"speech": speech, "year": year, "party": party}),
    )

    def coverage(**design):
        table = tables.differences(data, by="party", group="True", **design)
        return ((table["low"] < 1) & (table["high"] > 1)).mean()

    assert 0.92 <= coverage(cluster="speech", adjust="year (decade)") <= 0.97
    assert coverage(adjust="year (decade)") < 0.7
    assert coverage(cluster="speech") < 0.3
    assert confounds.likely_cluster(data)[0] == "speech"
    assert confounds.likely_confound(data, "party", "True", None, None) == "year (decade)"


@pytest.mark.parametrize("cluster", [None, "speech"])
def test_a_small_random_group_seldom_differs_in_any_rare_topic(cluster):
    random, speech = np.random.default_rng(0), np.arange(2400) // (4 if cluster else 1)
    labels = {f"draw {n}": random.permutation(speech.max() + 1)[speech] < 15 for n in range(30)}
    data = twcore.from_matrices(
        topic_term=np.eye(40),
        vocab=[f"w{n}" for n in range(40)],
        assignments=random.integers(0, 40, 2400)[speech],
        corpus=pd.DataFrame(labels | {"speech": speech}),
    )
    found = [tables.differences(data, by=name, group=True, cluster=cluster) for name in labels]
    assert sum((table["p_adjusted"] < 0.05).any() for table in found) <= 3


def test_a_lopsided_difference_has_the_larger_of_statsmodels_errors(prepared, frame):
    table = tables.differences(prepared["nmf"], by="party", group="Whig")
    models = [
        smf.ols(f"t{t} ~ own", frame.assign(own=1 * frame["party"].eq("Whig"))) for t in range(6)
    ]
    kinds = ("HC1", "nonrobust")
    expected = [max(m.fit(cov_type=c, use_t=True).pvalues["own"] for c in kinds) for m in models]
    np.testing.assert_allclose(table["p"], expected)


def test_independent_documents_get_no_suggestion_and_95_percent():
    random = np.random.default_rng(1)
    columns = {"year": random.integers(1900, 2000, 20_000), "batch": np.arange(20_000) // 100}
    data = twcore.from_matrices(
        topic_term=np.eye(5),
        vocab=list("abcde"),
        document_topic=random.dirichlet([0.5] * 5, 20_000),
        corpus=pd.DataFrame(columns),
    )
    table = tables.groups(data, by="batch")
    assert 0.93 <= ((table["low"] < 0.2) & (table["high"] > 0.2)).mean() <= 0.97
    assert confounds.likely_cluster(data) is None
    assert confounds.likely_confound(data, "batch", "0", None, None) is None


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"adjust": "president"}, "nothing is left to compare"),
        ({"cluster": "party"}, "two values of 'party'"),
        ({"against": "Whig"}, "nothing to compare"),
        ({"where": Filter("party", "Federalist")}, "nothing to compare"),
        ({"cluster": "author"}, "no metadata column"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(options, reason, example):
    with pytest.raises(TopicloomError, match=reason):
        tables.differences(example, by="party", group="Whig", **options)


def test_ranges_and_crossed_columns_equal_pandas(pipelines, frame):
    frame = frame.assign(length=frame["text"].str.len() / 4)
    corpus = frame[["text", "delivery"]].assign(
        length=frame["length"].astype(str).str.replace(".", ",")
    )
    table = tables.groups(
        twcore.prepare(pipelines["nmf"], corpus), by="length (4 ranges) x delivery"
    )
    expected = frame.groupby([pd.qcut(frame["length"], 4), "delivery"]).size()
    assert sorted(table.query("topic == 0")["group_size"]) == sorted(expected)


def test_the_words_of_a_group_within_a_topic_by_hand():
    table = tables.group_words(toy(), by="year", group="1993", against="1992", topic=3)
    own, other = np.array([3, 9]), 0.6 * np.array([1, 5])  # "recession", and all words
    a, b = 2 * own + other, own + 2 * other
    z = np.log(a[0] / (a[1] - a[0]) * (b[1] - b[0]) / b[0]) / np.sqrt(1 / a[0] + 1 / b[0])
    assert table.set_index("term").loc["recession"].tolist() == pytest.approx([z, 3])
    # "piano" sets 1992 apart in those documents, but is another topic's word.
    assert tables.group_words(toy(), by="year", group="1992", against="1993", topic=3).empty


def test_prediction_equals_scikit_learns_and_finds_nothing_in_noise(prepared, pipelines, frame):
    whole = tables.prediction(prepared["nmf"], by="delivery", cluster="speech").iloc[0]
    shares = frame.filter(regex=r"^t\d")
    guesses = cross_val_predict(
        LogisticRegression(),
        (shares - shares.mean()) / shares.std(),
        frame["delivery"],
        groups=frame["speech"].factorize()[0],
        cv=GroupKFold(5),
    )
    assert whole["accuracy"] == pytest.approx((guesses == frame["delivery"]).mean(), abs=0.005)
    assert whole["baseline"] == frame["delivery"].value_counts(normalize=True).max()
    noise = frame[["text"]].assign(coin=np.random.default_rng(0).integers(0, 2, len(frame)))
    assert tables.prediction(twcore.prepare(pipelines["nmf"], noise), by="coin")["auc"][0] < 0.57


def test_a_side_of_four_clusters_gets_no_narrow_interval():
    random, speech = np.random.default_rng(0), np.arange(8).repeat(10)
    data = twcore.from_matrices(
        topic_term=random.normal(size=(1000, 3)),
        vocab=list("abc"),
        document_topic=random.normal(size=(8, 1000))[speech] + random.normal(size=(80, 1000)),
        corpus=pd.DataFrame({"speech": speech, "party": speech < 4}),
    )
    table = tables.differences(data, by="party", group=True, cluster="speech")
    assert 0.95 <= ((table["low"] < 0) & (table["high"] > 0)).mean() <= 0.99


def test_a_missing_value_is_no_group_in_a_crossed_column(pipelines, sample):
    corpus = sample.assign(party=["a", "b", None] * 200, one="k")
    data = twcore.prepare(pipelines["nmf"], corpus)
    plain = tables.differences(data, by="party", group="a")
    crossed = tables.differences(data, by="party x one", group="a × k")
    pd.testing.assert_frame_equal(plain.drop(columns="design"), crossed.drop(columns="design"))
