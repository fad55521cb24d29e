"""This installation as a wheel, so that a deployed site runs exactly the code that made it."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import re
from pathlib import Path

from wheel.wheelfile import WheelFile

_NAME, _PACKAGES = "topicloom", ("twcore", "twcore_adapters")
_FOR_VIEWING = """
    altair jinja2 joblib numpy pandas pillow platformdirs psutil pyarrow regex scikit-learn scipy
    streamlit vl-convert-python xlsxwriter
"""


def requirements(is_whole: bool) -> list[str]:
    """Pinned to what is installed here: all that the package needs, or only what viewing does."""
    pinned = []
    for line in importlib.metadata.requires(_NAME) or []:
        name, marker = re.split(r"[^\w.-]", line)[0], line.partition(";")[2]
        if "extra" not in marker and (is_whole or name in _FOR_VIEWING.split()):
            installed = next(iter(importlib.metadata.distributions(name=name)), None)
            # Without a local suffix such as "+cpu", which an index would not have.
            version = installed and installed.version.partition("+")[0]
            pinned += [f"{name}=={version};{marker}".rstrip(";")] if version else []
    return pinned


def write_wheel(folder: Path) -> Path:
    """It declares no dependency, since the site's requirements choose among those."""
    installed = importlib.metadata.distribution(_NAME)
    stem = f"{_NAME}-{installed.version}"
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {_NAME}\nVersion: {installed.version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "LICENSE": installed.read_text("licenses/LICENSE") or "",
    }
    path = folder / f"{stem}-py3-none-any.whl"
    with WheelFile(path, "w") as wheel:
        for package in _PACKAGES:
            spec = importlib.util.find_spec(package)
            assert spec is not None and spec.origin is not None
            root = Path(spec.origin).parent
            for file in sorted(root.rglob("*")):
                if (
                    file.is_file()
                    and file.suffix not in (".pyc", ".loom")
                    and "_app" not in file.relative_to(root).parts
                ):
                    wheel.writestr(
                        f"{package}/{file.relative_to(root).as_posix()}", file.read_bytes()
                    )
        for name, text in about.items():
            wheel.writestr(f"{stem}.dist-info/{name}", text)
    return path
