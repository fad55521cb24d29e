"""Files that do not belong together, or are not what they seem, through every interface."""

import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from gensim.models import LdaModel
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import twcore
from scripts.environment import ROOT
from tests.canary import Canary
from tests.odd_models import CORPUS, THETA
from twcore import TopicloomError
from twcore.analysis import shares

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_another_number_of_texts_is_joined_by_id_or_refused(way, files):
    with pytest.raises(TopicloomError, match=r"5\b.*\b4\b|4\b.*\b5\b"):
        way(*files(corpus=CORPUS.head(4)))
    longer = pd.concat([CORPUS[::-1], CORPUS.tail(1).assign(id="f")])
    opened = way(*files(corpus=longer, ids=CORPUS["id"]))
    assert opened.data.texts.tolist() == CORPUS["text"].tolist()
    assert "have no row in the model" in opened.said


def test_a_corpus_in_another_order_is_reported(way, files, prepared, sample):
    data, corpus = prepared["nmf"], sample[["text"]]
    parts = {"phi": shares.phi(data), "theta": shares.theta(data), "vocab": data.vocab}
    assert "in another order" in way(*files(corpus=corpus[::-1], **parts)).said
    assert not way(*files(corpus=corpus, **parts)).said


def test_raw_texts_for_a_stemmed_model_are_refused_with_their_coverage(way, pickled, sample):
    stems = sample["text"].str.replace(r"(\w{4})\w+", r"\1", regex=True)
    model = make_pipeline(CountVectorizer(stop_words="english"), NMF(3, max_iter=5)).fit(stems)
    with pytest.raises(TopicloomError, match=r"covers \d+% .* stems or lemmas"):
        way(*pickled(model))


def test_a_vocabulary_of_another_size_is_refused_with_both_sizes(way, pickled, pipelines):
    size = pipelines["lda"][-1].components_.shape[1]
    with pytest.raises(TopicloomError, match=rf"(?=.*\b2\b)(?=.*{size:,})"):
        way(*pickled((CountVectorizer().fit(["war tax"]), pipelines["lda"][-1])))


def test_ids_groups_and_headings_stay_as_typed(way, files):
    odd = dict.fromkeys(["topic", "x", "image", "a.b", "a[0]"], CORPUS["kind"])
    opened = way(*files(corpus=CORPUS.assign(id=["007", "7", "b", "b", "e"], **odd)))
    assert opened.table("documents")["id"].tolist() == ["007", "7", "b", "b", "e"]
    assert "repeat an earlier id, such as 'b'" in opened.said
    for column in odd:
        table = opened.table("groups", by=column)
        assert table["group"].unique().tolist() == ["NA", "None"]
        np.testing.assert_allclose(table["share"][:4], THETA[:2].mean(axis=0))


def test_a_lost_tokenizer_is_named(way, pickled, pipelines):
    model, corpus = pickled(pipelines["lda"])
    pipeline = pickle.loads(model.read_bytes())
    pipeline[0].tokenizer = Canary
    model.write_bytes(pickle.dumps(pipeline, 2).replace(b"tests.canary\n", b"__main__\n"))
    assert "own tokenizer is code, and could not be restored" in way(model, corpus).said


def test_a_file_of_an_older_scikit_learn_gives_that_versions_numbers(way, tmp_path):
    old = ROOT / "tests" / "data" / "old_sklearn"
    pd.read_json(old / "texts.json").set_axis(["text"], axis=1).to_csv(
        tmp_path / "c.csv", index=False
    )
    opened = way(type(tmp_path)(shutil.copy(old / "1.1.3_lsa.pkl", tmp_path)), tmp_path / "c.csv")
    np.testing.assert_allclose(
        opened.data.document_topic, np.load(old / "1.1.3_lsa.npy"), atol=1e-9
    )


def test_a_missing_companion_file_is_named(way, tmp_path):
    (folder := tmp_path / "gensim").mkdir()
    LdaModel([[(0, 1)], [(1, 2)]], 2, {0: "war", 1: "tax"}, random_state=0).save(str(folder / "m"))
    (folder / "m.state").unlink()
    with pytest.raises(TopicloomError, match=r"m\.state"):
        way(folder)


def test_what_is_no_model_gets_one_message_and_never_runs(way, pipelines, tmp_path):
    classifier = make_pipeline(CountVectorizer(), LogisticRegression()).fit(["aa", "bb"], [0, 1])
    canary = Canary(tmp_path / "ran")
    for name, content, message in [
        ("m.pkl", pickle.dumps(pipelines["lda"][-1]), "vectorizer"),
        ("m.pkl", pickle.dumps(classifier), "LogisticRegression"),
        ("m.pkl", pickle.dumps(pipelines["lda"])[:900], "cut short|truncated|damaged"),
        ("m.csv", CORPUS.to_csv(index=False).encode(), "corpus"),
        ("m.pkl", pickle.dumps(canary), "not a whole, fitted model"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(TopicloomError, match=message):
            way(tmp_path / name)
    assert not canary.path.exists()


def as_windows_saves(path, title):
    """Semicolons, decimal commas, a byte-order mark, CRLF, a title and empty rows."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    table = table.rename(columns={"Unnamed: 0": ""}).replace(r"^(\d)\.(\d+)$", r"\1,\2", regex=True)
    gap = ";" * (table.shape[1] - 1) + "\r\n"
    lines = table.to_csv(sep=";", index=False, lineterminator="\r\n")
    path.write_bytes(f"{title}{gap}{gap}{lines}{gap}".encode("utf-8-sig"))
    return path


def as_excel_saves(path, title):
    table = pd.read_csv(path, dtype={"id": str}, keep_default_na=False)
    with pd.ExcelWriter(path.with_suffix(".xlsx"), "openpyxl") as book:
        table.rename(columns={"Unnamed: 0": ""}).to_excel(book, index=False, startrow=2)
        book.sheets["Sheet1"]["A1"] = title
    path.unlink()
    return path.with_suffix(".xlsx")


@pytest.mark.parametrize("saved_again", [as_windows_saves, as_excel_saves])
def test_tables_as_spreadsheets_save_them_give_the_clean_result(way, files, saved_again):
    corpus = CORPUS.assign(text=[*CORPUS["text"][:4], "Nothing; “at all”.\n" * 1500])
    model, path = files(corpus=corpus)
    clean = twcore.prepare(model, path)
    for matrix in list(model.iterdir()):
        saved_again(matrix, "Weights")
    opened = way(model, saved_again(path, "Speeches"))
    for name in ("topics", "terms", "documents"):
        pd.testing.assert_frame_equal(
            opened.table(name), twcore.tables.TABLES[name](clean), check_like=True
        )
