"""scikit-learn's LDA, NMF and LSA, in a pipeline, a tuple or a dict with their vectorizer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any

from twcore.adapter import Reading
from twcore.errors import TopicloomError
from twcore.schema import Array, Matrix, TopicData
from twcore.storage.records import Record, attributes, class_name, class_paths, is_a, matrix
from twcore_adapters.sklearn import estimators, vectorizers

_MAX_NESTING = 6


class SklearnAdapter:
    def recognises(self, model: Any) -> bool:
        return any(is_a(part, "sklearn") for part in [model, *_parts(model)])

    def read(self, model: Any) -> Reading:
        parts = list(_parts(model))
        estimator = _only(parts, estimators.is_topic_model, "topic model")
        vectorizer = _only(parts, vectorizers.is_vectorizer, "vectorizer")
        before, weighting, after = _arrange(model, vectorizer, estimator)
        text = vectorizers.read_vectorizer(vectorizer, before)
        method = estimators.method_of(estimator)
        notes = [f"The step {class_name(step)} after the topic model is ignored." for step in after]
        data = TopicData.numbered(
            vocab=text.vocab,
            topic_term=matrix(attributes(estimator)["components_"], "components_").copy(),
            term_kind=method.term_kind,
            document_kind=method.document_kind,
            tokenizer=text.tokenizer,
            inference=estimators.read_inference(estimator, [vectorizer, *weighting]),
            method=f"scikit-learn {method.name}",
            notes=tuple(notes),
        )
        return Reading(data, text.count)

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        return estimators.infer(data, counts)


def _members(model: Any) -> Collection[Any]:
    """What a pipeline, a parameter search or a plain container holds."""
    stored = attributes(model)
    if isinstance(model, dict | list | tuple):
        return model.values() if isinstance(model, dict) else model
    if "steps" in stored and any("Pipeline" in path for path in class_paths(model)):
        return [step for _name, step in stored["steps"]]
    return [stored["best_estimator_"]] if "best_estimator_" in stored else []


def _parts(model: Any, depth: int = 0) -> Iterator[Any]:
    """The objects in a model, in order, without the plain values that were saved with them."""
    if members := _members(model):
        for member in members if depth < _MAX_NESTING else ():
            yield from _parts(member, depth + 1)
    elif hasattr(model, "__dict__") or isinstance(model, Record):
        yield model


def _only(parts: list[Any], test: Callable[[Any], bool], role: str) -> Any:
    found = list({id(part): part for part in parts if test(part)}.values())
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(map(class_name, found))
        raise TopicloomError(f"Found more than one {role} ({names}). Keep only the one to open.")
    raise TopicloomError(
        f"Found {', '.join(map(class_name, parts[:8])) or 'an empty pipeline'}, but no fitted "
        f"{role}. Topicloom needs a fitted CountVectorizer or TfidfVectorizer, which holds the "
        f"vocabulary, and a fitted {' or '.join(estimators.METHODS)}: save them together, "
        "as make_pipeline(vectorizer, model)."
    )


def _arrange(model: Any, vectorizer: Any, estimator: Any) -> tuple[list[Any], ...]:
    """The steps before the vectorizer, between it and the topic model, and after that."""
    parts = list(_parts(model))
    if not isinstance(model, dict | list | tuple):
        first, last = (list(map(id, parts)).index(id(step)) for step in (vectorizer, estimator))
        return parts[:first], parts[first + 1 : last], parts[last + 1 :]
    for member in _members(model):
        if {id(vectorizer), id(estimator)} <= set(map(id, _parts(member))):
            return _arrange(member, vectorizer, estimator)
    # Loose parts have no order, and whatever else was saved with them is not a step.
    return [], [part for part in parts if is_a(part, "sklearn", "TfidfTransformer")], []
