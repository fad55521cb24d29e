"""Whether a corpus really is the one that a model's words and rows describe."""

from __future__ import annotations

import numpy as np

from twcore.analysis import shares
from twcore.analysis.arrays import best, normalised, unit_rows
from twcore.analysis.terms import vocabulary
from twcore.errors import TopicloomError
from twcore.schema import Matrix, TopicData

_SAMPLE = 2000
_REFUSE_ABSENT, _MENTION_ABSENT = 0.25, 0.1
_FEWEST_TO_JUDGE_ORDER = 40
_AGREEMENT_OF_STRANGERS = 0.1
_REMEDY = (
    "Check the text column. If the model was fitted on stems or lemmas, supply the texts in "
    "that form, or pass tokens= or counts= to twcore.prepare."
)


def check_tokenizer(data: TopicData) -> list[str]:
    if data.tokenizer is None or not data.tokenizer.lost:
        return []
    return [
        f"The model's own {data.tokenizer.lost} is code, and could not be restored. Texts were "
        "split by the standard rule instead, so shares may differ from the model's. Pass the live "
        "model, tokens= or counts= to twcore.prepare, or use --trust."
    ]


def check_coverage(data: TopicData, counts: Matrix) -> list[str]:
    """Refuse texts that lack much of the model's vocabulary; return a warning for a little.

    The measure is the model's weight on terms that never occur, beyond what a corpus of this
    size would miss by chance.
    """
    used = np.ravel(counts.sum(axis=0))
    if not used.any():
        raise TopicloomError(f"No word of the corpus is in the model's vocabulary. {_REMEDY}")
    weights = normalised(shares.term_mass(data).sum(axis=0))
    # Words come in bursts, so a corpus holds fewer independent draws than tokens.
    draws = counts.nnz / 2
    absent = float(weights[used == 0].sum())
    unexplained = absent - float(weights @ np.exp(-draws * weights))
    wordless = float(np.mean(np.ravel(counts.sum(axis=1)) == 0))
    if unexplained < _MENTION_ABSENT and wordless <= 0.5:
        return []
    examples = ", ".join(map(repr, vocabulary(data)[best(np.where(used, -np.inf, weights), 4)]))
    finding = f"The corpus covers {1 - absent:.0%} of the model's vocabulary by weight"
    finding += f"; it never uses {examples}." if examples else "."
    finding += f" {wordless:.0%} of its documents have no known word." * (wordless > 0.5)
    if unexplained > _REFUSE_ABSENT or (wordless > 0.5 and absent > 0.5):
        raise TopicloomError(" ".join([finding, *(check_tokenizer(data) or [_REMEDY])]))
    return [f"{finding} {_REMEDY}"]


def check_order(data: TopicData) -> list[str]:
    """A warning if the stored rows fit their own texts no better than other documents' texts."""
    rows = np.flatnonzero(shares.included(data, None))
    if data.counts is None or len(rows) < _FEWEST_TO_JUDGE_ORDER or data.n_topics < 2:
        return []
    rows = rows[:: max(1, len(rows) // _SAMPLE)]
    affinity = shares.phi(data).T if data.signed_terms else normalised(shares.phi(data).T)
    implied, stored = unit_rows(data.counts[rows] @ affinity), unit_rows(shares.theta(data)[rows])
    implied, stored = implied - implied.mean(axis=0), stored - stored.mean(axis=0)
    scale = np.linalg.norm(implied) * np.linalg.norm(stored)
    if scale < 1e-9 or (implied * stored).sum() / scale > _AGREEMENT_OF_STRANGERS + 1 / len(rows):
        return []
    return [
        "The texts do not match their topics' words, so the corpus is probably in another order "
        "than the model saw. Supply it in that order; until then, texts and groups are unreliable."
    ]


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
