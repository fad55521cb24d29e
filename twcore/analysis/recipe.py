"""How Topicloom fitted a model, as a paragraph and as the command that repeats it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from twcore.schema import TopicData
from twcore.settings import ITERATIONS, MODELS, NO_LANGUAGE, Method, Preparation

_DEFAULTS: dict[str, Any] = {s.name: s.default for k in (Method, Preparation) for s in fields(k)}


def command(data: TopicData) -> str:
    """Settings at their default are left out, and those that suited the corpus are spelled out."""
    recipe = data.recipe or {}
    words = ["topicloom", "fit", str(recipe.get("corpus") or "CORPUS"), "-o", "model.loom"]
    named = dict.fromkeys(["model", "topics", "seed", "text", "id", "time"])
    for name, default in (named | _DEFAULTS | {"model": None}).items():
        value, flag = recipe.get(name, default), name.replace("_", "-")
        if value == default:
            continue
        if isinstance(value, bool):
            words.append(f"--{'no-' * (not value)}{flag}")
        else:
            words += [f"--{flag}", *map(str, value if isinstance(value, tuple) else [value])]
    return shlex.join(words)


def paragraph(data: TopicData) -> str:
    if data.recipe is None:
        return ""
    recipe: dict[str, Any] = {**_DEFAULTS, "seed": 0, "library": "", "topics": 0, **data.recipe}
    unit = "documents" if recipe["passage_words"] is None else "passages"
    steps = "; ".join(_steps(recipe, unit, len(data.vocab)))
    details = ", ".join([str(recipe["library"]), f"seed {recipe['seed']}", *_details(recipe)])
    return (
        f"We prepared {data.n_documents:,} {unit} as follows: {steps}. That "
        f"left {len(data.vocab):,} terms. We fitted {recipe['topics']} topics with "
        f"{MODELS.get(recipe['model'], 'a model')} ({details})."
    )


def _steps(recipe: Mapping[str, Any], unit: str, terms: int) -> Iterator[str]:
    if recipe["passage_words"]:
        yield f"texts were split into passages of about {recipe['passage_words']} words"
    dropped = ["one-letter words", *["digits"] * (not recipe["digits"])]
    dropped += ["punctuation"] * (not recipe["punctuation"])
    dropped += [f"{str(recipe['language']).title()} stop words"] * (
        recipe["language"] != NO_LANGUAGE
    )
    yield (
        "letters were lower-cased and " * bool(recipe["lowercase"])
        + f"{', '.join(dropped)} were dropped"
    )
    for name, fate in [("stop_words", "dropped too"), ("keep_words", "kept")]:
        if recipe[name]:
            yield f"the words {', '.join(map(str, recipe[name]))} were {fate}"
    if recipe["spacy_model"]:
        what = "nouns alone were kept, and" if recipe["nouns_only"] else "words were"
        yield f"{what} lemmatised with spaCy's {recipe['spacy_model']}"
    if recipe["stem"]:
        yield "words were stemmed with Snowball"
    if recipe["phrases"]:
        yield "pairs of words with an NPMI above 0.5 became phrases"
    limits = [f"at least {recipe['min_documents']}"] * (recipe["min_documents"] not in (None, 1))
    if recipe["max_share"] not in (None, 1):
        limits.append(f"at most {100 * float(recipe['max_share']):g}%")
    if limits:
        yield f"terms were kept if they were in {' and '.join(limits)} of the {unit}"
    if terms == recipe["max_terms"]:
        yield "only the commonest terms were kept"


def _details(recipe: Mapping[str, Any]) -> Iterator[str]:
    if recipe["model"] in ("lda", "gibbs"):
        yield f"α = {recipe['alpha']}, β = {recipe['beta']}"
    if recipe["model"] == "gibbs":
        yield f"{recipe['burn_in']} iterations of burn-in and {recipe['iterations']} more"
        yield f"averaging one sample in {recipe['thin']}, the best of {recipe['starts']} starts"
    elif recipe["model"] in ITERATIONS:
        yield f"at most {recipe['iterations']} iterations"
    if recipe["encoder"]:
        yield f"encoder {recipe['encoder']}"
