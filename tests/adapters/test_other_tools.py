"""MALLET's files and plain tables, against those tools' own answers."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from twcore_adapters.mallet import MalletAdapter
from twcore_adapters.tables import TablesAdapter

import twcore
from tests.adapters.answers import raw, top_terms
from tests.pages import assert_every_page_draws
from twcore import TopicloomError, TopicloomWarning, tables
from twcore.storage import file_sets
from twcore.testing import check_adapter

DATA = Path(__file__).parents[1] / "data" / "other_tools"
MALLET, R, CORPUS = DATA / "mallet", DATA / "r_topicmodels", pd.read_csv(DATA / "corpus.csv")
SHUFFLED = CORPUS.sample(frac=1, random_state=0)
TERMS, TOPICS = (
    pd.read_csv(R / name, index_col=0, keep_default_na=False)
    for name in ("terms.csv", "topics.csv")
)


@pytest.mark.parametrize(
    "files",
    [["state.gz"], ["word_weights.txt", "doc_topics.txt"], [f.name for f in MALLET.iterdir()]],
)
def test_mallet(files, tmp_path):
    for number, name in enumerate(files):  # users choose the names
        shutil.copy(MALLET / name, tmp_path / f"output{number}")
    data = twcore.prepare(tmp_path, SHUFFLED if "doc_topics.txt" in files else CORPUS)
    assert data.texts.tolist() == CORPUS["text"].tolist()
    np.testing.assert_allclose(
        raw(data), np.loadtxt(MALLET / "doc_topics.txt", usecols=range(2, 8))
    )
    for topic in ElementTree.parse(MALLET / "diagnostics.xml").getroot():
        counts = {word.text: int(word.get("count")) for word in topic}
        ours = data.topic_term[int(topic.get("id"))]
        np.testing.assert_allclose(
            [ours[data.vocab.index(w)] for w in counts], np.add(list(counts.values()), ours.min())
        )
    if "topic_keys.txt" in files:
        keys = [line.split()[2:12] for line in (MALLET / "topic_keys.txt").read_text().splitlines()]
        assert list(top_terms(data).values()) == keys
        assert_every_page_draws(data)


def test_mallets_older_pairs_with_decimal_commas_and_file_names(tmp_path):
    shutil.copy(MALLET / "word_weights.txt", tmp_path)
    lines = [
        "#doc name topic proportion ...",
        "0\tfile:/x/a%20b.txt\t4\t0,75\t1\t0,25\t",
        "1\tfile:/x/c.txt\t0\t1,0",
    ]
    (tmp_path / "composition.txt").write_text("\r\n".join(lines))
    table = tables.document_topics(twcore.prepare(tmp_path))
    assert table.to_numpy().tolist() == [["a b", 0, 0.25, 0, 0, 0.75, 0], ["c", 1, 0, 0, 0, 0, 0]]


def test_rs_posterior():
    data = twcore.prepare(R, SHUFFLED)
    assert data.topic_ids.tolist() == [1, 2, 3, 4, 5, 6]
    assert data.texts.tolist() == CORPUS["text"].tolist()
    np.testing.assert_allclose(raw(data), TOPICS)
    answers = pd.read_csv(R / "top_terms.csv", index_col=0)
    for topic, ours in top_terms(data).items():  # by weight, since tied terms come in any order
        assert (
            TERMS.loc[topic, ours].tolist() == TERMS.loc[topic, answers[f"Topic {topic}"]].tolist()
        )
    assert_every_page_draws(data)


def tidy(table, *headings):
    return table.stack().rename_axis(headings[:2]).rename(headings[2]).reset_index()


NAMES = dict(zip("123456", "fedcba", strict=True))
LAYOUTS = {
    "transposed": lambda: (TERMS.T.to_csv(), TOPICS.T.to_csv()),
    "columns in another order": lambda: (
        TERMS.to_csv(),
        TOPICS.iloc[:, ::-1].add_prefix("Topic ").to_csv(),
    ),
    "decimal commas": lambda: [t.to_csv(sep=";", decimal=",") for t in (TERMS, TOPICS)],
    "no row labels": lambda: (
        TERMS.to_csv(index=False),
        TOPICS.add_prefix("V").to_csv(index=False),
    ),
    "logarithms and a title": lambda: ("Model 7\n\n" + np.log(TERMS).to_csv(), TOPICS.to_csv()),
    "with metadata": lambda: (
        TERMS.to_csv(),
        TOPICS.assign(party=CORPUS["party"].to_numpy()).to_csv(),
    ),
    "ids last, under a total": lambda: (
        TERMS.to_csv(),
        pd.concat([TOPICS, TOPICS.sum().to_frame("Total").T])
        .assign(doc=lambda t: t.index)
        .to_csv(index=False),
    ),
    "tidytext": lambda: (
        tidy(TERMS, "topic", "term", "beta").to_csv(),
        tidy(TOPICS, "document", "topic", "gamma").to_csv(index=False),
    ),
    "named topics": lambda: (
        TERMS.rename(index=str).rename(index=NAMES).to_csv(),
        TOPICS.rename(columns=NAMES).sort_index(axis=1).to_csv(),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tables_in_any_layout_give_the_same_model(layout, tmp_path):
    for name, content in zip(["b.csv", "a.csv"], LAYOUTS[layout](), strict=True):
        (tmp_path / name).write_text(content)
    shutil.copy(DATA / "corpus.csv", tmp_path)
    data = twcore.prepare(tmp_path, CORPUS)
    assert data.vocab == tuple(TERMS.columns)
    assert data.topic_ids.tolist() == list(range(6) if layout == "named topics" else range(1, 7))
    np.testing.assert_allclose(data.topic_term, TERMS)
    np.testing.assert_allclose(raw(data), TOPICS)


def test_what_is_missing_or_mismatched_is_named(tmp_path):
    TERMS.to_csv(tmp_path / "terms.csv")
    TOPICS.iloc[:, :5].to_csv(tmp_path / "topics.csv")
    cases = {
        tmp_path: "No two have the same topics .*6 × 1,059.*400 × 5",
        DATA / "corpus.csv": "is the corpus, not the model",
        MALLET / "doc_topics.txt": "not its topics' words",
    }
    for path, message in cases.items():
        with pytest.raises(TopicloomError, match=message):
            twcore.prepare(path)
    assert twcore.prepare(tmp_path / "terms.csv").n_topics == 6


def test_stemmed_topics_keep_their_stored_rows_but_count_no_words(tmp_path):
    TERMS.add_suffix("x").to_csv(tmp_path / "terms.csv")
    shutil.copy(R / "topics.csv", tmp_path)
    with pytest.warns(TopicloomWarning, match="So words are not counted"):
        data = twcore.prepare(tmp_path, CORPUS)
    np.testing.assert_allclose(tables.topics(data)["share"], TOPICS.mean())


def test_a_longer_corpus_is_joined_by_id_and_says_what_is_left_out(tmp_path):
    shutil.copy(R / "terms.csv", tmp_path)
    TOPICS.iloc[::2].to_csv(tmp_path / "topics.csv")
    with pytest.warns(TopicloomWarning, match="200 documents of the corpus have no row"):
        assert twcore.prepare(tmp_path, CORPUS).texts.tolist() == CORPUS["text"][::2].tolist()
    with pytest.raises(TopicloomError, match="has 200 documents, but the corpus has 400"):
        twcore.prepare(tmp_path, CORPUS["text"].tolist())


@pytest.mark.parametrize(("adapter", "folder"), [(MalletAdapter(), MALLET), (TablesAdapter(), R)])
def test_the_adapters_conform(adapter, folder):
    model = adapter.open(file_sets.from_path(folder), False)
    assert check_adapter(adapter, model, CORPUS["text"], pickled=False).n_documents == 400


def test_row_numbers_are_positions_and_not_ids(tmp_path):
    shutil.copy(R / "terms.csv", tmp_path)
    TOPICS.loc[SHUFFLED["id"]].reset_index(drop=True).to_csv(tmp_path / "topics.csv")
    data = twcore.prepare(tmp_path, SHUFFLED.drop(columns="id"))
    assert (data.texts.tolist(), data.warnings) == (SHUFFLED["text"].tolist(), ())
    with pytest.raises(TopicloomError, match="has 400 documents, but the corpus has 401"):
        twcore.prepare(tmp_path, pd.concat([CORPUS, CORPUS[:1]]).assign(id=range(401)))


def test_blanks_are_zeros_and_a_missing_header_loses_no_row(tmp_path):
    shutil.copy(R / "terms.csv", tmp_path)
    TOPICS.mask(TOPICS < 0.05).to_csv(tmp_path / "topics.csv")
    np.testing.assert_allclose(raw(twcore.prepare(tmp_path)), TOPICS.mask(TOPICS < 0.05, 0))
    TOPICS.to_csv(tmp_path / "topics.csv", header=False, index=False)
    np.testing.assert_allclose(raw(twcore.prepare(tmp_path)), TOPICS)
