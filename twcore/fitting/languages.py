"""Stop words, stemmers and segmenters by language, and which language a corpus is in."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence

import stop_words as lists

from twcore.errors import TopicloomError
from twcore.fitting.extras import optional
from twcore.settings import AUTOMATIC, NO_LANGUAGE

LANGUAGES = tuple(sorted(lists.AVAILABLE_LANGUAGES))
UNSPACED = {"chinese": "zh", "japanese": "ja"}
_KANA, _HAN = "[\u3040-\u30ff]", "[\u4e00-\u9fff]"
UNSPACED_LETTER = "[\u3005\u3040-\u30ff\u3400-\u9fff]"
_SAMPLED_TEXTS, _SAMPLED_CHARACTERS, _LEAST_STOP_SHARE = 200, 1000, 0.1
# The package's English list drops "world", "state" and "research", so scikit-learn's is used. That
# one has a few words of content, and lacks these of address and filler.
_CONTENT = "amount bill computer detail fire interest mill system"
# Words of content in the package's other lists.
_OTHER_CONTENT = {
    "french": "droite début état force haut mot parole personne personnes pièce sujet valeur voie",
    "italian": "consiglio cosa gente lavoro nome persone stati stato storia tempo vita",
    "portuguese": "estado povo pessoas poder tempo trabalho valor verdade caminho",
    "russian": "время год года жизнь день люди мира человек имя",
    "spanish": """
        acuerdo empleo emplear estado estados pais país poder raras tiempo trabaja trabajamos
        trabajan trabajar trabajo valor verdad
    """,
}
# And words of none that they lack.
_OTHER_FILLER = {
    "german": """
        beim bereits daher dass daß darauf deren dessen hatten hätte hätten konnte konnten mehr sei
        seien schon sowie wurde wurden worden wäre wären
    """,
    "french": "ainsi alors avait dont fait furent été être leurs plus sans très",
}
_FILLER = """
    able ago aren ask believe best better came certain come couldn did didn does doesn doing don
    dost doth especially far given going good got great hadn hasn hast hath haven having isn just
    know let like ll look make means necessary need needs new ought possible really said say says
    shall shalt shouldn thank thee thine thing things think thou thy time tis upon use used ve want
    wasn way weren won wouldn ye year years
"""


@functools.cache
def stop_words(language: str) -> frozenset[str]:
    if language == NO_LANGUAGE:
        return frozenset()
    if language in UNSPACED:  # the other package's lists lack most words of two characters
        return frozenset(optional("stopwordsiso", "cjk").stopwords(UNSPACED[language]))
    if language != "english":
        listed = frozenset(word.lower() for word in lists.get_stop_words(language))
        listed |= set(_OTHER_FILLER.get(language, "").split())
        return listed - set(_OTHER_CONTENT.get(language, "").split())
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset((ENGLISH_STOP_WORDS | set(_FILLER.split())) - set(_CONTENT.split()))


def language_of(texts: Sequence[str], wanted: str) -> str:
    """The wanted one, by name or code; or else the one whose stop words are most of the texts."""
    wanted = lists.LANGUAGE_MAPPING.get(wanted.lower(), wanted.lower())
    if wanted in (*LANGUAGES, NO_LANGUAGE):
        return wanted
    if wanted != AUTOMATIC:
        raise TopicloomError(
            f"The language is none or one of {', '.join(LANGUAGES)}; not {wanted!r}."
        )
    sample = " ".join(
        text[:_SAMPLED_CHARACTERS] for text in texts[:: 1 + len(texts) // _SAMPLED_TEXTS]
    )
    for language, letters in [("japanese", _KANA), ("chinese", _HAN)]:
        if len(re.findall(letters, sample)) > len(sample) / 8:
            return language
    words = Counter(re.findall(r"[^\s!-@’“”«»।]+", sample.lower()))
    common = [(word, count) for word, count in words.most_common(60) if len(word) > 1]
    spaced = [name for name in LANGUAGES if name not in UNSPACED]
    scores = {name: sum(n for word, n in common if word in stop_words(name)) for name in spaced}
    likeliest = max(scores, key=scores.__getitem__)
    return likeliest if scores[likeliest] > _LEAST_STOP_SHARE * words.total() else NO_LANGUAGE


def stems(words: Sequence[str], language: str) -> list[str]:
    import snowballstemmer

    if language not in snowballstemmer.algorithms():
        raise TopicloomError(
            f"There is no stemmer for the language {language!r}. Switch stems off."
        )
    return list(snowballstemmer.stemmer(language).stemWords(words))


def segmenter(language: str) -> Callable[[str], list[str]]:
    if language == "chinese":
        return optional("rjieba", "cjk").cut
    tokenizer = optional("janome.tokenizer", "cjk").Tokenizer(wakati=True)
    # What is written in hiragana alone is nearly always grammar.
    return lambda text: [w for w in tokenizer.tokenize(text) if not re.fullmatch("[ぁ-ゟ]+", w)]
