"""One preparation, and a model for each number of topics and each seed."""

from __future__ import annotations

import importlib.metadata
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from twcore.errors import TopicloomError
from twcore.fitting import counted_models, encoded_models
from twcore.fitting.counted_models import Say
from twcore.fitting.preparation import Prepared
from twcore.schema import TopicData
from twcore.settings import ENCODED, ITERATIONS, Method

MOST_TOPICS = 2000
_LIBRARIES = {"gibbs": "tomotopy", "bertopic": "bertopic", "keynmf": "turftopic", "s3": "turftopic"}


def fitted(
    prepared: Prepared, method: Method, counts: Sequence[int], seeds: Sequence[int], say: Say
) -> Iterator[TopicData]:
    _check(prepared, method, counts, seeds)
    encoded = None
    if method.model in ENCODED:
        say("Encoding the texts")
        encoded = encoded_models.encode(prepared, method)
    runs = [(topics, seed) for topics in counts for seed in seeds]
    for number, (topics, seed) in enumerate(runs, start=1):
        stage = f"Fitting model {number} of {len(runs)}, with {topics} topics"
        say(stage)
        own = _resolved(method, topics)
        if encoded is not None:
            data = encoded_models.with_encoder(prepared, encoded, own, topics, seed)
        else:
            fit = counted_models.with_gibbs if own.model == "gibbs" else counted_models.with_sklearn
            data = fit(prepared, own, topics, seed, _within(say, stage))
        yield _with_corpus(data, prepared, asdict(own) | {"topics": topics, "seed": seed})


def _within(say: Say, stage: str) -> Say:
    return lambda detail: say(f"{stage}: {detail}")


def _check(prepared: Prepared, method: Method, counts: Sequence[int], seeds: Sequence[int]) -> None:
    documents, terms = int((prepared.counts.sum(axis=1) > 0).sum()), len(prepared.vocab)
    most = min(MOST_TOPICS, documents, terms)
    if not counts or not all(2 <= topics <= most for topics in counts):
        raise TopicloomError(
            f"{documents:,} documents with {terms:,} terms allow from 2 to {most:,} topics. Ask "
            "for that many, or split long documents into passages."
        )
    if not seeds or not all(0 <= seed < 2**31 for seed in seeds):
        raise TopicloomError("A seed is a whole number from 0 to 2,147,483,647.")
    if method.model == "lda" and max(method.alpha or 0, method.beta or 0) > 1:
        raise TopicloomError("scikit-learn's LDA takes α and β up to 1; the gibbs model takes any.")


def _resolved(method: Method, topics: int) -> Method:
    method = replace(method, iterations=method.iterations or ITERATIONS.get(method.model))
    if method.model not in ("lda", "gibbs"):
        return method
    alpha, beta = (0.1, 0.01) if method.model == "gibbs" else (1 / topics, 1 / topics)
    return replace(method, alpha=method.alpha or alpha, beta=method.beta or beta)


def _with_corpus(data: TopicData, prepared: Prepared, settings: dict[str, object]) -> TopicData:
    counts = prepared.counts
    if data.vocab != prepared.vocab:  # some libraries order the terms anew, or drop some
        columns = {term: column for column, term in enumerate(prepared.vocab)}
        counts = counts[:, [columns[term] for term in data.vocab]]
    library = _LIBRARIES.get(str(settings["model"]), "scikit-learn")
    versions = {"library": f"{library} {importlib.metadata.version(library)}"}
    return replace(
        data,
        corpus=prepared.corpus,
        counts=counts,
        tokenizer=prepared.tokenizer,
        live=None,
        notes=(),
        recipe=asdict(prepared.settings) | settings | versions,
    )
