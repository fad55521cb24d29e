"""Every setting of a fit. The command, the page and the bundle's record are all made from these."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from twcore.errors import TopicloomError

MODELS = {
    "nmf": "non-negative matrix factorisation of TF-IDF, with the Kullback-Leibler loss",
    "lda": "latent Dirichlet allocation, by variational Bayes",
    "gibbs": "latent Dirichlet allocation, by collapsed Gibbs sampling",
    "plsa": "probabilistic latent semantic analysis, as the equivalent Kullback-Leibler NMF",
    "lsa": "latent semantic analysis of TF-IDF",
    "bertopic": "BERTopic",
    "keynmf": "Turftopic's KeyNMF",
    "s3": "Turftopic's Semantic Signal Separation",
}
ENCODED = ("bertopic", "keynmf", "s3")
ITERATIONS = {"nmf": 200, "lda": 20, "gibbs": 500, "plsa": 200}
_ONLY_FOR = {"iterations": tuple(ITERATIONS), "encoder": ENCODED}
_ONLY_FOR |= dict.fromkeys(["alpha", "beta"], ("lda", "gibbs"))
_ONLY_FOR |= dict.fromkeys(["burn_in", "thin", "starts"], ("gibbs",))
AUTOMATIC, NO_LANGUAGE = "auto", "none"
SOURCE = "source"  # the column that says which document a passage is from


def _setting(default: Any, kind: type, meaning: str, low: float = 0, high: float = 1e9) -> Any:
    return field(default=default, metadata={"kind": kind, "help": meaning, "range": (low, high)})


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for setting in fields(self):
            value, (low, high) = getattr(self, setting.name), setting.metadata["range"]
            if setting.metadata["kind"] is tuple:
                words = value.replace(",", " ").split() if isinstance(value, str) else value
                object.__setattr__(self, setting.name, tuple(map(str, words)))
            elif setting.metadata["kind"] in (int, float) and value is not None:
                if not low <= value <= high or (setting.metadata["kind"] is int and value % 1):
                    raise TopicloomError(
                        f"{setting.name} must be from {low:g} to {high:,.0f}, not {value}."
                    )
                object.__setattr__(self, setting.name, setting.metadata["kind"](value))


@dataclass(frozen=True)
class Preparation(_Checked):
    """From texts to counts. None stands for a value that suits the corpus."""

    language: str = _setting(AUTOMATIC, str, "of the stop words and stems, or none")
    lowercase: bool = _setting(True, bool, "fold capitals")
    digits: bool = _setting(False, bool, "keep numbers")
    punctuation: bool = _setting(False, bool, "keep hyphens, apostrophes and stops inside words")
    stop_words: tuple[str, ...] = _setting((), tuple, "further words to drop")
    keep_words: tuple[str, ...] = _setting((), tuple, "words to take off the stop list")
    stem: bool = _setting(False, bool, "count the forms of a word as its commonest one")
    phrases: bool = _setting(False, bool, "count words that go together as one term")
    spacy_model: str | None = _setting(None, str, "count the lemmas that this spaCy model gives")
    nouns_only: bool = _setting(False, bool, "keep only what that model takes for nouns")
    min_documents: int | None = _setting(None, int, "drop terms in fewer documents", 1)
    max_share: float | None = _setting(None, float, "drop terms in a larger share of them", 0, 1)
    max_terms: int = _setting(50_000, int, "keep only this many of the commonest terms", 2)
    passage_words: int | None = _setting(None, int, "split texts into passages this long", 10)


@dataclass(frozen=True)
class Method(_Checked):
    """From counts to topics."""

    model: str = _setting("nmf", str, ", ".join(MODELS))
    iterations: int | None = _setting(None, int, "at most; for gibbs, after the burn-in", 1, 1e5)
    alpha: float | None = _setting(None, float, "lda and gibbs: prior on topics", 1e-6, 1000)
    beta: float | None = _setting(None, float, "lda and gibbs: prior on words", 1e-6, 1000)
    burn_in: int = _setting(200, int, "gibbs: iterations that are discarded", 0, 1e5)
    thin: int = _setting(50, int, "gibbs: iterations between the samples that are averaged", 1, 1e5)
    starts: int = _setting(1, int, "gibbs: seeded starts, of which the likeliest is kept", 1, 100)
    encoder: str | None = _setting(None, str, "bertopic, keynmf and s3: a sentence transformer")


def split(options: dict[str, Any]) -> tuple[Preparation, Method]:
    known = [{setting.name for setting in fields(kind)} for kind in (Preparation, Method)]
    if unknown := options.keys() - known[0] - known[1]:
        raise TopicloomError(f"There is no setting {min(unknown)!r}; docs/fitting.md lists them.")
    preparation, method = ({name: options[name] for name in names & {*options}} for names in known)
    if method.get("model", Method.model) not in MODELS:
        raise TopicloomError(f"The model is one of {', '.join(MODELS)}; not {method['model']!r}.")
    model = method.get("model", Method.model)
    for name, models in _ONLY_FOR.items():
        if method.get(name, getattr(Method, name)) != getattr(Method, name) and model not in models:
            raise TopicloomError(f"{name} is a setting of {', '.join(models)}; not of {model}.")
    return Preparation(**preparation), Method(**method)
