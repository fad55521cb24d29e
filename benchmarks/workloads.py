"""The corpora and saved models that the benchmarks run on."""

from __future__ import annotations

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import twcore
from twcore.examples import EXAMPLE
from twcore.storage import bundle

_NEIGHBOURHOOD, _FITTED_ON = 40, 30_000


def paragraphs() -> pd.DataFrame:
    corpus = bundle.read(EXAMPLE).corpus
    assert corpus is not None
    return corpus.metadata.assign(id=corpus.ids, text=corpus.texts)


def recombined(size: int) -> pd.DataFrame:
    """Each document is two to four real sentences from near one another, so few are equal."""
    table, random = paragraphs(), np.random.default_rng(0)
    sentences = table["text"].str.split(r"(?<=[.?!]) (?=[A-Z])", regex=True).explode()
    firsts = np.sort(random.integers(0, len(sentences), size))
    picks = firsts[:, None] + random.integers(-_NEIGHBOURHOOD, _NEIGHBOURHOOD, (size, 4))
    parts = sentences.to_numpy()[picks.clip(0, len(sentences) - 1)].tolist()
    texts = [" ".join(own[:n]) for own, n in zip(parts, random.integers(2, 5, size), strict=True)]
    made = table.iloc[sentences.index[firsts]].reset_index(drop=True)
    return made.assign(id=[f"d{row}" for row in range(size)], text=texts)


def vectorizer() -> Any:
    return CountVectorizer(min_df=10, max_df=0.5, stop_words="english")


def save_nmf(folder: Path, table: pd.DataFrame, topics: int) -> list[str]:
    """A pickled pipeline and its corpus, as the arguments that open them."""
    folder.mkdir(parents=True, exist_ok=True)
    table.to_parquet(folder / "corpus.parquet")
    texts = table["text"].iloc[:: 1 + len(table) // _FITTED_ON]
    model = make_pipeline(vectorizer(), NMF(topics, random_state=0)).fit(texts)
    (folder / "nmf.pkl").write_bytes(pickle.dumps(model))
    return [str(folder / "nmf.pkl"), "--corpus", str(folder / "corpus.parquet")]


def widened(topics: int, terms: int) -> twcore.TopicData:
    """The example with its topics split at random, or with rare terms added, up to these sizes."""
    data, random = bundle.read(EXAMPLE), np.random.default_rng(0)
    parents = np.arange(topics) % data.n_topics
    phi = data.topic_term[parents] * random.gamma(0.5, size=(topics, len(data.vocab)))
    rare = random.gamma(0.1, phi.mean() / 50, (topics, terms - len(data.vocab)))
    assert data.document_topic is not None
    theta = data.document_topic[:, parents] * random.gamma(0.1, size=(data.n_documents, topics))
    return twcore.from_matrices(
        topic_term=np.c_[phi, rare].astype(np.float32),
        vocab=[*data.vocab, *(f"term{number}" for number in range(rare.shape[1]))],
        document_topic=theta.astype(np.float32),
        corpus=paragraphs(),
    )
