"""A model with only those parts of its corpus and annotations that the user has chosen to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from twcore.analysis import maps, pairing, shares
from twcore.errors import TopicloomError
from twcore.export import excerpts
from twcore.schema import Annotations, Corpus, TopicData
from twcore.storage.corpus_columns import listed

TEXTS, ID = ("none", "excerpts", "all"), "id"


def without_ids(data: TopicData) -> TopicData:
    """Flags and warnings quote ids, which may be people's names or those of their files."""
    model = data.original
    if (corpus := model.corpus) is None:
        return model
    parts = {name: getattr(corpus, name) for name in ("texts", "metadata", "time_column")}
    doubts = tuple(doubt for doubt in model.warnings if doubt not in pairing.check_ids(model))
    return replace(model, corpus=Corpus.numbered(len(corpus), **parts), warnings=doubts)


def without_dropped_words(model: TopicData) -> TopicData:
    """Users drop names from the vocabulary to keep them private, so that list must not show."""
    recipe = None if model.recipe is None else dict(model.recipe)
    if recipe and (dropped := recipe.get("stop_words")):
        recipe["stop_words"] = (f"({len(dropped):,} that are not shown)",)
    tokenizer = model.tokenizer and replace(model.tokenizer, stop_words=frozenset())
    return replace(model, recipe=recipe, tokenizer=tokenizer)


def public(data: TopicData, texts: str, columns: Sequence[str], notes: bool) -> TopicData:
    if texts not in TEXTS:
        raise TopicloomError(f"Say how much text is published: {', '.join(TEXTS)}; not {texts!r}.")
    if unknown := [name for name in columns if name not in (ID, *data.metadata)]:
        raise TopicloomError(
            f"There is no column {listed(unknown)}. There are {listed([ID, *data.metadata])}."
        )
    model = data.original if ID in columns else without_ids(data)
    kept = [name for name in model.metadata if name in columns]
    names = {maps.DOCUMENTS, maps.WORDS, maps.TOPICS, *map(maps.group_map, kept)}
    corpus = model.corpus and replace(
        model.corpus,
        texts=model.texts if texts == "all" else None,
        metadata=model.metadata[kept],
        time_column=model.corpus.time_column if model.corpus.time_column in kept else None,
    )
    result = replace(
        model,
        corpus=corpus,
        maps={name: layout for name, layout in model.maps.items() if name in names},
        annotations=_annotations(model.annotations, notes),
        recipe=model.recipe and {**model.recipe, **dict.fromkeys(["corpus", "text", "id", "time"])},
    )
    if texts == "all":
        return result
    # A document's counts are its words in another order, and much of a text can be rebuilt from
    # its embedding.
    return replace(
        without_dropped_words(result),
        counts=None,
        embeddings=None,
        document_lengths=shares.lengths(model)
        if model.n_documents and shares.lengths_known(model)
        else None,
        sample_texts=_excerpts(model) if texts == "excerpts" else None,
    )


def _excerpts(model: TopicData) -> tuple[tuple[str, ...], ...]:
    junk = model.annotations.hidden.topics
    return tuple(
        tuple(
            excerpts.excerpt(model, d)
            for d in excerpts.best_documents(model, row)
            if topic not in junk
        )
        for row, topic in enumerate(model.topic_ids.tolist())
    )


def _annotations(given: Annotations, notes: bool) -> Annotations:
    kinds = ["names", "junk", "merges", "hidden_words", *["notes"] * notes]
    return Annotations(**{k: {s: given.of(k)[s] for s in given.current(k)} for k in kinds})
