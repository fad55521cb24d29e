"""Runs ``worker`` on uploaded files, and ends it if it takes too long or too much memory."""

from __future__ import annotations

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from twcore.errors import TopicloomError
from twcore.ui.uploads.limits import MB, Limits

Files = Mapping[str, Mapping[str, bytes | memoryview]]  # role, then the visitor's file name
AT_ONCE = 2
_POLL_SECONDS, _REPORT_SECONDS = 0.02, 0.3
_slots = threading.BoundedSemaphore(AT_ONCE)
_fitting_slots = threading.BoundedSemaphore(1)  # of their own, or a long fit would hold up uploads


@dataclass(frozen=True)
class Result:
    facts: dict[str, Any]
    output: bytes


def run(
    step: str,
    files: Files,
    limits: Limits,
    progress: Callable[[str], object] = lambda _stage: None,
    columns: Mapping[str, Any] | None = None,
) -> Result:
    """``progress`` is called a few times a second. If it raises, the work is cancelled."""
    slots, others = (_fitting_slots, "fits") if step == "fit" else (_slots, "uploads")
    while not slots.acquire(timeout=_REPORT_SECONDS):
        progress(f"Waiting for other {others} to finish")
    try:
        with tempfile.TemporaryDirectory(prefix="topicloom-") as name:
            folder = Path(name)
            request = {"step": step, "limits": asdict(limits), "columns": columns}
            request["files"] = _write_files(folder, files)
            (folder / "request.json").write_text(json.dumps(request), encoding="utf-8")
            _supervise(folder, limits, progress)
            return _result(folder, limits)
    except OSError as error:
        raise TopicloomError(f"The server cannot hold these files: {error.strerror}.") from error
    finally:
        slots.release()


def _write_files(folder: Path, files: Files) -> dict[str, dict[str, int]]:
    """Under running numbers, since a visitor's names must never become paths."""
    numbers: dict[str, dict[str, int]] = {role: {} for role in files}
    entries = ((role, *entry) for role, contents in files.items() for entry in contents.items())
    for number, (role, name, content) in enumerate(entries):
        (folder / str(number)).write_bytes(content)
        numbers[role][name] = number
    return numbers


def _supervise(folder: Path, limits: Limits, progress: Callable[[str], object]) -> None:
    command = [sys.executable, "-P", "-m", "twcore.ui.uploads.worker", str(folder)]
    began = reported = time.monotonic()
    with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as worker:
        try:
            while worker.poll() is None:
                with contextlib.suppress(psutil.NoSuchProcess):
                    if worker.memory_info().rss > limits.memory:
                        raise TopicloomError(_past(f"{limits.memory // MB:,} MB of memory"))
                if (now := time.monotonic()) - began > limits.seconds:
                    raise TopicloomError(_past(f"{limits.seconds:g} seconds"))
                if now - reported > _REPORT_SECONDS:
                    reported, stage = now, folder / "progress"
                    progress(stage.read_text(encoding="utf-8") if stage.exists() else "Starting")
                time.sleep(_POLL_SECONDS)
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                worker.kill()


def _past(limit: str) -> str:
    return (
        f"This took more than the limit of {limit}. Run `topicloom prepare` or `topicloom fit` "
        "on your own computer, and upload the bundle that it writes."
    )


def _result(folder: Path, limits: Limits) -> Result:
    report, output = folder / "result.json", folder / "output"
    if not report.exists():
        raise TopicloomError("The process that does this work stopped before it had finished.")
    facts = json.loads(report.read_bytes())
    if "error" in facts:
        raise TopicloomError(facts["error"])
    if output.exists() and output.stat().st_size > limits.unpacked:
        raise TopicloomError(
            f"The result is larger than the limit of {limits.unpacked // MB:,} MB."
        )
    return Result(facts, output.read_bytes() if output.exists() else b"")
