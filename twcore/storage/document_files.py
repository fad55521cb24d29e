"""A corpus in which each file is one document."""

from __future__ import annotations

import io
import logging
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from twcore.errors import TopicloomError, UnreadableFileError
from twcore.storage.file_sets import FileSet, open_zip
from twcore.storage.table_files import READERS as TABLES
from twcore.storage.table_files import decode

# Texts that would be lost if they were passed over as pictures and the like are.
_UNSUPPORTED = (".doc", ".rtf", ".odt", ".pages", ".epub", ".htm", ".html", ".xml", ".pptx")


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
    if problems:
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
