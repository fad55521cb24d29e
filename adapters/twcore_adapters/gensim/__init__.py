"""Gensim's topic models, live, pickled or as ``save()`` writes them. Gensim is never imported."""

from __future__ import annotations

from typing import Any

import numpy as np

from twcore.errors import TopicloomError
from twcore.schema import Array, Matrix, TopicData
from twcore.storage.file_sets import FileSet
from twcore.storage.records import attributes, class_name, is_a, members
from twcore_adapters.gensim import inference, models, saves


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
        return topics.as_data(vocab, ids, dictionary, f"Gensim {class_name(model)}")

    def infer(self, data: TopicData, counts: Matrix) -> Array:
        return inference.infer(data, counts)


def _dictionary(own: Any, parts: list[Any]) -> Any:
    """The model's own, or one that came with it. A FakeDict has only numbers for words."""
    if own is not None and not is_a(own, "gensim", "FakeDict"):
        return own
    for part in parts:
        if is_a(part, "gensim", "Dictionary"):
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
