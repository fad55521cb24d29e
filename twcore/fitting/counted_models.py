"""The models that are fitted to counts: scikit-learn's, and tomotopy's Gibbs sampler."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from twcore import registry
from twcore.analysis.arrays import normalised
from twcore.fitting.preparation import Prepared
from twcore.schema import Array, Kind, TopicData
from twcore.settings import Method

Say = Callable[[str], object]
_TOLERANCE = 1e-3  # a tenth of it takes twice as long, and changes few top words
_ROUND = 25  # iterations between two reports of progress


def _estimator(method: Method, topics: int, seed: int) -> Any:
    from sklearn import decomposition

    if method.model == "lsa":
        return decomposition.TruncatedSVD(topics, random_state=seed)
    if method.model == "lda":
        return decomposition.LatentDirichletAllocation(
            topics,
            doc_topic_prior=method.alpha,
            topic_word_prior=method.beta,
            max_iter=method.iterations,
            random_state=seed,
        )
    # The SVD start is the better one, but hardly depends on the seed, so it would fake stability.
    return decomposition.NMF(
        topics,
        init="random" if seed else "nndsvda",
        solver="mu",
        beta_loss="kullback-leibler",
        tol=_TOLERANCE,
        max_iter=method.iterations,
        random_state=seed,
    )


def with_sklearn(
    prepared: Prepared, method: Method, topics: int, seed: int, _say: Say
) -> TopicData:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.pipeline import make_pipeline

    steps = [TfidfTransformer()] * (method.model in ("nmf", "lsa"))
    steps.append(_estimator(method, topics, seed))
    precision = np.float64 if method.model == "lda" else np.float32
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the limit is the user's setting
        rows = make_pipeline(*steps).fit_transform(prepared.counts.astype(precision))
    pipeline = make_pipeline(CountVectorizer(vocabulary=prepared.vocab), *steps)
    data = replace(registry.read([pipeline], method.model), document_topic=rows)
    return replace(data, method="PLSA (scikit-learn)") if method.model == "plsa" else data


def with_gibbs(prepared: Prepared, method: Method, topics: int, seed: int, say: Say) -> TopicData:
    seeds = np.random.SeedSequence(seed).generate_state(method.starts).tolist()
    chains = (
        _chain(prepared, method, topics, own, say, f"start {n} of {len(seeds)}")
        for n, own in enumerate(seeds, start=1)
    )
    _, phi, theta = max(chains, key=lambda chain: chain[0])
    return TopicData.numbered(
        vocab=prepared.vocab,
        topic_term=phi,
        term_kind=Kind.PROBABILITIES,
        document_topic=theta,
        method="Gibbs LDA (tomotopy)",
    )


def _chain(
    prepared: Prepared, method: Method, topics: int, seed: int, say: Say, name: str
) -> tuple[float, Array, Array]:
    """The mean log-likelihood, φ and Θ of one chain's samples."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=method.alpha, eta=method.beta, seed=seed)
    model.optim_interval = 0  # else it would replace the user's α with its own
    counts = prepared.counts
    used = np.flatnonzero(np.diff(counts.indptr))
    names = np.arange(len(prepared.vocab)).astype(str).astype(object)
    for start, end in zip(counts.indptr[used], counts.indptr[used + 1], strict=True):
        model.add_doc(names[counts.indices[start:end].repeat(counts.data[start:end])].tolist())
    assert method.iterations is not None
    last = method.burn_in + method.iterations
    samples = set(range(last, method.burn_in, -method.thin))
    likelihood, phi, theta = (
        0.0,
        np.zeros((topics, len(names))),
        np.zeros((counts.shape[0], topics)),
    )
    for stop in sorted({*samples, *range(_ROUND, last, _ROUND)}):
        model.train(stop - model.global_step, workers=1)  # more would not repeat exactly
        say(f"{name}, iteration {stop} of {last}")
        if stop in samples:
            likelihood += model.ll_per_word / len(samples)
            columns = np.array(list(model.used_vocabs), dtype=int)
            phi[:, columns] += [model.get_topic_word_dist(topic) for topic in range(topics)]
            theta[used] += [document.get_topic_dist() for document in model.docs]
    return likelihood, normalised(phi), normalised(theta)
