"""The models fitted to a sentence encoder's embeddings, with the prepared terms as words."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from twcore import registry
from twcore.errors import MissingInputError, TopicloomError
from twcore.fitting.extras import optional
from twcore.fitting.preparation import Prepared
from twcore.schema import Array, TopicData
from twcore.settings import Method

_FEWEST_DOCUMENTS = 30
_END = "|"  # of a term. The libraries take texts, and join and split them again at will


@dataclass(frozen=True, eq=False)
class Encoded:
    encoder: Any
    embeddings: Array


def encode(prepared: Prepared, method: Method) -> Encoded:
    if not method.encoder:
        raise MissingInputError(
            f"{method.model} needs an encoder, such as sentence-transformers/all-MiniLM-L6-v2 "
            "(--encoder)."
        )
    if len(prepared.corpus) < _FEWEST_DOCUMENTS:
        raise TopicloomError(f"{method.model} needs {_FEWEST_DOCUMENTS} documents or more.")
    extra = "bertopic" if method.model == "bertopic" else "turftopic"
    optional(extra, extra)
    try:
        encoder = optional("sentence_transformers", extra).SentenceTransformer(method.encoder)
    except (OSError, ValueError) as error:
        raise TopicloomError(
            f"Cannot load the encoder {method.encoder!r}: {str(error)[:200]}"
        ) from error
    assert prepared.corpus.texts is not None
    return Encoded(encoder, np.asarray(encoder.encode(prepared.corpus.texts.tolist())))


def _terms(text: str) -> list[str]:
    return [term.strip() for term in text.split(_END)[:-1]]


def with_encoder(
    prepared: Prepared, encoded: Encoded, method: Method, topics: int, seed: int
) -> TopicData:
    from sklearn.feature_extraction.text import CountVectorizer

    counts, terms = prepared.counts, np.array(prepared.vocab, dtype=object) + _END
    tokens = np.split(terms[counts.indices.repeat(counts.data)], counts.sum(axis=1).cumsum()[:-1])
    texts, vectorizer = list(map("".join, tokens)), CountVectorizer(analyzer=_terms)
    with contextlib.redirect_stdout(sys.stderr):  # their progress is not the command's output
        if method.model == "bertopic":
            model = _bertopic(vectorizer, topics, seed).fit(texts, encoded.embeddings)
        else:
            turftopic = optional("turftopic", "turftopic")
            kind = (
                turftopic.KeyNMF if method.model == "keynmf" else turftopic.SemanticSignalSeparation
            )
            model = kind(topics, encoder=encoded.encoder, vectorizer=vectorizer, random_state=seed)
            model.fit_transform(texts, embeddings=encoded.embeddings)
    data = registry.read([model], method.model)
    return replace(data, embeddings=encoded.embeddings, sample_texts=None, counts=None)


def _bertopic(vectorizer: Any, topics: int, seed: int) -> Any:
    """It finds its own number of topics, and then merges down to the one that is wanted."""
    from umap import UMAP

    reducer = UMAP(
        n_components=5, min_dist=0.0, metric="cosine", random_state=seed, compatibility_layout=False
    )
    return optional("bertopic", "bertopic").BERTopic(
        language="multilingual",  # for English it would delete the accents and the ends of terms
        umap_model=reducer,
        vectorizer_model=vectorizer,
        nr_topics=topics + 1,
    )
