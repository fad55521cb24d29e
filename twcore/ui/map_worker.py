"""The process that runs UMAP: pickled inputs in, pickled layouts out, from its own parent only."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

_spare: list[subprocess.Popen[bytes]] = []


def start_early() -> None:
    """UMAP takes seconds to import, which a second core can spend while the model is read."""
    _spare.append(worker := take())
    atexit.register(worker.kill)


def is_early() -> bool:
    return bool(_spare)


def spare() -> subprocess.Popen[bytes] | None:
    return _spare.pop() if _spare else None


def take() -> subprocess.Popen[bytes]:
    return spare() or subprocess.Popen(
        [sys.executable, "-P", "-m", "twcore.ui.map_worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # so that Ctrl+C reaches only the server, which ends it
    )


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    if hasattr(os, "nice"):
        os.nice(19)  # clicks come first
    with contextlib.suppress(OSError):  # Linux weighs sessions against each other before processes
        Path("/proc/self/autogroup").write_text("19", encoding="ascii")
    from twcore.analysis.umap_layout import umap_layout

    importlib.import_module("umap")
    with contextlib.suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            pickle.dump(umap_layout(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    main()
