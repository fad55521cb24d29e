"""Figures as SVG, PNG or PDF. They are drawn in a child process, since a fault there is fatal."""

from __future__ import annotations

import base64
import json
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from twcore.errors import TopicloomError
from twcore.figures.figure import drawable

SUFFIXES = (".svg", ".png", ".pdf")
_SECONDS = 120
_one_at_a_time = threading.Lock()  # each takes some hundred megabytes


def rendered(specs: Sequence[Mapping[str, Any]], suffix: str) -> list[bytes]:
    if suffix not in SUFFIXES:
        raise TopicloomError(f"A figure's file ends in {', '.join(SUFFIXES)}; not {suffix!r}.")
    request = json.dumps([(suffix, drawable(spec)) for spec in specs]).encode()
    command = [sys.executable, "-P", str(Path(__file__).with_name("renderer.py"))]
    try:
        with _one_at_a_time:
            done = subprocess.run(command, input=request, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TopicloomError(f"Drawing the figure took over {_SECONDS} seconds.") from error
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()[-300:]
        raise TopicloomError(f"The figure could not be drawn: {reason}")
    return [base64.b64decode(content) for content in json.loads(done.stdout)]
