"""The app in a notebook's cell, or in the browser from a script, without blocking either."""

from __future__ import annotations

import atexit
import contextlib
import html
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import webbrowser
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twcore import api
from twcore.api.saving import with_stored_annotations
from twcore.errors import TopicloomError
from twcore.schema import TopicData
from twcore.ui import server

_START_SECONDS = 120


@dataclass(frozen=True, eq=False, repr=False)
class Viewer:
    url: str
    height: int
    _data: TopicData
    _process: subprocess.Popen[bytes]

    @property
    def data(self) -> TopicData:
        """The model with the names and other annotations that were made in the app so far."""
        return with_stored_annotations(self._data)

    def stop(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait()

    def wait(self) -> None:
        """Keep a script, and so the app, running until Ctrl+C."""
        with contextlib.suppress(KeyboardInterrupt):
            self._process.wait()
        self.stop()

    def __repr__(self) -> str:
        return f"<Topicloom at {self.url}{', stopped' * (self._process.poll() is not None)}>"

    def _repr_html_(self) -> str:
        url, style = html.escape(self.url), f"border:0;width:100%;height:{self.height:d}px"
        link = f'<a href="{url}" target="_blank">Open in a tab of its own</a>'
        return f'<iframe src="{url}" style="{style}" title="Topicloom"></iframe>{link}'


def show(
    model: Any,
    corpus: Any = None,
    *,
    port: int | None = None,
    browser: bool | None = None,
    height: int = 850,
    **options: Any,
) -> Viewer:
    """Open the app on a model, which may be anything that ``prepare`` takes, with its options.

    browser: open a tab. By default one opens, unless this is a notebook, whose cell shows the app.
    """
    data, port = api.prepare(model, corpus, **options), server.choose_port(port)
    path = Path(tempfile.mkdtemp(prefix="topicloom-"), "model.loom")
    try:
        api.save(data, path)
        command = [sys.executable, "-P", "-m", __name__, str(path), str(port)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        _await(process, port)
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)  # the server has read it by now
    viewer = Viewer(f"http://{server.ADDRESS}:{port}", height, data, process)
    atexit.register(viewer.stop)
    if "ipykernel" not in sys.modules if browser is None else browser:
        webbrowser.open(viewer.url)
    return viewer


def _await(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((server.ADDRESS, port)) == 0:
                return
        time.sleep(0.05)
    process.kill()
    raise TopicloomError("The app did not start; its messages are on standard error.")


def _serve() -> None:
    def end_with_the_parent() -> None:
        os.read(0, 1)  # the pipe closes however the parent ends
        os._exit(0)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    server.serve([("model", api.load(sys.argv[1]))], int(sys.argv[2]), open_browser=False)


if __name__ == "__main__":
    _serve()
