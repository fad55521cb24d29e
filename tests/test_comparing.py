from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine

import twcore
from tests.odd_models import PHI, VOCAB, toy
from twcore import figures, tables
from twcore.analysis import choosing, matching


@pytest.mark.parametrize("name", ["lda", "nmf", "lsa"])
def test_a_shuffled_copy_matches_exactly(name, prepared, sample):
    data, random = prepared[name], np.random.default_rng(0)
    topics, terms, rows = map(random.permutation, (6, len(data.vocab), 600))
    sign = -1 if name == "lsa" else 1
    copy = twcore.from_matrices(
        topic_term=sign * data.topic_term[topics][:, terms],
        vocab=[data.vocab[column] for column in terms],
        document_topic=sign * data.document_topic[rows][:, topics],
        document_kind=data.document_kind,
        corpus=sample.iloc[rows].reset_index(drop=True),
    )
    table = tables.compare(data, copy)
    assert table["other_topic"].tolist() == np.argsort(topics).tolist()
    np.testing.assert_allclose(table[["similarity", "document_similarity"]], 1)
    measures = tables.models(data, [replace(copy, method=data.method)])
    np.testing.assert_allclose(measures["stability"], 1)
    assert np.count_nonzero(matching.flows(data, copy)) == 6


def test_vocabularies_that_differ_by_hand():
    other = twcore.from_matrices(
        topic_term=[[1, 1, 2], [0, 0, 1]], vocab=["Ball", "soccer", "goal"]
    )
    row = tables.compare(toy(), other).iloc[1]
    assert row["similarity"] == pytest.approx(1 - cosine([0.4, 0.4, 0.2, 0], [1, 1, 0, 2]))
    assert (row["other_topic"], row["matched"]) == (0, True)
    assert np.isnan(row["document_similarity"])
    assert tables.compare(toy(), other)["matched"].sum() == 1


def test_coherence_is_measured_in_the_same_texts_and_flows_count_documents(prepared):
    lda, nmf = prepared["lda"], prepared["nmf"]
    bare = twcore.from_matrices(topic_term=nmf.topic_term, vocab=nmf.vocab)
    npmi = tables.models(lda, [nmf, bare])["npmi"]
    assert npmi[1] == tables.diagnostics(nmf)["npmi"].mean() == pytest.approx(npmi[2], abs=0.002)
    topics = [tables.documents(model)["topic"] for model in (lda, nmf)]
    np.testing.assert_allclose(matching.flows(lda, nmf), pd.crosstab(*topics) / 600)
    small = twcore.from_matrices(topic_term=PHI[:2], vocab=VOCAB)
    assert len(figures.topic_flows.parts(toy(), [small]).datasets["nodes"]) == 6


def test_the_suggestion_gives_its_reasons():
    table = pd.DataFrame(
        {
            "model": ["ten", "twenty", "forty", "shaky", "vague"],
            "topics": [10, 20, 40, 30, 30],
            "npmi": [0.168, 0.165, 0.155, 0.2, 0.1],
            "stability": [0.9, 0.9, np.nan, 0.5, 0.8],
            "flagged": [1, 2, 14, 0, 0],
            "exclusivity": [0.6, 0.7, 0.8, 0.7, 0.7],
            "diversity": 0.9,
        }
    )
    best, reasons = choosing.suggestion(table)
    assert table["model"][best] == "twenty"
    assert all(part in reasons for part in ("flagged: forty", "seed: shaky", "best: vague"))
    outdone = table.head(2).assign(exclusivity=[0.7, 0.6], diversity=[0.9, 0.8])
    assert choosing.suggestion(outdone)[0] == 0


def test_tidying_a_model_changes_none_of_its_measures(prepared):
    tidied = twcore.annotate(prepared["nmf"], merge=[0, 1], junk=2)
    assert tables.models(tidied, [prepared["lda"]]).equals(
        tables.models(prepared["nmf"], [prepared["lda"]])
    )
