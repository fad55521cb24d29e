"""What users' scripts call. ``docs/python.md`` is the reference."""

from twcore.api.matrices import from_matrices
from twcore.api.preparing import prepare, with_maps
from twcore.api.saving import load, rename, save

__all__ = ["from_matrices", "load", "prepare", "rename", "save", "with_maps"]
