"""Where converted uploads are kept: a folder for each visitor, found only through their token."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import secrets
import shutil
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from twcore.errors import TopicloomError
from twcore.storage import local_store
from twcore.storage.files import replacing
from twcore.ui.uploads.limits import MB

PREFIX = "upload-"
IDLE_HOURS = 12
MOST_MODELS = 10
MOST_BYTES = 10_000 * MB  # for all visitors together
_SWEEP_SECONDS = 600
_CANNOT_KEEP = "The server cannot keep the model"


@dataclass(frozen=True)
class Shelf:
    folder: Path
    is_public: bool

    def titles(self) -> dict[str, str]:
        """By key, oldest first. Asking counts as use."""
        try:
            os.utime(self.folder)
            labels = sorted(self.folder.glob(f"{PREFIX}*/title"), key=_added)
            return {label.parent.name: label.read_text(encoding="utf-8") for label in labels}
        except OSError:  # nothing has been uploaded, or it has just been deleted
            return {}

    def bundle(self, key: str) -> Path:
        return self.folder / key / "model.loom"

    def require_room(self, models: int) -> None:
        if self.is_public and len(self.titles()) + models > MOST_MODELS:
            raise TopicloomError(
                f"You can have {MOST_MODELS} models here. Remove some on the Upload page."
            )

    def add(self, title: str, content: bytes) -> str:
        self.require_room(1)
        if self.is_public and _size(self.folder.parent) + len(content) > MOST_BYTES:
            raise TopicloomError("The server's room for uploads is full. Try again later.")
        key = PREFIX + secrets.token_hex(4)
        try:
            for folder in (self.folder.parent, self.folder, self.folder / key):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise TopicloomError(f"{_CANNOT_KEEP}: {error.strerror}.") from error
        # The title comes last, since it is what lists a model.
        try:
            for name, data in [("model.loom", content), ("title", title.encode(errors="replace"))]:
                with replacing(self.folder / key / name) as file:
                    file.write(data)
        except TopicloomError as error:  # its message has a path of the server's
            shutil.rmtree(self.folder / key, ignore_errors=True)
            raise TopicloomError(f"{_CANNOT_KEEP}:{str(error).rpartition(':')[2]}") from error
        return key

    def rename(self, key: str, title: str) -> None:
        if key in self.titles() and title.strip():
            with replacing(self.folder / key / "title") as file:
                file.write(title.strip().encode(errors="replace"))

    def remove(self, key: str) -> None:
        if key in self.titles():
            shutil.rmtree(self.folder / key, ignore_errors=True)


def _added(title: Path) -> float:
    return title.with_name("model.loom").stat().st_mtime


def own_shelf() -> Shelf:
    """That of this computer's user, who keeps models until they remove them."""
    return Shelf(local_store.upload_folder(), is_public=False)


def visitors_shelf(token: str) -> Shelf:
    # Hashed, so that a token is never a path and a list of the folders gives none away.
    name = hashlib.sha256(token.encode(errors="replace")).hexdigest()
    return Shelf(local_store.visitor_folder() / name, is_public=True)


def _size(folder: Path) -> int:
    total = 0
    for file in folder.glob("*/*/*"):
        with contextlib.suppress(OSError):
            total += file.stat().st_size
    return total


def sweep() -> None:
    for folder in local_store.visitor_folder().glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > IDLE_HOURS * 3600:
                shutil.rmtree(folder)


@functools.cache
def keep_sweeping() -> None:
    """Once for the process. The first sweep is done before any visitor's shelf is touched."""

    def forever() -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            sweep()

    sweep()
    threading.Thread(target=forever, daemon=True).start()
