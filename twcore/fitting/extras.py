"""Libraries that only some settings need."""

from __future__ import annotations

import importlib
from typing import Any

from twcore.errors import MissingInputError


def optional(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingInputError(
            f"This needs {module.partition('.')[0]}. Install it with: pip install '.[{extra}]'"
        ) from error
