"""scikit-learn's LDA, NMF and LSA, in a pipeline, a tuple or a dict with their vectorizer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any

from twcore.errors import TopicloomError
from twcore.schema import Array, Kind, LiveModel, Matrix, TopicData
from twcore.schema.kinds import guess_kinds
from twcore.storage.records import (
    Record,
    attributes,
    class_name,
    class_paths,
    is_a,
    matrix,
    members,
)
from twcore_adapters.sklearn import estimators, vectorizers

_MAX_NESTING = 6


class SklearnAdapter:
    """scikit-learn: LDA, NMF, LSA, and any estimator with components_ and transform."""

    def recognises(self, model: Any) -> bool:
        # Not by base class: other libraries' models inherit from scikit-learn's too.
        return _is_pipeline(model) or any(
            class_paths(part)[0].startswith("sklearn.") or estimators.is_topic_model(part)
            for part in [model, *parts_of(model)]
        )

    def read(self, model: Any) -> TopicData:
        parts = list(parts_of(model))
        estimator = _only(parts, estimators.is_topic_model, "topic model")
        vectorizer = _only(parts, vectorizers.is_vectorizer, "vectorizer")
        before, weighting, after = _arrange(model, vectorizer, estimator)
        text, steps = vectorizers.read_vectorizer(vectorizer, before), [vectorizer, *weighting]
        components = matrix(attributes(estimator)["components_"], "components_").copy()
        method = estimators.method_of(estimator)
        notes = [f"The step {class_name(step)} after the topic model is ignored." for step in after]
        if weighting and not _is_pipeline(model):
            notes.append("Counts pass through the TfidfTransformer that was saved with the model.")
        return TopicData.numbered(
            vocab=text.vocab,
            topic_term=components,
            term_kind=method.term_kind if method else guess_kinds(components, None)[0],
            document_kind=method.document_kind if method else Kind.PROBABILITIES,
            tokenizer=text.tokenizer,
            inference=estimators.read_inference(estimator, steps) if method else None,
            live=LiveModel(
                text.count, None if method else estimators.transformer(estimator, steps)
            ),
            method=f"scikit-learn {method.name}" if method else class_name(estimator),
            notes=tuple(notes),
        )

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        return estimators.infer(data, counts)


def _is_pipeline(model: Any) -> bool:
    return "steps" in attributes(model) and any("Pipeline" in path for path in class_paths(model))


def _held(model: Any) -> Collection[Any]:
    """What a pipeline, a parameter search or a plain container holds."""
    if isinstance(model, dict | list | tuple):
        return members(model)
    stored = attributes(model)
    if _is_pipeline(model):
        return [step for _name, step in stored["steps"]]
    return [stored["best_estimator_"]] if "best_estimator_" in stored else []


def parts_of(model: Any, depth: int = 0) -> Iterator[Any]:
    """The objects in a model, in order, without the plain values that were saved with them."""
    if held := _held(model):
        for member in held if depth < _MAX_NESTING else ():
            yield from parts_of(member, depth + 1)
    elif hasattr(model, "__dict__") or isinstance(model, Record):
        yield model


def _only(parts: list[Any], test: Callable[[Any], bool], role: str) -> Any:
    found = list({id(part): part for part in parts if test(part)}.values())
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(map(class_name, found))
        raise TopicloomError(f"Found more than one {role} ({names}). Open one at a time.")
    raise TopicloomError(
        f"Found {', '.join(map(class_name, parts[:8])) or 'an empty pipeline'}, but no fitted "
        f"{role}. Topicloom needs a fitted CountVectorizer or TfidfVectorizer, which holds the "
        "vocabulary, and a fitted LDA, NMF, LSA or the like: save them together, "
        "as make_pipeline(vectorizer, model)."
    )


def _arrange(model: Any, vectorizer: Any, estimator: Any) -> tuple[list[Any], ...]:
    """The steps before the vectorizer, between it and the topic model, and after that."""
    parts = list(parts_of(model))
    if not isinstance(model, dict | list | tuple):
        first, last = (list(map(id, parts)).index(id(step)) for step in (vectorizer, estimator))
        return parts[:first], parts[first + 1 : last], parts[last + 1 :]
    for member in _held(model):
        if {id(vectorizer), id(estimator)} <= set(map(id, parts_of(member))):
            return _arrange(member, vectorizer, estimator)
    # Loose parts have no order, and whatever else was saved with them is not a step.
    weighting = [part for part in parts if is_a(part, "sklearn", "TfidfTransformer")]
    return [], [] if estimators.was_fitted_on_counts(estimator) else weighting, []
