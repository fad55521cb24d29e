"""The bundle that ``scripts/make_example.py`` makes."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("state-of-the-union.loom")
