"""An answer in the word-intrusion quiz, as the subject and value of an annotation."""

from __future__ import annotations

import json
from typing import NamedTuple


class Answer(NamedTuple):
    """It keeps its own words, so it still counts once topics are merged or words hidden."""

    participant: str
    topic: str  # a topic key
    round: int
    words: tuple[str, ...]
    intruder: str
    chosen: str

    def encoded(self) -> tuple[str, str]:
        subject, value = (json.dumps(part, ensure_ascii=False) for part in (self[:3], self[3:]))
        return subject, value

    @classmethod
    def decoded(cls, subject: str, value: str) -> Answer:
        """Raises ValueError or TypeError for anything that ``encoded`` did not write."""
        (participant, topic, number), (words, intruder, chosen) = map(json.loads, (subject, value))
        "".join([participant, topic, intruder, chosen, *words]).encode()
        if type(number) is not int or not 0 < number < 10**6:
            raise ValueError(number)
        return cls(participant, topic, number, tuple(words), intruder, chosen)
