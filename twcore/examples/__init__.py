"""The bundles that ``scripts/make_example.py`` makes."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("state-of-the-union.loom")
# Other models of the example's corpus, to compare it with: their key, topics and seed. They are
# stored without the corpus.
VARIANTS = {"example-10": (10, 1), "example-40": (40, 1), "example-seed": (20, 2)}


def variant_title(key: str) -> str:
    topics, seed = VARIANTS[key]
    return "State of the Union, " + (f"{topics} topics" if seed == 1 else "another seed")


def variant_path(key: str) -> Path:
    return EXAMPLE.with_name(f"{key}.loom")
