"""What a reader must know about how this model's numbers were obtained."""

from __future__ import annotations

import numpy as np

from twcore.analysis import affinity, inference, shares, tokens
from twcore.analysis.documents import LEAST_SHARE
from twcore.analysis.topics import distances_between
from twcore.schema import Kind, TopicData


def share_note(data: TopicData) -> str:
    """How the model's own numbers became what the pages show."""
    if not data.n_documents:
        return "The model has no documents, so its topics' sizes are unknown and drawn alike."
    if data.clustering:
        note = "A document counts wholly for the topic that the model assigned it to"
        note += ", and shares weigh it by its length." if shares.lengths_known(data) else "."
    elif data.signed_documents:
        note = "Documents have signed scores; a topic's importance is the sum of their sizes."
    elif data.original.document_kind == Kind.FACTORS:
        note = (
            "A factorisation scales its two factors freely, so a document's shares are its weights "
            "times each topic's total term weight, rescaled to sum to 1."
        )
    else:
        note = "A topic's share counts each document by its number of terms."
    if not shares.lengths_known(data):
        note += " Document lengths are unknown, so all documents weigh the same."
    return note


def ranking_note(data: TopicData) -> str:
    """Which documents a topic lists, and in what order. It follows their number."""
    if data.signed_documents:
        return "documents at this pole, ranked by how far this score outweighs each one's others"
    if not data.clustering:
        least = f"{LEAST_SHARE:.0%}"
        return f"documents have it as their topic, or as {least} or more; the best examples first"
    signs = (data.embeddings, data.counts, data.assignment_strengths)
    is_ranked = any(sign is not None for sign in signs)
    return "documents, the most typical first" if is_ranked else "documents, in corpus order"


def tree_note(data: TopicData) -> str:
    if data.hierarchy is not None:
        return "The model's own tree."
    why = " (the model's own tree does not hold once topics are merged)"
    why *= data.original.hierarchy is not None
    return f"Topics with similar words join first, by Ward's method on their distances{why}."


def pair_note(data: TopicData, row: int, other: int) -> str:
    if data.outlier_id in data.topic_ids[[row, other]]:
        return "The outliers are not a topic, so they have no distance."
    distance = distances_between(data, np.array([row, other]))[0, 1]
    return f"Their distance is {distance:.2f}, where 0 is the same words and 1 none in common."


def shared_documents_note(data: TopicData) -> str:
    """Which documents two topics share. It follows their number."""
    if data.clustering:
        measure = affinity.measure(data).lower()
        return f"documents of either topic, the nearest to both first. The numbers: {measure}."
    if data.signed_documents:
        return f"documents have {LEAST_SHARE:.0%} or more of their squared scores on each topic."
    return f"documents are at least {LEAST_SHARE:.0%} each topic; the most evenly shared are first."


def text_note(data: TopicData, pasted: bool) -> str:
    """What is approximate in the close reading of one text."""
    notes = []
    if not inference.has_own_inference(data):
        what = "Colours, shares and windows" if pasted or data.clustering else "Colours and windows"
        notes.append(f"{what} are estimated from the topic-term weights, not by the model itself.")
    if not tokens.tokenizer_of(data).exact:
        notes.append("Words are found by a standard rule, since the model's own is not at hand.")
    return " ".join(notes)


def model_notes(data: TopicData) -> list[str]:
    notes = [data.credit, share_note(data), *data.notes]
    if data.partial_terms:
        notes.append(
            "The model holds weights for each topic's top terms only, so distances are rough."
        )
    return [note for note in notes if note]
