"""Starts the app for the user of this computer, on loopback only."""

from __future__ import annotations

import importlib
import socket
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from twcore.errors import TopicloomError
from twcore.layout import app_script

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


def serve(opened: Sequence[tuple[str, TopicData]], port: int, open_browser: bool) -> None:
    """Run until interrupted. Streamlit runs in this process, so the models are not read twice."""
    from streamlit.web import cli

    from twcore.ui import models

    models.serve_locally(opened)
    # The charts' libraries load while the browser is still fetching Streamlit's scripts.
    threading.Thread(target=importlib.import_module, args=["twcore.ui.shell"], daemon=True).start()
    flags = [
        f"--server.address={ADDRESS}",
        f"--server.port={port}",
        f"--server.headless={not open_browser}",
        # Another site could otherwise reach the server by pointing its own name at loopback.
        f"--server.allowedHosts={ADDRESS}",
        "--server.allowedHosts=localhost",
    ]
    cli.main(["run", str(app_script()), *flags], standalone_mode=False)
