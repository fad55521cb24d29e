"""Gensim's topic models, live, pickled or as ``save()`` writes them. Gensim is never imported."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Array, Inference, Kind, LiveModel, Matrix, TopicData
from twcore.storage.file_sets import FileSet
from twcore.storage.records import attributes, class_name, is_a, members
from twcore_adapters.gensim import inference, models, saves, weighting
from twcore_adapters.gensim.weighting import Usage, Weighting

_PREPROCESSING = (
    "Gensim does not record how texts were prepared, so their words are matched to the dictionary "
    "as they are. If they were stemmed or lemmatised, pass tokens= or counts= to twcore.prepare."
)
_RAW_COUNTS = "Texts enter as raw counts. If the model took weights, pass those as counts=."
_FEWEST_TO_CALIBRATE = 50


class GensimAdapter:
    """Gensim: LdaModel, LdaMulticore, Nmf, LsiModel, HdpModel, EnsembleLda, LdaSeqModel."""

    def open(self, files: FileSet, trust: bool) -> Any:
        return saves.assemble(files)

    def recognises(self, model: Any) -> bool:
        return any(is_a(part, "gensim") for part in members(model))

    def read(self, model: Any) -> TopicData:
        parts = members(model)
        found = [(part, read) for part in parts if (read := models.reader_of(part))]
        if len(found) != 1:
            names = ", ".join(class_name(part) for part in parts[:8])
            raise TopicloomError(
                f"Found Gensim's {names}, but Topicloom needs exactly one of its topic models: "
                f"{', '.join(models.READERS)}."
            )
        model, read = found[0]
        topics = read(model)
        dictionary = _dictionary(topics.dictionary, parts)
        ids, vocab = _vocabulary(dictionary, topics.weights.shape[1])
        usage, tfidf = Usage.in_dictionary(dictionary, ids), weighting.supplied(parts, ids)
        fields: dict[str, Any] = {
            "term_kind": Kind.WEIGHTS,
            **topics.parts,
            **_inference(topics, ids, usage, tfidf),
        }
        if slices := topics.parts.get("time_slices"):
            fields["time_slices"] = replace(slices, topic_term=slices.topic_term[..., ids])

        def calibrate(counts: Matrix) -> dict[str, Any]:
            if usage is not None:
                return {"warnings": _shortfall(usage, counts)}
            is_enough = counts.shape[0] >= _FEWEST_TO_CALIBRATE
            return _inference(topics, ids, Usage.in_counts(counts), tfidf) if is_enough else {}

        fields["live"] = replace(topics.parts.get("live") or LiveModel(), calibrate=calibrate)
        return TopicData.numbered(
            topic_term=topics.weights[:, ids],
            vocab=vocab,
            term_ids=None if len(ids) == topics.weights.shape[1] else ids,
            method=f"Gensim {class_name(model)}",
            **fields,
        )

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        return inference.infer(data, counts)


def _inference(
    topics: models.Topics, ids: Array, usage: Usage | None, tfidf: Weighting | None
) -> dict[str, Any]:
    if tfidf is None and usage is not None:
        tfidf = weighting.detected(topics.evidence, usage, ids)
    arrays = {name: values[:, ids] for name, values in topics.by_term.items()}
    arrays |= {} if topics.prior is None else {"prior": topics.prior}
    settings, note = topics.settings, _RAW_COUNTS
    if tfidf is not None:
        arrays["idf"], note = tfidf.idf, tfidf.note
        settings = {**settings, "unit_rows": tfidf.unit_rows}
    return {
        "inference": Inference("gensim", settings, arrays, True) if topics.settings else None,
        "notes": (*topics.parts.get("notes", ()), _PREPROCESSING, note),
    }


def _shortfall(usage: Usage, counts: Matrix) -> list[str]:
    """A dictionary knows how many tokens its corpus had, which shows up lemmas and the like."""
    found, expected = int(counts.sum()), int(usage.uses.sum())
    if counts.shape[0] != usage.documents or found >= 0.97 * expected:
        return []
    return [
        f"The texts give {found:,} of the {expected:,} tokens that the dictionary counted. "
        f"{_PREPROCESSING}"
    ]


def _dictionary(own: Any, parts: list[Any]) -> Any:
    """The model's own, or one that came with it. A FakeDict has only numbers for words."""
    if own is not None and not is_a(own, "gensim", "FakeDict"):
        return own
    for part in parts:
        is_plain = isinstance(part, dict) and all(isinstance(key, int) for key in part)
        if is_plain or is_a(part, "gensim", "Dictionary"):
            return part
    raise TopicloomError(
        "This Gensim model has no words, because it was fitted without id2word or saved without "
        "it. Supply its Dictionary too: as a second file in one folder, or as (model, dictionary)."
    )


def _vocabulary(dictionary: Any, columns: int) -> tuple[Array, tuple[str, ...]]:
    if isinstance(dictionary, dict):
        words = dictionary
    elif "token2id" in attributes(dictionary):  # id2token stays empty until it is first used
        words = {number: word for word, number in attributes(dictionary)["token2id"].items()}
    else:
        raise TopicloomError(
            f"The model's id2word is a {class_name(dictionary)}, not a Dictionary."
        )
    ids = np.array(sorted(words), dtype=np.int64)
    if not len(ids) or ids[0] < 0 or ids[-1] + 1 != columns:
        raise TopicloomError(
            f"The dictionary has {len(ids):,} words, but the model has {columns:,} terms. It was "
            "probably filtered or extended after fitting; supply it as it was then."
        )
    return ids, tuple(_text(words[number]) for number in ids.tolist())


def _text(word: Any) -> str:
    return word.decode(errors="replace") if isinstance(word, bytes) else str(word)
