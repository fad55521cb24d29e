"""topicwizard and pyLDAvis, which need older libraries and so an environment of their own."""

from __future__ import annotations

import subprocess
import venv
from pathlib import Path

_PACKAGES = ("topic-wizard", "pyLDAvis", "plotly==5.24.1", "pandas==2.3.3", "pyarrow")


def command(folder: Path, *arguments: object) -> list[str]:
    """Runs ``peer_runs.py`` with these arguments."""
    python = folder / "peers" / "bin" / "python"
    if not python.exists():
        venv.create(folder / "peers", with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *_PACKAGES], check=True)
    return list(
        map(str, [python, "-W", "ignore", Path(__file__).with_name("peer_runs.py"), *arguments])
    )
