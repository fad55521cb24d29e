"""Where each of Gensim's classes keeps its topics, and what its inference needs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Array, Batch, Kind, LiveModel, TimeSlices
from twcore.storage.records import Record, attributes, is_a, matrix
from twcore_adapters.gensim.weighting import Evidence


@dataclass(frozen=True, eq=False)
class Topics:
    """A model before its words are known. Its matrices have a column for every term id."""

    weights: Array
    dictionary: Any
    settings: dict[str, Any] = field(default_factory=dict)
    by_term: dict[str, Array] = field(default_factory=dict)  # (K, ids) arrays for inference
    prior: Array | None = None
    evidence: Evidence = field(default_factory=Evidence)
    parts: dict[str, Any] = field(default_factory=dict)  # further fields of the TopicData


def _distributions(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)


def _lda(model: Any) -> Topics:
    stored = attributes(model)
    state = attributes(stored.get("state"))
    counts = matrix(state.get("sstats"), "state")
    if not state.get("numdocs") and not stored.get("num_updates") and stored.get("passes"):
        raise TopicloomError(
            "This Gensim model has not been trained. If it is an HdpModel's suggested_lda_model(), "
            "which holds no topics of its own, open the HdpModel."
        )
    settings = {
        "method": "variational",
        "iterations": int(stored.get("iterations", 50)),
        "tolerance": float(stored.get("gamma_threshold", 0.001)),
        "floor": float(np.finfo(counts.dtype).eps),
    }
    return Topics(
        _distributions(counts + state["eta"]),
        stored.get("id2word"),
        settings,
        {"terms": matrix(stored["expElogbeta"], "expElogbeta")},
        np.broadcast_to(stored["alpha"], len(counts)).astype(float),
        Evidence(term_totals=counts.sum(axis=0) / state["numdocs"])
        if state["numdocs"]
        else Evidence(),
        {"term_kind": Kind.PROBABILITIES},
    )


def _ensemble(model: Any) -> Topics:
    stored = attributes(model)
    if stored.get("classic_model_representation") is None:
        raise TopicloomError("The model found no topics: none was stable across the ensemble.")
    topics = _lda(stored["classic_model_representation"])
    return replace(topics, dictionary=stored["gensim_kw_args"]["id2word"])


def _hdp(model: Any) -> Topics:
    stored = attributes(model)
    if stored.get("lda_beta") is None:
        raise TopicloomError("This Gensim model has not been trained.")
    return Topics(
        _distributions(matrix(stored["m_lambda"], "m_lambda") + stored["m_eta"]),
        stored["id2word"],
        {"method": "variational", "iterations": 100, "tolerance": 1e-5, "floor": 1e-100},
        {"terms": matrix(stored["lda_beta"], "lda_beta")},
        matrix(stored["lda_alpha"], "lda_alpha").copy(),
        Evidence(corpus=stored.get("corpus")),
        {"term_kind": Kind.PROBABILITIES},
    )


def _nmf(model: Any) -> Topics:
    stored = attributes(model)
    weights = matrix(stored["_W"], "topics").T
    topics, terms = weights.shape
    # The scale of its starting values is all that it records of the matrix that it was given.
    row_total = (stored.get("w_std") or np.inf) ** 2 * terms * topics * terms
    settings = {"method": "least squares", "normalise": bool(stored.get("normalize", True))}
    evidence, parts = Evidence(row_total=row_total), {"document_kind": Kind.FACTORS}
    return Topics(weights, stored["id2word"], settings, evidence=evidence, parts=parts)


def _lsi(model: Any) -> Topics:
    stored = attributes(model)
    projection = attributes(stored.get("projection"))
    axes = matrix(projection.get("u"), "projection")[:, : stored["num_topics"]].T
    energies = matrix(projection["s"], "projection") ** 2 / max(stored.get("docs_processed", 1), 1)
    parts = {"term_kind": Kind.SCORES, "document_kind": Kind.SCORES}
    evidence = Evidence(energies=energies if stored.get("decay", 1) == 1 else None)
    return Topics(axes, stored["id2word"], {"method": "projection"}, evidence=evidence, parts=parts)


def _sequence(model: Any) -> Topics:
    """A topic's words are the mean of its periods', each weighted by the topic's size in it."""
    stored = attributes(model)
    chains = [matrix(attributes(chain)["e_log_prob"], "topics") for chain in stored["topic_chains"]]
    slices = _distributions(np.exp(np.stack(chains).transpose(2, 0, 1)))
    shares = _distributions(matrix(stored["gammas"], "gammas"))
    periods = np.repeat(np.arange(len(slices)), stored["time_slice"])
    sizes = np.stack([shares[periods == period].sum(axis=0) for period in range(len(slices))])
    note = "A topic's words are averaged over the model's periods, by its size in each."
    parts = {
        "term_kind": Kind.PROBABILITIES,
        "document_topic": shares,
        "time_slices": TimeSlices(slices, _distributions(sizes + 1e-300), None, periods),
        "live": None if isinstance(model, Record) else LiveModel(infer=_one_by_one(model)),
        "notes": (note,),
    }
    weights = _distributions(np.einsum("tk,tkv->kv", sizes, slices))
    return Topics(weights, stored["id2word"], parts=parts)


def _one_by_one(model: Any) -> Callable[[Batch], Array]:
    def infer(batch: Batch) -> Array:
        rows = (batch.counts[[row]] for row in range(batch.counts.shape[0]))
        bags = (list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in rows)
        return np.array([model[bag] if bag else np.zeros(model.num_topics) for bag in bags])

    return infer


READERS: dict[str, Callable[[Any], Topics]] = {
    "LdaModel": _lda,
    "LdaMulticore": _lda,
    "Nmf": _nmf,
    "LsiModel": _lsi,
    "HdpModel": _hdp,
    "EnsembleLda": _ensemble,
    "LdaSeqModel": _sequence,
}


def reader_of(model: Any) -> Callable[[Any], Topics] | None:
    if is_a(model, "gensim", "AuthorTopicModel"):  # an LdaModel whose documents have no topics
        return None
    return next((read for name, read in READERS.items() if is_a(model, "gensim", name)), None)
