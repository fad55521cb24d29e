"""Starts the app for the user of this computer, on loopback only."""

from __future__ import annotations

import gc
import importlib
import socket
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from twcore.errors import TopicloomError
from twcore.layout import app_script
from twcore.ui import map_worker

if TYPE_CHECKING:
    from twcore.schema import TopicData

ADDRESS = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)


def choose_port(wanted: int | None) -> int:
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((ADDRESS, port)).close()
        except (OSError, OverflowError):
            continue
        return port
    raise TopicloomError(
        f"Port {wanted or _USUAL_PORTS[0]} is not free; choose another with --port."
    )


def _get_ready() -> None:
    """What can be done while the browser is still fetching Streamlit's scripts."""
    importlib.import_module("twcore.ui.shell")
    gc.freeze()
    gc.enable()
    if map_worker.is_early():
        from twcore.ui import map_jobs, models

        map_jobs.MAKER.make_all(models.served()[0])


def serve(opened: Sequence[tuple[str, TopicData]], port: int, open_browser: bool) -> None:
    """Run until interrupted. Streamlit runs in this process, so the models are not read twice."""
    from streamlit.web import cli

    from twcore.ui import models

    models.serve_locally(opened)
    threading.Thread(target=_get_ready, daemon=True).start()
    flags = [
        f"--server.address={ADDRESS}",
        f"--server.port={port}",
        f"--server.headless={not open_browser}",
        # Another site could otherwise reach the server by pointing its own name at loopback.
        f"--server.allowedHosts={ADDRESS}",
        "--server.allowedHosts=localhost",
    ]
    cli.main(["run", str(app_script()), *flags], standalone_mode=False)
