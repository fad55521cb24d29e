"""Several models measured in the same way, and a reasoned choice among them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from twcore.analysis import diagnostics, matching, shares, tokens
from twcore.analysis.coherence import coherence
from twcore.analysis.hiding import kept_topics
from twcore.analysis.terms import term_index
from twcore.schema import Annotations, Array, TopicData

_MOST_FLAGGED, _NEARLY, _STABLE = 0.2, 0.9, 0.7


def stability(data: TopicData, models: Sequence[TopicData]) -> Array | None:
    """For ``kept_topics``, the mean similarity to partners of the same kind, size and terms."""
    size = len(shares.real_topics(data.original))
    peers = [
        other
        for other in models
        if other.memo is not data.memo
        and (other.method, len(shares.real_topics(other.original))) == (data.method, size)
        and term_index(other).keys() == term_index(data).keys()
    ]
    if not peers:
        return None
    totals = np.zeros(len(kept_topics(data)))
    for other in peers:
        similarities = matching.word_similarities(data, other)
        one, two = matching.paired(similarities)
        totals[one] += similarities[one, two]
    return totals / len(peers)


@matching.for_pair
def _coherence_on(data: TopicData, reference: TopicData) -> float:
    """Mean NPMI in the reference's texts, where each model finds its terms by its own rules."""
    if reference.texts is None:
        return np.nan
    if data.counts is not None and data.texts is not None and data.texts.equals(reference.texts):
        return float(diagnostics.measures(data)["npmi"].mean())
    counts = tokens.count_texts(data, reference.texts)
    return float(coherence(counts, diagnostics.top_terms(data))["npmi"].mean())


def model_table(models: Sequence[TopicData]) -> pd.DataFrame:
    """``model, topics, npmi, exclusivity, diversity, stability, flagged, suggested``."""
    # Or a model would lose by having been tidied.
    models = [model.original.overlay(annotations=Annotations()) for model in models]
    reference = next((model for model in models if model.texts is not None), models[0])
    records = [
        {
            "model": model.title,
            "topics": len(kept_topics(model)),
            "npmi": _coherence_on(model, reference),
            "exclusivity": diagnostics.measures(model)["exclusivity"].mean(),
            "diversity": diagnostics.diversity(model),
            "stability": np.nan if (own := stability(model, models)) is None else own.mean(),
            "flagged": len(diagnostics.flags(model)),
        }
        for model in models
    ]
    table = pd.DataFrame(records)
    return table.assign(suggested=table.index == suggestion(table)[0])


def _is_outdone(table: pd.DataFrame) -> pd.Series:
    values = table[["npmi", "exclusivity", "diversity"]].to_numpy()
    sound = 1 - (table["flagged"] / table["topics"]).to_numpy()
    is_worse = (values[:, None] < values).all(axis=2) & (sound[:, None] <= sound)
    return pd.Series(is_worse.any(axis=1), table.index)


def suggestion(table: pd.DataFrame) -> tuple[int, str]:
    """The position of the model with most unflagged topics, of those that no measure rules out."""
    flagged = table["flagged"] / table["topics"]
    # Stability counts only if all have it, or a model would lose by having been tested.
    tests: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
        "more than a fifth of their topics are flagged": lambda _: flagged > _MOST_FLAGGED,
        "their topics change with the seed": lambda left: (
            (left["stability"] < _STABLE) & left["stability"].notna().all()
        ),
        "their coherence is over a tenth below the best": lambda left: (
            table["npmi"] < left["npmi"].max() - (1 - _NEARLY) * abs(left["npmi"].max())
        ),
        "another is better on every measure": _is_outdone,
    }
    left, reasons = table, []
    for reason, fails in tests.items():
        out = left[fails(left)[left.index]]
        if 0 < len(out) < len(left):
            left = left.drop(out.index)
            reasons.append(f"Set aside, since {reason}: {'; '.join(out['model'])}.")
    ranked = left.assign(sound=left["topics"] - left["flagged"]).sort_values(
        ["sound", "npmi"], ascending=False, kind="stable"
    )
    chosen = ranked.iloc[0]
    among = "Of the rest" if reasons else "No measure rules a model out. If you want the detail"
    tie = ", and the best coherence of those" * bool((ranked["sound"] == chosen["sound"]).sum() > 1)
    reasons.append(
        f"{among}, this one has the most topics without a flag ({chosen['sound']}){tie}."
    )
    return int(ranked.index[0]), " ".join(reasons)
