"""What each topic is called: by the user, else by its library, else by its distinctive words."""

from __future__ import annotations

from collections.abc import Iterable

from twcore.analysis.terms import ranked_terms, vocabulary
from twcore.schema import TopicData, derived

_WORDS_IN_A_NAME = 3
_DISTINCTIVE = 0.75  # the λ of relevance: words common to all topics sink, yet rare ones stay out


def topic_names(data: TopicData) -> list[str]:
    """(K,) in row order."""
    given = {topic: edit.value for topic, edit in data.annotations.names.items()}
    pairs = zip(data.topic_ids.tolist(), default_names(data), strict=True)
    return [given.get(topic) or default for topic, default in pairs]


def topic_labels(data: TopicData) -> list[str]:
    """(K,) id and name, which tells apart two topics of one name."""
    pairs = zip(data.topic_ids.tolist(), short_names(data), strict=True)
    return [f"{topic} · {name}" for topic, name in pairs]


def short_names(data: TopicData) -> list[str]:
    """(K,) names for beside an id: a library's "3_tax_debt" does not repeat it, and can wrap."""
    shortened = []
    for topic, name in zip(data.topic_ids.tolist(), topic_names(data), strict=True):
        if name.startswith(f"{topic}_"):
            words = ", ".join(filter(None, name.split("_")[1:]))
            name = f"Outliers: {words}" if topic == data.outlier_id else words
        shortened.append(name)
    return shortened


@derived
def default_names(data: TopicData) -> tuple[str, ...]:
    return tuple(_default_name(data, row) for row in range(data.n_topics))


def _default_name(data: TopicData, row: int) -> str:
    if data.labels is not None and data.labels[row]:
        return data.labels[row]
    if data.topic_ids[row] == data.outlier_id:
        return "Outliers"

    def words(count: int, relevance: float = 1, pole: int = 1) -> str:
        return _varied(vocabulary(data)[ranked_terms(data, row, 12, relevance, pole)], count)

    if data.top_words is not None:
        name = _varied(data.top_words[row], _WORDS_IN_A_NAME)
    elif data.signed_terms:
        name = " ↔ ".join(filter(None, [words(2), words(2, pole=-1)]))
    else:
        name = words(_WORDS_IN_A_NAME, _DISTINCTIVE)
    return name or "(no words)"


def _varied(terms: Iterable[str], count: int) -> str:
    """The first terms that add something: not "taxes" after "tax", nor "york" after "new york"."""
    chosen: list[str] = []
    for term in terms:
        said = [word for earlier in chosen for word in earlier.split()]
        if len(chosen) < count and not any(_alike(a, b) for a in term.split() for b in said):
            chosen.append(term)
    return ", ".join(chosen)


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) >= 6:
        return long.startswith(short[:-1]) and len(long) - len(short) <= 3
    return long in (short, f"{short}s", f"{short}es")
