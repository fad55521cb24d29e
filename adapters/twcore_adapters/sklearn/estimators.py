"""Runs scikit-learn's inference on a fresh estimator that is given only checked, stored values."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from twcore.errors import TopicloomError
from twcore.schema import Array, Batch, Inference, Kind, Matrix, TopicData, dense
from twcore.storage.records import Record, attributes, class_name, class_paths, is_a, matrix

MAX_ITERATIONS = 5000  # a file could otherwise ask for a run that never ends
_NMF_SETTINGS = ("beta_loss", "tol", "max_iter", "alpha_W", "alpha_H", "l1_ratio")


@dataclass(frozen=True)
class Method:
    name: str
    term_kind: Kind
    document_kind: Kind
    settings: tuple[str, ...] = ()  # those that inference depends on


METHODS = {
    "LatentDirichletAllocation": Method(
        "LDA", Kind.WEIGHTS, Kind.PROBABILITIES, ("max_doc_update_iter", "mean_change_tol")
    ),
    "NMF": Method("NMF", Kind.WEIGHTS, Kind.FACTORS, (*_NMF_SETTINGS, "solver", "shuffle")),
    "MiniBatchNMF": Method(
        "MiniBatchNMF", Kind.WEIGHTS, Kind.FACTORS, (*_NMF_SETTINGS, "transform_max_iter")
    ),
    "TruncatedSVD": Method("LSA", Kind.SCORES, Kind.SCORES),
}


def is_topic_model(part: Any) -> bool:
    """Turftopic's models have components too, but bring their own vectorizer and adapter."""
    has_transform = isinstance(part, Record) or hasattr(part, "transform")
    return "components_" in attributes(part) and has_transform and not is_a(part, "turftopic")


def method_of(estimator: Any) -> Method | None:
    """None for any other estimator, a subclass included, as only it knows how it transforms."""
    is_the_librarys = class_paths(estimator)[0].startswith("sklearn.")
    return METHODS.get(class_name(estimator)) if is_the_librarys else None


def was_fitted_on_counts(estimator: Any) -> bool:
    """True only where it shows: batch LDA shares out each term's total, a whole number."""
    stored = attributes(estimator)
    if not isinstance(prior := stored.get("topic_word_prior_"), float):
        return False
    totals = (matrix(stored["components_"], "components_") - prior).sum(axis=0)
    return bool(np.abs(totals - totals.round()).max() < 0.01)


def transformer(estimator: Any, steps: Sequence[Any]) -> Callable[[Batch], Array] | None:
    weighting = _read_steps(steps)
    if isinstance(estimator, Record):
        return None

    def transform(batch: Batch) -> Array:
        values = _weighted(batch.counts, weighting.settings, weighting.arrays)
        if not weighting.settings["weighting"]:
            values = values.astype(attributes(steps[0]).get("dtype", np.int64))
        return dense(estimator.transform(sparse.csr_matrix(values)))  # which vectorizers give

    return transform


def read_inference(estimator: Any, steps: Sequence[Any]) -> Inference:
    """``steps`` are the vectorizer and whatever reweights its counts for the estimator."""
    stored, weighting, name = attributes(estimator), _read_steps(steps), class_name(estimator)
    options = {key: _plain(stored[key]) for key in METHODS[name].settings if key in stored}
    arrays = dict(weighting.arrays)
    seed = _plain(stored.get("random_state"))
    # Before 1.2, NMF could have one alpha, which was not scaled by the number of terms.
    penalises_w = stored.get("regularization") in ("deprecated", "both", "transformation")
    if penalises_w and isinstance(stored.get("alpha"), int | float) and not stored.get("alpha_W"):
        options["alpha_W"] = stored["alpha"] / stored["components_"].shape[1]
    settings = {
        "estimator": name,
        "options": options,
        "seed": seed if isinstance(seed, int) else 0,
        "prior": _plain(stored.get("doc_topic_prior_")),
    }
    if "exp_dirichlet_component_" in stored:
        arrays["expected_terms"] = matrix(stored["exp_dirichlet_component_"], "topics").copy()
    return Inference("sklearn", {**settings, **weighting.settings}, arrays)


def _read_steps(steps: Sequence[Any]) -> Inference:
    weighting: dict[str, Any] = {}
    arrays = {}
    for step in filter(None, [attributes(steps[0]).get("_tfidf"), *steps[1:]]):
        name = f"step {len(weighting)}"
        weighting[name], idf = _read_weighting(step)
        if idf is not None:
            arrays[name] = idf
    binary = bool(attributes(steps[0]).get("binary"))
    return Inference("sklearn", {"binary": binary, "weighting": weighting}, arrays)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float) else None


def _read_weighting(step: Any) -> tuple[dict[str, Any], Array | None]:
    if not is_a(step, "sklearn", "TfidfTransformer", "Normalizer"):
        raise TopicloomError(
            f"The step {class_name(step)} between the vectorizer and the topic model is not "
            "supported; TfidfTransformer and Normalizer are. Use twcore.from_matrices instead."
        )
    stored, idf = attributes(step), None
    if "idf_" in stored:
        idf = matrix(stored["idf_"], "idf_").copy()
    elif "_idf_diag" in stored:  # before 1.5; today's library would silently drop these weights
        idf = matrix(stored["_idf_diag"], "idf_").diagonal()
    elif stored.get("use_idf"):
        raise TopicloomError("The TfidfTransformer has not been fitted.")
    return {"sublinear": bool(stored.get("sublinear_tf")), "norm": _plain(stored["norm"])}, idf


def infer(data: TopicData, counts: Matrix) -> Array:
    from sklearn import decomposition
    from sklearn.exceptions import ConvergenceWarning

    assert data.inference is not None
    settings, arrays = data.inference.settings, data.inference.arrays
    method, components = METHODS[settings["estimator"]], data.topic_term
    weighted = _weighted(counts, settings, arrays).astype(components.dtype, copy=False)
    if not weighted.nnz:
        return np.zeros((counts.shape[0], data.n_topics))
    options = {
        name: value for name, value in settings["options"].items() if name in method.settings
    }
    for name in options.keys() & {"max_iter", "max_doc_update_iter", "transform_max_iter"}:
        options[name] = options[name] and min(options[name], MAX_ITERATIONS)
    estimator = getattr(decomposition, settings["estimator"])(
        n_components=data.n_topics, random_state=settings["seed"], **options
    )
    estimator.components_, estimator.n_features_in_ = components, len(data.vocab)
    if method.name == "LDA":
        estimator.exp_dirichlet_component_ = arrays["expected_terms"]
        estimator.doc_topic_prior_ = settings["prior"]
    elif method.name == "MiniBatchNMF":  # its transform relies on values that fit derives
        estimator._check_params(weighted)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the limit is the model's own
        return np.asarray(estimator.transform(weighted))


def _weighted(counts: Matrix, settings: Mapping[str, Any], arrays: Mapping[str, Array]) -> Matrix:
    from sklearn.preprocessing import normalize

    values = sparse.csr_array(counts > 0 if settings["binary"] else counts).astype(np.float64)
    for name, step in settings["weighting"].items():
        if step["sublinear"]:
            values.data = np.log(values.data) + 1
        if name in arrays:
            values.data *= arrays[name][values.indices]
        if step["norm"] and values.shape[0]:
            values = normalize(values, norm=step["norm"], copy=False)
    return values
