"""What a large bundle holds ready, so that opening it computes nothing over all documents."""

from __future__ import annotations

from typing import Any

from twcore.analysis import search, shares, words
from twcore.schema import TopicData
from twcore.schema.memo import STORABLE


def ready(data: TopicData) -> dict[str, Any]:
    model = data.original
    if model.n_documents < shares.MANY_DOCUMENTS:
        return {}
    wanted = [shares.lengths, shares.theta, shares.document_topics]
    wanted += [words.counts_by_term, words.corpus_counts] * (model.counts is not None)
    wanted += [search.text_index] * (model.texts is not None)
    return {name: compute(model) for name, compute in STORABLE.items() if compute in wanted}
