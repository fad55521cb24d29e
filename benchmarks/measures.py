"""Single results beside the libraries that are known for them, each from an empty cache."""

from __future__ import annotations

import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.pipeline import make_pipeline

import twcore
from benchmarks import peers, timing, workloads
from benchmarks.timing import line, seconds
from twcore import figures, tables
from twcore.analysis import diagnostics
from twcore.analysis.coherence import coherence
from twcore.fitting import counted_models, preparation
from twcore.schema import TopicData
from twcore.settings import ITERATIONS, Method, Preparation


def run(folder: Path) -> None:
    table, own = workloads.paragraphs(), folder / "lda"
    own.mkdir(exist_ok=True)
    table.to_parquet(own / "corpus.parquet")
    lda = LatentDirichletAllocation(20, max_iter=5, random_state=0)
    pipeline = make_pipeline(workloads.vectorizer(), lda).fit(table["text"])
    (own / "lda.pkl").write_bytes(pickle.dumps((pipeline[0], lda)))
    printed = subprocess.run(
        peers.command(folder, "pyldavis", own), capture_output=True, check=True
    )
    whole, from_matrices = map(float, printed.stdout.split())

    def ldavis(data: TopicData) -> object:
        return tables.terms(data, top=30, relevance=0.6), tables.saliency(data)

    def live() -> object:
        data = twcore.prepare(pipeline, table["text"])
        return ldavis(data), figures.topic_map.parts(data)

    line("Live LDA and texts to terms and map", seconds(live), "s", whole, "pyLDAvis")
    data = twcore.prepare(pipeline, table)
    ours = seconds(lambda: ldavis(_uncached(data)), 5)
    line("Relevance and saliency from stored counts", ours, "s", from_matrices, "pyLDAvis.prepare")
    _npmi(data)
    _timeline(data, table, folder)
    _fitting(data)
    line("topicloom --help", timing.command([sys.executable, "-m", "twcore", "--help"])[0])
    line("import twcore", timing.command([sys.executable, "-c", "import twcore"])[0])


def _uncached(data: TopicData) -> TopicData:
    fresh = data.overlay()
    object.__setattr__(fresh, "memo", {})
    return fresh


def _npmi(data: TopicData) -> None:
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    assert data.counts is not None
    texts = [[data.vocab[column] for column in row.indices] for row in data.counts]
    lists, dictionary = diagnostics.top_terms(data), Dictionary(texts)
    topics = [[data.vocab[column] for column in terms] for terms in lists]
    options = {"coherence": "c_npmi", "window_size": 10_000, "processes": 1}
    theirs = seconds(
        lambda: CoherenceModel(None, topics, texts, None, dictionary, **options).get_coherence()
    )
    line(
        "NPMI from stored counts",
        seconds(lambda: coherence(data.counts, lists), 5),
        "s",
        theirs,
        "Gensim",
    )


def _timeline(data: TopicData, table: pd.DataFrame, folder: Path) -> None:
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction

    texts, days = table["text"].tolist(), pd.to_datetime(table["date"]).tolist()
    model = BERTopic(
        umap_model=BaseDimensionalityReduction(), hdbscan_model=KMeans(20, random_state=0)
    )
    model.fit(texts, data.document_topic)
    theirs = seconds(
        lambda: model.topics_over_time(texts, days, nr_bins=20, evolution_tuning=False), 1
    )
    clusters = twcore.prepare(model, table)
    ours = seconds(lambda: tables.timeline(_uncached(clusters), bins=20, evolution_tuning=False), 5)
    line("Timeline table from stored counts", ours, "s", theirs, "BERTopic")
    (folder / "bertopic.pkl").write_bytes(pickle.dumps(model))
    arguments = [
        folder / "bertopic.pkl",
        "--corpus",
        folder / "lda" / "corpus.parquet",
        "--no-maps",
    ]
    ours = timing.command(
        [sys.executable, "-m", "twcore", "prepare", *arguments, "-o", folder / "b.loom", "--force"]
    )[0]
    theirs = timing.command([sys.executable, "-c", "import bertopic"])[0]
    line("topicloom prepare on that model's pickle", ours, "s", theirs, "import bertopic")


def _fitting(data: TopicData) -> None:
    assert data.corpus is not None
    prepared, method = (
        preparation.prepare(data.corpus, Preparation()),
        Method(iterations=ITERATIONS["nmf"]),
    )
    theirs = seconds(lambda: counted_models.with_sklearn(prepared, method, 20, 0, print), 1)
    line(
        "twcore.fit, from the texts",
        seconds(lambda: twcore.fit(data), 1),
        "s",
        theirs,
        "its NMF alone",
    )
