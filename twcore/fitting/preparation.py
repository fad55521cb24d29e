"""From texts to counts, with the rules that find the same terms in a text again."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from twcore.analysis.arrays import best
from twcore.analysis.tokens import count_terms
from twcore.errors import MissingInputError, TopicloomError
from twcore.fitting import languages, passages
from twcore.fitting.extras import optional
from twcore.schema import Corpus, Matrix, Tokenizer
from twcore.settings import Preparation

Words = list[list[str]]
_PHRASE_NPMI, _LEAST_PHRASES, _SPACY_CHARACTERS = 0.5, 5, 50_000


@dataclass(frozen=True, eq=False)
class Prepared:
    corpus: Corpus
    vocab: tuple[str, ...]
    counts: Matrix
    tokenizer: Tokenizer
    settings: Preparation  # with every choice made
    too_common: tuple[str, ...]
    too_rare: int


def prepare(corpus: Corpus, settings: Preparation) -> Prepared:
    if corpus.texts is None:
        raise MissingInputError("Fitting needs texts: name the corpus's text column (--text).")
    # An accent that is a character of its own, as PDFs and Macs write it, would split its word.
    corpus = replace(corpus, texts=corpus.texts.str.normalize("NFC"))
    if settings.passage_words:
        corpus = passages.split_corpus(corpus, settings.passage_words)
    assert corpus.texts is not None
    texts = corpus.texts.tolist()
    settings = resolved(settings, texts, len(texts))
    documents, tokenizer = _words(texts, settings)
    if settings.stem:
        documents, tokenizer = _stemmed(documents, tokenizer, settings.language)
    if settings.phrases:
        documents, tokenizer = _with_phrases(documents, tokenizer, settings)
    return _counted(corpus, documents, tokenizer, settings)


def resolved(settings: Preparation, texts: Sequence[str], documents: int) -> Preparation:
    """With a value for each setting that was left to suit the corpus."""
    least = 1 if documents < 20 else int(np.clip(documents // 2000, 2, 10))
    share = 1.0 if documents < 50 else 0.5
    return replace(
        settings,
        language=languages.language_of(texts, settings.language),
        min_documents=settings.min_documents or least,
        max_share=share if settings.max_share is None else settings.max_share,
    )


def _pattern(texts: Sequence[str], settings: Preparation) -> str:
    letter = r"[^\W_]" if settings.digits else r"[^\W\d_]"
    # Vowel signs, as in Hindi, belong to their word but are not \w.
    seen = set(
        chain.from_iterable(
            text.lower() for text in texts[:: 1 + len(texts) // 5000] if not text.isascii()
        )
    )
    if marks := "".join(sorted(c for c in seen if unicodedata.category(c).startswith("M"))):
        letter = f"(?:{letter}|[{marks}])"
    if settings.punctuation:
        return f"{letter}+(?:[-'’.]{letter}+)+|{letter}{{2,}}"
    return f"{letter}{{2,}}"


def _words(texts: list[str], settings: Preparation) -> tuple[Words, Tokenizer]:
    pattern = re.compile(_pattern(texts, settings))
    tokenizer = Tokenizer(pattern.pattern, settings.lowercase, settings.language == "turkish")
    cased = map(tokenizer.cased, texts)
    found: Iterable[Iterable[str]]
    if settings.spacy_model:
        found, forms = _lemmas(texts, pattern, settings)
        tokenizer = replace(tokenizer, forms=forms, exact=False)
    elif settings.nouns_only:
        raise TopicloomError("Telling nouns from other words takes a spaCy model (--spacy-model).")
    elif settings.language in languages.UNSPACED:
        found = (
            filter(pattern.fullmatch, words)
            for words in map(languages.segmenter(settings.language), cased)
        )
        # Without the segmenter, a page finds a text's terms as the longest runs that it knows.
        letters = f"{languages.UNSPACED_LETTER}|[a-zA-Z]{{2,}}"
        tokenizer = Tokenizer(letters, settings.lowercase, ngram_range=(1, 8), joiner="")
        tokenizer = replace(tokenizer, merges_phrases=True, exact=False)
    else:
        found = map(pattern.findall, cased)
    documents = [list(map(sys.intern, words)) for words in found]
    stops = _stops(set(chain.from_iterable(documents)), pattern, settings)
    documents = [[word for word in words if word not in stops] for words in documents]
    return documents, replace(tokenizer, stop_words=stops) if tokenizer.joiner else tokenizer


def _stops(seen: set[str], pattern: re.Pattern[str], settings: Preparation) -> frozenset[str]:
    """Each listed word as the pattern would find it, in whatever capitals the texts have."""
    fold = Tokenizer(dotless_i=settings.language == "turkish").cased
    dropped, kept = (
        [fold(unicodedata.normalize("NFC", word)) for word in words]
        for words in (settings.stop_words, settings.keep_words)
    )
    own = list(map(pattern.findall, dropped))
    if several := [parts for parts in own if len(parts) > 1]:
        raise TopicloomError(
            f"“{' '.join(several[0])}” is several words here. Drop each or neither."
        )
    listed = (word for word in languages.stop_words(settings.language) if " " not in word)
    stops = {*chain.from_iterable(own), *chain.from_iterable(map(pattern.findall, listed))}
    if settings.stem and own:  # the user's words go in all their forms
        words = sorted(map(fold, seen))
        unwanted = set(languages.stems(list(chain.from_iterable(own)), settings.language))
        pairs = zip(words, languages.stems(words, settings.language), strict=True)
        stops |= {word for word, stem in pairs if stem in unwanted}
    stops -= set(kept)
    # With punctuation kept, "it's" and "l'un" are whole words that no list need have.
    return frozenset(
        word
        for word in seen
        if all(len(part) < 2 or part in stops for part in re.split("['’]", fold(word)))
    )


def _lemmas(
    texts: list[str], pattern: re.Pattern[str], settings: Preparation
) -> tuple[Words, tuple[tuple[str, str], ...]]:
    """And the commonest lemma of each word, by which a page finds them without spaCy."""
    try:
        model = optional("spacy", "spacy").load(settings.spacy_model, exclude=["parser", "ner"])
    except OSError as error:
        raise MissingInputError(f"spaCy has no model {settings.spacy_model!r} here.") from error
    case = str.lower if settings.lowercase else str
    pieces = [
        (piece, row)
        for row, text in enumerate(texts)
        for piece in passages.split_text(text, _SPACY_CHARACTERS // 10)
    ]
    documents: Words = [[] for _ in texts]
    forms = Counter[tuple[str, str]]()
    for tokens, row in model.pipe(pieces, as_tuples=True):
        for token in tokens:
            lemma = case(token.lemma_ or token.text)
            is_kept = not settings.nouns_only or token.pos_ in ("NOUN", "PROPN")
            if is_kept and pattern.fullmatch(lemma):
                documents[row].append(lemma)
                forms[case(token.text), lemma] += 1
    return documents, tuple(dict(pair for pair, _ in reversed(forms.most_common())).items())


def _stemmed(documents: Words, tokenizer: Tokenizer, language: str) -> tuple[Words, Tokenizer]:
    """Each word becomes the commonest that has its stem, since stems are hard to read."""
    words = [word for word, _ in Counter(chain.from_iterable(documents)).most_common()]
    stems = languages.stems(words, language)
    commonest = dict(zip(reversed(stems), reversed(words), strict=True))
    shown = {word: commonest[stem] for word, stem in zip(words, stems, strict=True)}
    forms = shown | {word: shown.get(lemma, lemma) for word, lemma in tokenizer.forms}
    documents = [[shown[word] for word in document] for document in documents]
    return documents, replace(tokenizer, forms=tuple(forms.items()))


def _with_phrases(
    documents: Words, tokenizer: Tokenizer, settings: Preparation
) -> tuple[Words, Tokenizer]:
    phrases = optional("gensim.models.phrases", "gensim").Phrases
    least = max(_LEAST_PHRASES, settings.min_documents or 0)
    # Gensim tells a phrase by its delimiter, so that must be something that no word holds.
    model = phrases(documents, least, _PHRASE_NPMI, delimiter=" ", scoring="npmi").freeze()
    most = (settings.max_share or 0) * len(documents)
    while True:  # a phrase that the cut-offs would drop must not take its words with it
        merged = [model[document] for document in documents]
        spread = Counter(chain.from_iterable(map(set, merged)))
        kept = {
            p: s
            for p, s in model.phrasegrams.items()
            if (settings.min_documents or 1) <= spread[p] <= most
        }
        is_settled = not any(spread[phrase] for phrase in model.phrasegrams.keys() - kept.keys())
        if is_settled:
            break
        model.phrasegrams = kept
    documents = [[term.replace(" ", tokenizer.joiner) for term in terms] for terms in merged]
    longest = max(2, tokenizer.ngram_range[1])
    return documents, replace(tokenizer, ngram_range=(1, longest), merges_phrases=True)


def _counted(
    corpus: Corpus, documents: Words, tokenizer: Tokenizer, settings: Preparation
) -> Prepared:
    terms = np.array(sorted(set(chain.from_iterable(documents))), dtype=object)
    counts = count_terms(documents, {term: column for column, term in enumerate(terms)})
    spread = np.bincount(counts.indices, minlength=len(terms))
    assert settings.min_documents is not None and settings.max_share is not None
    is_rare, is_common = spread < settings.min_documents, spread > settings.max_share * len(corpus)
    kept = np.sort(best(np.where(is_rare | is_common, -np.inf, spread), settings.max_terms))
    if not len(terms):
        raise TopicloomError("The texts hold no words but stop words. Check the text column.")
    if len(kept) < 2:
        raise TopicloomError(
            f"Of {len(terms):,} different words, {is_rare.sum():,} are in too few documents and "
            f"{is_common.sum():,} in too many, which leaves nothing to fit. Loosen those limits."
        )
    parts = {part for term in terms[kept] for part in term.split(" ")}
    forms = tuple(sorted(f for f in tokenizer.forms if f[0] != f[1] and parts.intersection(f)))
    common = tuple(terms[best(np.where(is_common, spread, -np.inf), len(terms))])
    rare = len(terms) - len(kept) - len(common)
    tokenizer = replace(tokenizer, forms=forms)
    return Prepared(corpus, tuple(terms[kept]), counts[:, kept], tokenizer, settings, common, rare)
