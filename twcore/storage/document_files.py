"""A corpus in which each file is one document."""

from __future__ import annotations

import io
import logging
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.storage.file_sets import FileSet, open_zip
from twcore.storage.table_files import READERS as TABLES
from twcore.storage.table_files import decode

# Texts that would be lost if they were passed over as pictures and the like are.
_UNSUPPORTED = (".rtf", ".odt", ".pages", ".epub", ".htm", ".html", ".xml", ".pptx")
_OLD_WORD = (bytes.fromhex("d0cf11e0a1b11ae1"), rb"{\rtf")
_MAC_OFFICE = "/Applications/LibreOffice.app/Contents/MacOS/soffice"
_CONVERTED, _FILES_PER_RUN = "/converted", 200


def _plain(files: FileSet, name: str) -> str:
    return io.StringIO(decode(files[name], name), newline=None).read()


def _word(files: FileSet, name: str) -> str:
    import docx

    def blocks(container: Any) -> Iterator[str]:
        for block in container.iter_inner_content():
            if hasattr(block, "rows"):  # a merged cell is listed once for each place it covers
                cells = {cell._tc: cell for row in block.rows for cell in row.cells}
                yield from (text for cell in cells.values() for text in blocks(cell))
            else:
                yield block.text

    content = files[name]
    open_zip(name, content, files.limit)  # which refuses what would unpack past the limit
    return "\n".join(blocks(docx.Document(io.BytesIO(content))))


def _old_word(files: FileSet, name: str) -> str:
    if not files[name].startswith(_OLD_WORD):  # LibreOffice would take any bytes for plain text
        raise UnreadableFileError(f"{name} is not a Word file, or is damaged.")
    if (text := _converted(files).get(name)) is None:
        raise UnreadableFileError(f"LibreOffice cannot read {name}; save it as .docx.")
    return text


def _converted(files: FileSet) -> dict[str, str]:
    """All .doc files at once, since LibreOffice takes seconds to start.

    It follows the links in a document, so a visitor's files are never given to it.
    """
    names = [name for name in files.chosen if suffix(name) == ".doc"]
    program = shutil.which("soffice") or shutil.which(_MAC_OFFICE)
    if program is None or not files.is_own:
        remedy = ", or install LibreOffice" * files.is_own
        raise UnreadableFileError(
            f"Save {len(names)} .doc files, such as {names[0]}, as .docx{remedy}."
        )
    if _CONVERTED not in files.results:
        with tempfile.TemporaryDirectory(prefix="topicloom-") as folder:
            paths = {name: Path(folder, f"{number}.doc") for number, name in enumerate(names)}
            for name, path in paths.items():
                path.write_bytes(files[name])
            profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
            command = [program, profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
            for first in range(0, len(names), _FILES_PER_RUN):
                batch = [path.name for path in paths.values()][first : first + _FILES_PER_RUN]
                subprocess.run([*command, *batch], cwd=folder, capture_output=True, timeout=600)
            texts = {name: path.with_suffix(".txt") for name, path in paths.items()}
            read = {name: t.read_text("utf-8-sig") for name, t in texts.items() if t.exists()}
        files.results[_CONVERTED] = read
    return dict(files.results[_CONVERTED])


def _pdf(files: FileSet, name: str) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    text = "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(files[name])).pages)
    if not text.strip():
        raise UnreadableFileError(f"{name} has no text layer. If it is a scan, run OCR on it.")
    return text


READERS: dict[str, Callable[[FileSet, str], str]] = {
    ".txt": _plain,
    ".md": _plain,
    ".docx": _word,
    ".doc": _old_word,
    ".pdf": _pdf,
}


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def read_documents(files: FileSet) -> pd.DataFrame:
    """``id`` (the file's name without its ending), ``text`` and, if they differ, ``folder``."""
    texts, problems = {}, []
    for name in files.chosen:
        try:
            if suffix(name) in _UNSUPPORTED:
                raise UnreadableFileError(f"{name} must first be saved as .docx, .pdf or .txt.")
            if suffix(name) in READERS:
                text = READERS[suffix(name)](files, name).strip()
                texts[PurePosixPath(name)] = text.encode(errors="replace").decode()
        except TopicloomError as error:
            problems.append(str(error))
        except MemoryError:
            raise
        except Exception as error:  # each format's library has errors of its own
            problems.append(f"{name} is damaged or protected ({str(error)[:80]}).")
    if problems := list(dict.fromkeys(problems)):
        more = f" And {len(problems) - 10} more." * (len(problems) > 10)
        raise UnreadableFileError(f"Repair or remove these files. {' '.join(problems[:10])}{more}")
    if not texts:
        raise UnreadableFileError(
            f"{files.main or files.title} is no table ({', '.join(TABLES)}), and holds no "
            f"documents ({', '.join(READERS)})."
        )
    ids = [str(path.with_suffix("")) for path in texts]
    table = {"id": ids if len(set(ids)) == len(ids) else list(map(str, texts))}
    table["text"] = list(texts.values())
    if len(set(folders := [str(path.parent) for path in texts])) > 1:
        table["folder"] = ["" if folder == "." else folder for folder in folders]
    return pd.DataFrame(table, dtype="str")
