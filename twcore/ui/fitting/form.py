"""The settings of a fit, and the vocabulary that they would give."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import streamlit as st

from twcore.analysis.arrays import best
from twcore.errors import TopicloomError
from twcore.fitting import languages, preparation
from twcore.fitting.preparation import Prepared
from twcore.settings import AUTOMATIC, ENCODED, ITERATIONS, MODELS, NO_LANGUAGE, Method, Preparation
from twcore.ui import models, panels
from twcore.ui.fitting.source import Source
from twcore.ui.markup import Chip, plain
from twcore.ui.uploads.limits import public_encoders

_PREVIEW_CHARACTERS, _SPACY_CHARACTERS, _PREVIEW_TERMS, _LONG_WORDS = 2_000_000, 100_000, 70, 1000
_SHORT, _MOST_STOP_WORDS, _DOCUMENTS_PER_TOPIC = 4, 200, 3
_TITLES = {"nmf": "NMF", "lda": "LDA", "gibbs": "Gibbs LDA", "plsa": "PLSA", "lsa": "LSA"}
_TITLES |= {"bertopic": "BERTopic", "keynmf": "KeyNMF", "s3": "S³"}


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"fit-{name}", "persist_state": "session"}


def preparing() -> Preparation:
    options: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {AUTOMATIC: "Recognise it", NO_LANGUAGE: "None: keep every word"}
        options["language"] = st.selectbox(
            "Language",
            [*names, *languages.LANGUAGES],
            format_func=lambda name: names.get(name, name.title()),
            **_kept("language"),
        )
        options["passage_words"] = st.number_input(
            "Split into passages of",
            10,
            10_000,
            None,
            50,
            placeholder="words; no split",
            **_kept("split"),
        )
    options["stop_words"] = st.text_input("Further words to drop", max_chars=5000, **_kept("stops"))
    with st.container(horizontal=True, vertical_alignment="center"):
        options["stem"] = st.toggle("Stems", help="tax, taxes and taxed are one", **_kept("stem"))
        lacks = importlib.util.find_spec("gensim") is None
        hint = "They need gensim, which is not installed here." if lacks else "such as “new york”"
        options["phrases"] = st.toggle("Phrases", help=hint, disabled=lacks, **_kept("phrases"))
        with st.popover("More", icon=":material/tune:"):
            options |= _rare_preparation()
    return Preparation(**options)


def adopt(recipe: Mapping[str, Any]) -> None:
    """Fill in a fitted model's choices of words. Its cut-offs may have only suited its corpus."""
    recipe = asdict(Preparation()) | dict(recipe)
    words = {"stops": "stop_words", "keep": "keep_words"}
    values = {key: " ".join(recipe[name]) for key, name in words.items()}
    names = ("language", "stem", "phrases", "lowercase", "digits", "punctuation")
    for key, value in (values | {name: recipe[name] for name in names}).items():
        st.session_state[_kept(key)["key"]] = value


def _rare_preparation() -> dict[str, Any]:
    automatic: dict[str, Any] = {"value": None, "placeholder": "To suit the corpus"}
    options = {
        "lowercase": st.toggle("Lower case", True, **_kept("lowercase")),
        "digits": st.toggle("Keep numbers", **_kept("digits")),
        "punctuation": st.toggle("Keep hyphens and apostrophes in words", **_kept("punctuation")),
        "keep_words": st.text_input("Stop words to keep", max_chars=5000, **_kept("keep")),
        "min_documents": st.number_input(
            "Fewest documents with a term", 1, **automatic, **_kept("min")
        ),
        "max_share": st.number_input(
            "Largest share of documents with a term", 0.01, 1.0, **automatic, **_kept("max")
        ),
        "max_terms": st.number_input(
            "Most terms", 2, 10**6, Preparation.max_terms, **_kept("terms")
        ),
    }
    installed = [entry.name for entry in importlib.metadata.entry_points(group="spacy_models")]
    if not installed:
        st.caption("Lemmas and nouns need spaCy and one of its models, and none is installed here.")
    elif model := st.selectbox(
        "Lemmas by", installed, None, placeholder="No lemmas", **_kept("spacy")
    ):
        options |= {"spacy_model": model, "nouns_only": st.toggle("Nouns only", **_kept("nouns"))}
    return options


def preview(source: Source, settings: Preparation) -> None:
    if st.session_state.get("fit preview", (None,))[0] != (source.identity, settings):
        st.session_state["fit preview"] = ((source.identity, settings), *_sample(source, settings))
    _, found, part = st.session_state["fit preview"]
    totals, chosen = found.counts.sum(axis=0), found.settings
    unit = "passages" if settings.passage_words else "documents"
    sampled = f", a sample of {part:.0%}" * (part < 1)
    st.markdown(f"**{len(found.vocab):,}** terms in **{len(found.corpus):,}** {unit}{sampled}.")
    chips = [Chip(found.vocab[c], "", None, f"{totals[c]:,}") for c in best(totals, _PREVIEW_TERMS)]
    panels.chips(chips, "vocabulary")
    common = f" Too common: {plain(', '.join(found.too_common[:20]))}." * bool(found.too_common)
    rare = f"{found.too_rare:,} words are too rare."
    st.caption(f"Stop words: {chosen.language.title()}. {rare}{common}")
    if dropped := sorted(word for word in found.tokenizer.stop_words if len(word) > _SHORT):
        st.caption(
            f"The longer stop words that were dropped, which **More** can keep: "
            f"{plain(', '.join(dropped[:_MOST_STOP_WORDS]))}"
        )
    if np.median(found.corpus.texts.str.count(r"\s+")) > _LONG_WORDS:
        st.info("These texts are long. Passages of about 200 words usually give clearer topics.")


