"""What each topic is called: by the user, else by its library, else by its distinctive words."""

from __future__ import annotations

from collections.abc import Iterable

from twcore.analysis.hiding import is_shown
from twcore.analysis.terms import library_ranking, ranked_terms, vocabulary
from twcore.schema import TopicData, derived, invariant, topic_key

_WORDS_IN_A_NAME, _IDS_IN_A_TAG = 3, 3
DISTINCTIVE = 0.75  # the λ of relevance: words common to all topics sink, yet rare ones stay out


@invariant
def topic_keys(data: TopicData) -> tuple[str, ...]:
    """(K,) "3", or "3+7" for a merged topic."""
    return tuple(topic_key(data.members(row)) for row in range(data.n_topics))


@invariant
def topic_tags(data: TopicData) -> tuple[str, ...]:
    """(K,) the keys, cut short to fit a label."""
    parts = (key.split("+") for key in topic_keys(data))
    return tuple("+".join(p if len(p) <= _IDS_IN_A_TAG else [*p[:2], "…"]) for p in parts)


def topic_names(data: TopicData) -> list[str]:
    """(K,) in row order."""
    given = data.annotations.current("names")
    pairs = zip(topic_keys(data), default_names(data), strict=True)
    return [given.get(key, default) for key, default in pairs]


def topic_notes(data: TopicData) -> list[str]:
    given = data.annotations.current("notes")
    return [given.get(key, "") for key in topic_keys(data)]


def topic_labels(data: TopicData) -> list[str]:
    """(K,) id and name, which tells apart two topics of one name."""
    parts = zip(topic_tags(data), short_names(data), is_shown(data).tolist(), strict=True)
    return [f"{tag} · {name}" + " (junk)" * (not shown) for tag, name, shown in parts]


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
    label = "" if data.labels is None else data.labels[row]
    is_list_of_words = label.startswith(f"{data.topic_ids[row]}_")
    hidden = data.annotations.hidden.words
    if label and not (is_list_of_words and any(f"_{word}_" in f"{label}_" for word in hidden)):
        return label
    if data.topic_ids[row] == data.outlier_id:
        return "Outliers"

    def words(count: int, relevance: float = 1, pole: int = 1) -> str:
        return name_of(vocabulary(data)[ranked_terms(data, row, 12, relevance, pole)], count)

    if listed := library_ranking(data, row):
        name = name_of(listed)
    elif data.signed_terms:
        name = " ↔ ".join(filter(None, [words(2), words(2, pole=-1)]))
    else:
        name = words(_WORDS_IN_A_NAME, DISTINCTIVE)
    return name or "(no words)"


def name_of(terms: Iterable[str], count: int = _WORDS_IN_A_NAME) -> str:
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
