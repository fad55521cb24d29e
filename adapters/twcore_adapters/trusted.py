"""Running a library's own loader, for files that the user of this computer vouches for."""

from __future__ import annotations

import contextlib
import importlib
import sys
from collections.abc import Callable
from typing import Any

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.storage.file_sets import FileSet


def load(library: str, files: FileSet, loader: Callable[[Any, str], Any]) -> Any:
    """``loader(the library's module, the path)``, which runs any code that the files name."""
    if files.path is None:
        raise TopicloomError(
            f"With --trust, {library} loads its files itself: unpack the zip first."
        )
    try:
        module = importlib.import_module(library)
    except ImportError as error:
        raise TopicloomError(
            f"With --trust, {library} itself loads the model, and it is not installed. "
            f"Run `pip install {library}`."
        ) from error
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return loader(module, str(files.path))
    except Exception as error:  # the library's code and the file's run here
        reason = f"{type(error).__name__}: {error}"
        raise UnreadableFileError(f"{library} could not load {files.title} ({reason}).") from error
