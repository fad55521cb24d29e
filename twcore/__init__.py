"""Topicloom: understand a topic model. The public names load on first use."""

import importlib
from typing import TYPE_CHECKING, Any

from twcore.errors import TopicloomError, TopicloomWarning

if TYPE_CHECKING:
    from twcore import export, figures, tables
    from twcore.api import (
        annotate,
        fit,
        from_matrices,
        load,
        prepare,
        rename,
        save,
        undo,
        with_maps,
    )
    from twcore.schema import Filter, Kind, TopicData
    from twcore.ui.notebook import show

__all__ = [
    "Filter",
    "Kind",
    "TopicData",
    "TopicloomError",
    "TopicloomWarning",
    "annotate",
    "export",
    "figures",
    "fit",
    "from_matrices",
    "load",
    "prepare",
    "rename",
    "save",
    "show",
    "tables",
    "undo",
    "with_maps",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'twcore' has no attribute {name!r}")
    if name in ("export", "figures", "tables"):
        return importlib.import_module(f"twcore.{name}")
    home = (
        "twcore.schema"
        if name[0].isupper()
        else "twcore.ui.notebook"
        if name == "show"
        else "twcore.api"
    )
    return getattr(importlib.import_module(home), name)


def __dir__() -> list[str]:
    return __all__