def _sample(source: Source, settings: Preparation) -> tuple[Prepared, float]:
    """Evenly spaced documents, few enough to prepare at once, with the cut-off scaled to them."""
    corpus, most = source.corpus, _SPACY_CHARACTERS if settings.spacy_model else _PREVIEW_CHARACTERS
    if corpus.texts is None:
        raise TopicloomError("Choose the column that holds the texts.")
    total = int(corpus.texts.str.len().sum())
    if total <= most:
        return preparation.prepare(corpus, settings), 1.0
    count = int(np.clip(len(corpus) * most / total, min(len(corpus), 20), len(corpus)))
    sample = corpus.take(np.linspace(0, len(corpus) - 1, count).astype(int))
    assert sample.texts is not None
    texts = (
        sample.texts
        if sample.texts.str.len().sum() < 2 * most
        else sample.texts.str[: most // count]
    )
    part = texts.str.len().sum() / total
    whole = preparation.resolved(settings, texts.tolist(), len(corpus)).min_documents or 1
    scaled = replace(settings, min_documents=max(1, round(whole * part)))
    return preparation.prepare(replace(sample, texts=texts), scaled), float(part)


def modelling(documents: int | None) -> tuple[Method, list[int], list[int]]:
    offered = [name for name in MODELS if name not in ENCODED or _can_encode(name)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = st.selectbox("Model", offered, format_func=_TITLES.__getitem__, **_kept("model"))
        hint = "Several, such as 10 20 40, give a model each, to compare."
        topics = st.text_input("Topics", "20", 60, help=hint, **_kept("topics"))
        hint = "Several, such as 0 1 2, show which topics are stable."
        seeds = st.text_input("Seeds", "0", 60, help=hint, **_kept("seeds"))
    few = f" For {documents} documents, try fewer topics or split them into passages."
    counts = _numbers(topics, "Topics")
    is_few = documents is not None and documents < _DOCUMENTS_PER_TOPIC * max(counts)
    st.caption(f"{MODELS[model][0].upper()}{MODELS[model][1:]}.{few * is_few}")
    with st.container(horizontal=True):
        options = _method_options(model)
    return Method(model, **options), counts, _numbers(seeds, "Seeds")


def _can_encode(model: str) -> bool:
    library = "bertopic" if model == "bertopic" else "turftopic"
    return bool(importlib.util.find_spec(library) and (models.is_local() or public_encoders()))


def _method_options(model: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if model in ENCODED and models.is_local():
        usual = "sentence-transformers/all-MiniLM-L6-v2"
        options["encoder"] = st.text_input("Encoder", usual, **_kept("encoder"))
    elif model in ENCODED:
        options["encoder"] = st.selectbox("Encoder", public_encoders())
    if model in ("lda", "gibbs"):
        for name, label in [("alpha", "α"), ("beta", "β")]:
            options[name] = st.number_input(
                label, 1e-6, 1000.0, None, format="%g", placeholder="Default", **_kept(name)
            )
    if model in ITERATIONS and model != "nmf":
        rounds = ITERATIONS[model]
        options["iterations"] = st.number_input(
            "Iterations", 1, 10**5, rounds, **_kept(f"{model}-n")
        )
    if model == "gibbs":
        for name, label, least in [
            ("burn_in", "Burn-in", 0),
            ("thin", "Thinning", 1),
            ("starts", "Starts", 1),
        ]:
            options[name] = st.number_input(
                label, least, 10**5, getattr(Method, name), **_kept(name)
            )
    return options


def _numbers(text: str, label: str) -> list[int]:
    if not re.fullmatch(r"[\s,;]*([0-9]{1,9}[\s,;]+)*[0-9]{1,9}[\s,;]*", text):
        raise TopicloomError(f"{label} takes whole numbers with spaces between them.")
    return list(dict.fromkeys(map(int, re.findall("[0-9]+", text))))


def request(source: Source, settings: Preparation, method: Method) -> dict[str, Any]:
    """What the child process needs, but for the numbers of topics and the seeds."""
    named = {role: source.columns[role] or None for role in ("text", "id", "time")}
    return {
        "columns": source.columns,
        "options": asdict(settings) | asdict(method) | {"title": source.title},
        "source": {"corpus": source.name, **named},
        "credit": source.credit,
    }
