"""What users' scripts call. ``docs/python.md`` is the reference."""

from twcore.api.annotating import annotate, rename, undo
from twcore.api.fitting import fit
from twcore.api.matrices import from_matrices
from twcore.api.preparing import prepare, with_maps
from twcore.api.saving import load, save

__all__ = [
    "annotate",
    "fit",
    "from_matrices",
    "load",
    "prepare",
    "rename",
    "save",
    "undo",
    "with_maps",
]
