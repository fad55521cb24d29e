"""Whether a corpus really is the one that a model's words and rows describe."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import best, normalised, ratio, unit_rows
from twcore.analysis.terms import vocabulary
from twcore.analysis.tokens import count_texts
from twcore.schema import Array, Matrix, TopicData

_SAMPLE = 2000
_REFUSE_ABSENT, _MENTION_ABSENT = 0.25, 0.15
_FEWEST_TO_JUDGE_ORDER = 40
_RUNS, _SHIFTS, _SURE, _BETTER_THAN_CHANCE = 8, (-3, -2, -1, 1, 2, 3), 4.0, 3.0
WRONG_ORDER = (
    "The texts do not match their topics' words, so the corpus is probably in another order "
    "than the model saw. Supply it in that order; until then, texts and groups are unreliable."
)
REMEDY = (
    "Check the text column. If the model was fitted on stems or lemmas, supply the texts in "
    "that form, or pass tokens= or counts= to twcore.prepare."
)


def check_tokenizer(data: TopicData) -> list[str]:
    if data.tokenizer is None or not data.tokenizer.lost or (data.live and data.live.count):
        return []
    return [
        f"The model's own {data.tokenizer.lost} is code, and could not be restored. Texts were "
        "split by the standard rule instead, so shares may differ from the model's. Pass the live "
        "model, tokens= or counts= to twcore.prepare, or use --trust."
    ]


@dataclass(frozen=True)
class Coverage:
    finding: str = ""  # empty if there is nothing to remark on
    is_enough: bool = True

    @property
    def doubts(self) -> list[str]:
        return [f"{self.finding} {REMEDY}"] if self.finding else []


def coverage(data: TopicData, counts: Matrix) -> Coverage:
    """How much of the model's vocabulary the texts use.

    The measure is the model's weight on terms that never occur, beyond what a corpus of this
    size would miss by chance.
    """
    used = np.ravel(counts.sum(axis=0))
    if not used.any():
        return Coverage("No word of the corpus is in the model's vocabulary.", False)
    weights = _typical_weights(data)
    # Words come in bursts, so a corpus holds fewer independent draws than tokens.
    draws = counts.nnz / 2
    absent = float(weights[used == 0].sum())
    unexplained = absent - float(weights @ np.exp(-draws * weights))
    wordless = float(np.mean(np.ravel(counts.sum(axis=1)) == 0))
    is_mostly_wordless = wordless > 0.5 and not data.partial_terms
    if unexplained < _MENTION_ABSENT and not is_mostly_wordless:
        return Coverage()
    examples = ", ".join(map(repr, vocabulary(data)[best(np.where(used, -np.inf, weights), 4)]))
    finding = f"The corpus covers {1 - absent:.0%} of the model's vocabulary by weight"
    finding += f"; it never uses {examples}." if examples else "."
    finding += f" {wordless:.0%} of its documents have no known word." * is_mostly_wordless
    is_too_little = unexplained > _REFUSE_ABSENT or (is_mostly_wordless and absent > 0.5)
    return Coverage(finding, not is_too_little)


def _typical_weights(data: TopicData) -> Array:
    """(V,) the mean of |φ|, without making a sparse matrix dense."""
    mass = abs(data.topic_term)
    totals = np.ravel(mass.sum(axis=1, dtype=np.float64))
    return normalised(ratio(np.ones(len(totals)), totals) @ mass)


def check_order(data: TopicData, own_counts: Matrix | None) -> list[str]:
    """A warning if stored rows fit their texts only by chance, or neighbouring texts better."""
    rows = np.flatnonzero(shares.included(data, None))
    if len(rows) < _FEWEST_TO_JUDGE_ORDER or len(shares.real_topics(data)) < 2:
        return []
    runs = np.array_split(rows, int(np.clip(len(rows) // 100, 1, _RUNS)))
    runs = [run[-_SAMPLE // _RUNS :] for run in runs]
    rows = np.concatenate(runs)
    if own_counts is not None:
        counts = own_counts[rows]
    elif data.texts is not None:  # counts that the model stores would agree with any texts
        counts = count_texts(data, data.texts.iloc[rows])
    else:
        return []
    affinity = shares.phi(data).T if data.signed_terms else normalised(shares.phi(data).T)
    implied, stored = unit_rows(counts @ affinity), unit_rows(shares.theta(data)[rows])
    implied, stored = implied - implied.mean(axis=0), stored - stored.mean(axis=0)
    if np.linalg.norm(implied) * np.linalg.norm(stored) < 1e-9:
        return []
    fit = (implied * stored).sum(axis=1)
    gains = [(implied * np.roll(stored, shift, axis=0)).sum(axis=1) - fit for shift in _SHIFTS]
    ends = np.cumsum(list(map(len, runs)))[:-1]
    has_slipped = any(_z(run) > _SURE for gain in gains for run in np.split(gain, ends))
    return [WRONG_ORDER] if has_slipped or _z(fit) < _BETTER_THAN_CHANCE else []


def _z(values: Array) -> float:
    """The mean over its standard error."""
    return float(values.mean() * np.sqrt(len(values)) / (values.std() + 1e-12))


def check_ids(data: TopicData) -> list[str]:
    if data.corpus is None or not data.corpus.has_own_ids:
        return []
    repeated = data.corpus.ids[data.corpus.ids.duplicated()]
    if not len(repeated):
        return []
    return [
        f"{len(repeated):,} documents repeat an earlier id, such as {repeated.iloc[0][:60]!r}. "
        "All are kept, but tables cannot be joined on these ids."
    ]
