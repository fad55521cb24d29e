"""Opens a saved model for the adapters."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from twcore.errors import UnreadableFileError
from twcore.storage import pickles
from twcore.storage.files import read_bytes


def read_model(path: Path, trust: bool) -> Any:
    """The file's objects as records or, if the user vouches for it, as live objects."""
    if not trust:
        return pickles.loads(read_bytes(path), path.name)
    import joblib

    try:
        return joblib.load(path)
    except Exception as error:  # the file's own code runs here, and can raise anything
        reason = f"{type(error).__name__}: {error}"
        raise UnreadableFileError(f"Unpickling {path.name} failed ({reason}).") from error
