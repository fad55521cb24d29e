"""A fit in a child process, watched by a thread so that the visitor can go on with other pages."""

from __future__ import annotations

import io
import threading
import time
import zipfile
from dataclasses import dataclass, field, replace
from typing import Any

from twcore.errors import TopicloomError
from twcore.ui.uploads import child
from twcore.ui.uploads.limits import FitLimits, limits
from twcore.ui.uploads.shelf import Shelf

MOST_WAITING = 4  # each holds its corpus in the server's memory
_LOCAL_SECONDS = 7 * 24 * 3600
_places = threading.BoundedSemaphore(MOST_WAITING)


@dataclass(eq=False)
class Job:
    stage: str = "Starting"
    began: float = field(default_factory=time.monotonic)
    keys: list[str] = field(default_factory=list)  # of the finished models, on the visitor's shelf
    error: str | None = None
    is_cancelled: bool = False
    is_done: bool = False

    def report(self, stage: str) -> None:
        if self.is_cancelled:
            raise TopicloomError("The fit was cancelled.")
        self.stage = stage or self.stage


def start(corpus: bytes, request: dict[str, Any], shelf: Shelf) -> Job:
    """The models reach the shelf even if the visitor's browser has closed by then."""
    job, is_local = Job(), not shelf.is_public
    bounds = replace(limits(is_local), seconds=_LOCAL_SECONDS if is_local else FitLimits.seconds)
    shelf.require_room(len(request["topics"]) * len(request["seeds"]))
    if not _places.acquire(blocking=False):
        raise TopicloomError("The server is busy with other fits. Try again in a few minutes.")

    def work() -> None:
        try:
            result = child.run(
                "fit", {"corpus": {"corpus.parquet": corpus}}, bounds, job.report, request
            )
            with zipfile.ZipFile(io.BytesIO(result.output)) as bundles:
                for number, title in enumerate(result.facts["titles"]):
                    job.keys.append(shelf.add(title, bundles.read(str(number))))
        except TopicloomError as error:
            job.error = str(error)
        finally:
            job.is_done = True
            _places.release()

    threading.Thread(target=work, daemon=True).start()
    return job
