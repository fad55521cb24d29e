"""Each library's saved model opened in Python, by the command and as an upload, at two sizes."""

from __future__ import annotations

import gzip
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.pipeline import make_pipeline

import twcore
from benchmarks import timing, workloads
from benchmarks.timing import line, seconds
from twcore.ui.uploads import child
from twcore.ui.uploads.limits import limits

SIZES, _TOPICS, _FITTED_ON = (5000, 100_000), 30, 5000


class Documents:
    """In each form that a library wants."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.texts, self.vectorizer = table["text"].tolist(), workloads.vectorizer()
        self.counts = self.vectorizer.fit_transform(self.texts)
        self.vocab = self.vectorizer.get_feature_names_out()
        self.sample = self.counts[:: 1 + len(table) // _FITTED_ON]
        self.vectors = TruncatedSVD(_TOPICS, random_state=0).fit_transform(self.counts)
        self.tokens = [self.vocab[row.indices.repeat(row.data)].tolist() for row in self.counts]


def _sklearn(given: Documents, path: Path) -> None:
    model = LatentDirichletAllocation(_TOPICS, max_iter=3, random_state=0).fit(given.sample)
    (path / "m.pkl").write_bytes(pickle.dumps(make_pipeline(given.vectorizer, model)))


def _gensim(given: Documents, path: Path) -> None:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    bags = Sparse2Corpus(given.sample, documents_columns=False)
    LdaModel(bags, _TOPICS, dict(enumerate(given.vocab)), random_state=0).save(str(path / "m"))


def _bertopic(given: Documents, path: Path) -> None:
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction

    clusters = MiniBatchKMeans(_TOPICS, random_state=0)
    model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=clusters)
    model.fit(given.texts, given.vectors).save(str(path / "m.pkl"), "pickle")


def _turftopic(given: Documents, path: Path) -> None:
    from turftopic import SemanticSignalSeparation

    model = SemanticSignalSeparation(_TOPICS, _Encoder(), workloads.vectorizer(), random_state=0)
    model.fit(given.texts, embeddings=given.vectors).to_disk(path)


class _Encoder:
    def encode(self, texts: list[str], **_options: Any) -> Any:
        return np.random.default_rng(0).normal(size=(len(texts), _TOPICS))


def _mallet(given: Documents, path: Path) -> None:
    """A state file, in which each token has its document's strongest component as its topic."""
    topics, index = np.abs(given.vectors).argmax(axis=1), given.vectorizer.vocabulary_
    with gzip.open(path / "state.gz", "wt", 1, "utf-8") as file:
        file.write(
            f"#doc source pos typeindex type topic\n#alpha : {'0.1 ' * _TOPICS}\n#beta : 0.01\n"
        )
        for row, words in enumerate(given.tokens):
            file.writelines(
                f"{row} NA {n} {index[w]} {w} {topics[row]}\n" for n, w in enumerate(words)
            )


def _tables(given: Documents, path: Path) -> None:
    theta = np.abs(given.vectors) + 1e-3
    theta /= theta.sum(axis=1, keepdims=True)
    pd.DataFrame((given.counts.T @ theta).T, columns=given.vocab).to_csv(path / "topic_term.csv")
    pd.DataFrame(theta).to_csv(path / "document_topic.csv")


_SAVERS: dict[str, Callable[[Documents, Path], None]] = {
    "scikit-learn LDA": _sklearn,
    "Gensim LDA": _gensim,
    "BERTopic": _bertopic,
    "Turftopic S³": _turftopic,
    "MALLET": _mallet,
    "CSV tables": _tables,
}


def _upload(model: Path, corpus: Path) -> None:
    bounds, files = limits(is_local=True), {f.name: f.read_bytes() for f in model.iterdir()}
    child.run("describe_model", {"model": files}, bounds)
    table = child.run("describe_corpus", {"corpus": {corpus.name: corpus.read_bytes()}}, bounds)
    columns = table.facts["proposal"] | {"rows": table.facts["rows"]}
    both = {"model": files, "corpus": {"corpus.parquet": table.output}}
    child.run("convert", both, bounds, columns=columns)


def _saved(folder: Path, size: int) -> Path:
    if not (corpus := folder / "corpus.csv").exists():
        table = workloads.recombined(size)
        table = table[workloads.vectorizer().fit_transform(table["text"]).getnnz(axis=1) > 1]
        given = Documents(table)
        for name, save in _SAVERS.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            save(given, folder / name)
        table.to_csv(corpus, index=False)
    return corpus


def run(folder: Path) -> None:
    for size in SIZES:
        print(f" {size:,} documents")
        corpus = _saved(own := folder / f"adapters-{size}", size)
        for name in _SAVERS:
            line(f"{name}: Python", seconds(partial(twcore.prepare, own / name, corpus), 1))
            words = [own / name, "--corpus", corpus, "--no-maps", "--force", "-o", own / "a.loom"]
            line(
                "  command", timing.command([sys.executable, "-m", "twcore", "prepare", *words])[0]
            )
            line("  upload, in three steps", seconds(partial(_upload, own / name, corpus), 1))
