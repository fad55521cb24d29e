"""The word-intrusion quiz (Chang and others, 2009): which word does not belong with the rest?"""

from __future__ import annotations

import itertools
import random
from typing import NamedTuple

import numpy as np
import pandas as pd

from twcore.analysis import shares
from twcore.analysis.diagnostics import top_terms
from twcore.analysis.hiding import kept_topics
from twcore.analysis.names import topic_keys, topic_names
from twcore.analysis.terms import vocabulary
from twcore.annotations import Answer
from twcore.errors import MissingInputError
from twcore.schema import Array, TopicData, derived

OWN_WORDS = 5
_MOST_WEIGHT = 0.1  # of an intruder, against the topic's fifth word


class Question(NamedTuple):
    topic: str  # a topic key
    round: int
    words: tuple[str, ...]
    intruder: str

    def answered(self, participant: str, chosen: str) -> Answer:
        return Answer(participant, *self, chosen)


@derived
def _material(data: TopicData) -> dict[str, tuple[Array, Array]]:
    """By topic key: its top terms, and other topics' top terms that it has least of."""
    lists = top_terms(data)
    pool, found = np.unique(np.concatenate([terms[:OWN_WORDS] for terms in lists])), {}
    for row, terms in zip(kept_topics(data).tolist(), lists, strict=True):
        if len(terms) >= OWN_WORDS:
            weights = shares.phi(data)[row]
            alien = pool[weights[pool] <= _MOST_WEIGHT * weights[terms[OWN_WORDS - 1]]]
            if len(alien):
                found[topic_keys(data)[row]] = terms[:OWN_WORDS], alien
    if not found:
        raise MissingInputError(
            f"The quiz needs a topic with {OWN_WORDS} words, and another topic with a top word "
            "that the first hardly uses. This model has no such pair."
        )
    return found


def questions_per_round(data: TopicData) -> int:
    return len(_material(data))


def answers(data: TopicData) -> list[Answer]:
    """Oldest first."""
    edits = sorted(data.annotations.answers.items(), key=lambda item: item[1].time)
    return [Answer.decoded(subject, edit.value) for subject, edit in edits if edit.value]


def next_question(data: TopicData, participant: str) -> Question:
    """A round asks about each topic once. Everyone gets the same questions, so scores compare."""
    done = {(a.topic, a.round) for a in answers(data) if a.participant == participant}
    keys = list(_material(data))
    rounds = ((n, random.Random(n).sample(keys, len(keys))) for n in itertools.count(1))
    key, number = next((k, n) for n, order in rounds for k in order if (k, n) not in done)
    (own, alien), dice = _material(data)[key], random.Random(f"{key} {number}")
    intruder = data.vocab[dice.choice(alien.tolist())]
    words = dice.sample([*vocabulary(data)[own], intruder], OWN_WORDS + 1)
    return Question(key, number, tuple(words), intruder)


def answer_table(data: TopicData) -> pd.DataFrame:
    """``participant, topic, round, words, intruder, chosen, correct``."""
    table = pd.DataFrame(answers(data), columns=Answer._fields)
    words = pd.array([", ".join(words) for words in table["words"]], dtype="str")
    return table.assign(words=words, correct=table["chosen"] == table["intruder"])


def score_table(data: TopicData, by: str) -> pd.DataFrame:
    """For each ``topic`` or ``participant``: ``answers, correct, precision``, lowest first."""
    table = answer_table(data).groupby(by)["correct"].agg(answers="size", correct="sum")
    table = table.assign(precision=table["correct"] / table["answers"]).reset_index()
    if by == "topic":
        names = dict(zip(topic_keys(data), topic_names(data), strict=True))
        table.insert(1, "name", [names.get(key, "") for key in table["topic"]])
    return table.sort_values("precision", kind="stable", ignore_index=True)
