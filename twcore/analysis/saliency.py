"""The terms that say most about which topic a text has (Chuang, Manning and Heer, 2012)."""

from __future__ import annotations

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.arrays import best, positive, ratio, x_log_x
from twcore.analysis.hiding import is_shown, unless_hidden, unless_junk
from twcore.analysis.terms import overall_weights, token_total, vocabulary
from twcore.errors import MissingInputError
from twcore.schema import Array, Filter, TopicData, derived, invariant


@invariant
def saliency(data: TopicData, where: Filter | None) -> Array:
    """(V,) p_w·KL(P(t | w) ‖ share), which is Σ_t share_t·φ_tw·log φ_tw - p_w·log p_w."""
    if data.signed_terms:
        raise MissingInputError("Saliency takes logarithms, so signed weights do not have it.")
    prior, total = shares.topic_prior(data, where), np.zeros(len(data.vocab))
    for share, weights in zip(prior, shares.phi(data), strict=True):
        total += share * x_log_x(weights)
    return (np.log(2) * (total - x_log_x(overall_weights(data, where)))).clip(0)


@derived
def salient_terms(data: TopicData, top: int, where: Filter | None) -> Array:
    """Columns, the most salient first; for a signed model, those with the strongest loading.

    A word is passed over if most of it belongs to junk topics.
    """
    shown, overall = is_shown(data), overall_weights(data, where)
    if data.signed_terms:
        scores = shares.term_mass(data)[shown].max(axis=0)
        return best(unless_hidden(data, positive(scores)), top)
    in_shown = (shares.topic_prior(data, where) * shown) @ shares.phi(data)
    scores = np.where(in_shown > overall / 2, saliency(data, where), -np.inf)
    return best(unless_hidden(data, scores), top)


def main_topics(data: TopicData, columns: Array, where: Filter | None) -> Array:
    """The row of the shown topic that has most of each term, or loads on it most strongly."""
    sizes = np.ones(data.n_topics) if data.signed_terms else shares.topic_prior(data, where)
    return np.asarray(
        unless_junk(data, shares.term_mass(data)[:, columns].T * sizes).argmax(axis=1)
    )


def saliency_table(data: TopicData, top: int, where: Filter | None) -> pd.DataFrame:
    """``term, frequency, distinctiveness, saliency, tokens``, where frequency is p_w."""
    scores, columns = saliency(data, where), salient_terms(data, top, where)
    frequency = overall_weights(data, where)[columns]
    table = {
        "term": vocabulary(data)[columns],
        "frequency": frequency,
        "distinctiveness": ratio(scores[columns], frequency),
        "saliency": scores[columns],
        "tokens": frequency * (token_total(data, where) or np.nan),
    }
    return pd.DataFrame(table)
