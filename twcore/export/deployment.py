"""A folder that Streamlit Community Cloud, Docker and Hugging Face Spaces can serve."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import jinja2

from twcore.analysis.ahead import ready
from twcore.api.preparing import with_maps
from twcore.errors import TopicloomError
from twcore.export import publishing, wheels
from twcore.layout import PAGES, SITE_BUNDLE, app_script
from twcore.schema import TopicData
from twcore.storage import bundle

_TEMPLATES = ("Dockerfile", "README.md", "packages.txt")


def write_site(
    data: TopicData,
    folder: Path,
    texts: str,
    columns: Sequence[str],
    *,
    notes: bool = False,
    uploads: bool = False,
    fitting: bool = False,
    without: Sequence[str] = (),
    progress: Callable[[str], None] | None = None,
) -> None:
    """The folder appears whole or not at all, and never over files that are already there."""
    pages = _pages(uploads, fitting, without)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TopicloomError(f"{folder} is not an empty folder. Name a new one, or empty it.")
    publishing.public(
        data, texts, columns, notes
    )  # which finds a mistake before the maps take time
    site = publishing.public(with_maps(data.original, progress), texts, columns, notes)
    try:
        with tempfile.TemporaryDirectory(
            prefix=".topicloom-", dir=folder.resolve().parent
        ) as scratch:
            draft = Path(scratch, "site")
            _copy_app(draft, pages)
            with (draft / SITE_BUNDLE).open("wb") as file:
                bundle.write(site, file, ready(site))
            needs = wheels.requirements(uploads or fitting)
            lines = [*needs, f"./{wheels.write_wheel(draft).name}", ""]
            (draft / "requirements.txt").write_text("\n".join(lines), encoding="utf-8")
            _write_templates(draft, texts=texts, columns=columns, notes=notes, pages=pages)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise TopicloomError(f"Cannot write {folder}: {error.strerror or error}.") from error


def _pages(uploads: bool, fitting: bool, without: Sequence[str]) -> list[str]:
    optional = [name for name in PAGES if name != "topics"]
    if unknown := [name for name in without if name not in optional]:
        raise TopicloomError(f"{unknown[0]!r} is not one of the pages {', '.join(optional)}.")
    wanted = {"upload": uploads, "fit": fitting, "compare": uploads or fitting}
    return [name for name in PAGES if wanted.get(name, True) and name not in without]


def _copy_app(draft: Path, pages: list[str]) -> None:
    for name in ["app.py", ".streamlit/config.toml", *(f"pages/{page}.py" for page in pages)]:
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(app_script().parent / name, draft / name)


def _write_templates(draft: Path, **facts: object) -> None:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("assets") / "site")
    environment = jinja2.Environment(loader=loader, keep_trailing_newline=True)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    for name in _TEMPLATES:
        text = environment.get_template(name).render(python=python, **facts)
        (draft / name).write_text(text, encoding="utf-8")
