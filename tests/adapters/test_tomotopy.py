"""The tomotopy adapter against tomotopy itself."""

import re

import numpy as np
import pytest
import tomotopy
from sklearn.feature_extraction.text import CountVectorizer
from twcore_adapters.tomotopy import TomotopyAdapter

import twcore
from tests.adapters.answers import names, raw, top_terms
from tests.pages import assert_every_page_draws
from twcore import TopicloomError
from twcore.analysis import reading
from twcore.testing import check_adapter

COMMON = {"min_df": 5, "rm_top": 5, "seed": 1}
MODELS = {
    "lda": (lambda: tomotopy.LDAModel(k=5, **COMMON), lambda row: {}),
    "supervised": (
        lambda: tomotopy.SLDAModel(k=5, vars="b", **COMMON),
        lambda row: {"y": [float(row.party == "Republican")]},
    ),
    "labelled": (lambda: tomotopy.LLDAModel(**COMMON), lambda row: {"labels": [row.delivery]}),
    "hdp": (lambda: tomotopy.HDPModel(initial_k=8, **COMMON), lambda row: {}),
    "correlated": (lambda: tomotopy.CTModel(k=4, **COMMON), lambda row: {}),
    "dynamic": (
        lambda: tomotopy.DTModel(k=3, t=2, **COMMON),
        lambda row: {"timepoint": int(row.date > "19")},
    ),
}
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def train(name, sample):
    new, extras = MODELS[name]
    model, analyse = new(), CountVectorizer(stop_words="english").build_analyzer()
    for row in sample.itertuples():
        model.add_doc(analyse(row.text), **extras(row))
    model.train(60, workers=1)
    return model


@pytest.mark.parametrize("name", MODELS)
def test_live_and_trusted_models_give_tomotopys_answers(name, sample, tmp_path):
    model = train(name, sample)
    check_adapter(TomotopyAdapter(), model, pickled=False)
    model.save(str(tmp_path / "m.bin"))
    for data in (
        twcore.prepare(model, sample),
        twcore.prepare(tmp_path / "m.bin", sample, trust=True),
    ):
        expected = np.array([document.get_topic_dist() for document in model.docs])
        np.testing.assert_allclose(raw(data), expected[:, data.topic_ids], atol=1e-6)
        assert data.counts.sum(axis=0).tolist() == list(model.used_vocab_freq)
        if name == "dynamic":
            np.testing.assert_allclose(
                data.time_slices.topic_term[1, 2], model.get_topic_word_dist(2, 1), rtol=1e-5
            )
        else:
            assert top_terms(data) == {
                t: list(dict(model.get_topic_words(t))) for t in data.topic_ids.tolist()
            }
    if name == "labelled":
        assert names(data) == list(model.topic_label_dict)
    if name == "supervised":
        stated = list(
            map(float, re.findall(r"\d: (\S+?)(?:,|$)", data.notes[0].partition("topic")[2]))
        )
        np.testing.assert_allclose(stated, model.get_regression_coef(0), rtol=0.01)
    assert_every_page_draws(data)


def test_a_model_saved_without_documents_infers_them(sample, tmp_path):
    model = train("lda", sample)
    model.save(str(tmp_path / "m.bin"), full=False)
    data, stored = twcore.prepare(tmp_path / "m.bin", sample, trust=True), twcore.prepare(model)
    assert np.mean(raw(data).argmax(axis=1) == raw(stored).argmax(axis=1)) > 0.65
    assert reading.pasted_passage(data, "The treaty.").shares.sum() == pytest.approx(1, abs=1e-5)


def test_a_file_is_refused_without_trust_and_layers_are_named(sample, tmp_path):
    train("lda", sample).save(str(tmp_path / "m.bin"))
    with pytest.raises(TopicloomError, match="loading one can run code.*--trust"):
        twcore.prepare(tmp_path / "m.bin")
    with pytest.raises(TopicloomError, match="several layers"):
        twcore.prepare(tomotopy.PAModel())
    with pytest.raises(TopicloomError, match="not been trained"):
        twcore.prepare(tomotopy.LDAModel())
