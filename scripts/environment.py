"""Sets up ``.venv`` with nothing but Python, and only when the requirements have changed."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(*extras: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Topicloom needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [FOLDER / f"installed-{name}" for name in ("app", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing into {FOLDER}. This is needed once, and takes a few minutes.", flush=True)
    venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    if run("pip", "install", "--quiet", "--editable", project):
        sys.exit("The installation failed; pip's message is above.")
    for stamp in stamps:
        stamp.write_text(wanted)


def run(module: str, *arguments: str, folder: Path | None = None) -> int:
    """Run a module in the environment until it ends, also if Ctrl+C is what ends it."""
    process = subprocess.Popen([str(PYTHON), "-m", module, *arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def system_chromium() -> str | None:
    names = (os.environ.get("TOPICLOOM_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)
