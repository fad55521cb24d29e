import pickle

import pandas as pd
import pytest

from tests.odd_models import CORPUS, PHI, THETA, VOCAB


@pytest.fixture
def files(tmp_path):
    """Writes the toy model, or a changed one, as a folder of two tables and a corpus."""

    def write(phi=PHI, theta=THETA, corpus=CORPUS, vocab=VOCAB, topics=None, ids=None):
        (folder := tmp_path / "model").mkdir(exist_ok=True)
        topics = [f"Topic {topic}" for topic in topics or range(len(phi))]
        pd.DataFrame(phi, topics, vocab).to_csv(folder / "topic_term.csv")
        pd.DataFrame(theta, ids, topics).to_csv(folder / "document_topic.csv")
        corpus.to_csv(tmp_path / "corpus.csv", index=False)
        return folder, tmp_path / "corpus.csv"

    return write


@pytest.fixture
def pickled(tmp_path, sample):
    def write(model, corpus=sample):
        (tmp_path / "m.pkl").write_bytes(pickle.dumps(model))
        corpus.to_csv(tmp_path / "corpus.csv", index=False)
        return tmp_path / "m.pkl", tmp_path / "corpus.csv"

    return write
