"""Where the app's own files are, and which pages it has."""

from pathlib import Path

SECTIONS = {
    "": {
        n: n.capitalize() for n in ("topics", "words", "documents", "groups", "timeline", "export")
    },
    "Structure": {"matrix": "Term matrix", "pair": "Two topics", "hierarchy": "Hierarchy"},
    "Judge": {name: name.capitalize() for name in ("diagnostics", "quiz", "annotations")},
    "Models": {name: name.capitalize() for name in ("upload", "fit", "compare")},
}
PAGES = {name: title for titles in SECTIONS.values() for name, title in titles.items()}
SITE_BUNDLE = "site.loom"  # beside app.py, it is the one model that the server offers


def app_script() -> Path:
    """A wheel carries the app inside the package; a checkout has it at the top."""
    package = Path(__file__).resolve().parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
