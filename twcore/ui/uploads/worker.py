"""The child process that reads uploads. It hands back JSON, Parquet or a bundle, and nothing else.

Its one argument is a folder that holds ``request.json`` and the uploaded files under numbers.
"""

from __future__ import annotations

import faulthandler
import io
import json
import sys
import traceback
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from twcore.analysis import inference
from twcore.analysis.ahead import ready
from twcore.analysis.names import topic_labels
from twcore.analysis.topics import distances
from twcore.api.fitting import fit_each
from twcore.api.joining import Documents, join
from twcore.api.opening import open_model
from twcore.errors import TopicloomError
from twcore.fitting.passages import split_corpus
from twcore.schema import Annotations, Tokenizer, TopicData
from twcore.storage import bundle, corpus, corpus_columns, file_sets
from twcore.storage.file_sets import FileSet
from twcore.ui.uploads.limits import FitLimits, Limits

_PREVIEW_ROWS, _PREVIEW_CHARACTERS, _MOST_COLUMNS, _LONGEST_PATTERN = 8, 300, 2000, 500
_FAULTS = {
    "": "These files are not as their library saves them",
    "fit": "The library failed to fit",
}


class Task:
    def __init__(self, folder: Path) -> None:
        self.folder, self.request = folder, json.loads((folder / "request.json").read_bytes())
        self.limits = Limits(**self.request["limits"])

    def say(self, stage: str) -> None:
        (self.folder / "progress").write_text(stage, encoding="utf-8")

    def files(self, role: str) -> FileSet:
        numbers = self.request["files"][role]
        contents = {name: (self.folder / str(n)).read_bytes() for name, n in numbers.items()}
        files = file_sets.from_contents(contents, self.limits.unpacked)
        return replace(files, is_own=self.limits.is_local)

    def model(self) -> TopicData:
        self.say("Reading the model")
        data = open_model(self.files("model"))
        self.limits.check(data)
        return data


def describe_model(task: Task) -> dict[str, Any]:
    data = task.model()
    return {
        "method": data.method[:100],
        "topics": data.n_topics - (data.outlier_id is not None),
        "terms": len(data.vocab),
        "documents": data.n_documents,
        "needs_texts": not data.n_documents,
        "has_texts": data.texts is not None,
        "keeps_texts": data.texts is not None and not data.inferred,
        "examples": [label[:60] for label in topic_labels(data)[:4]],
    }


def describe_corpus(task: Task) -> dict[str, Any]:
    task.say("Reading the corpus")
    table = corpus.storable_table(corpus.read_files(task.files("corpus")))
    filled = table.dropna(how="all")
    if not len(filled):
        raise TopicloomError("The corpus has no documents.")
    if table.shape[1] > _MOST_COLUMNS:
        raise TopicloomError(
            f"The corpus has {table.shape[1]:,} columns; the limit is {_MOST_COLUMNS:,}."
        )
    table.to_parquet(task.folder / "output", index=False)
    head = filled.head(_PREVIEW_ROWS).astype("str").fillna("")
    preview = {name: cells.str[:_PREVIEW_CHARACTERS].tolist() for name, cells in head.items()}
    return {"rows": len(filled), "preview": preview, "proposal": corpus_columns.propose(filled)}


def convert(task: Task) -> dict[str, Any]:
    data, columns = task.model(), task.request["columns"]
    documents = Documents()
    if columns is not None:
        task.say("Counting words and finding each document's topics")
        task.limits.check_cells(data.n_topics, columns["rows"], "documents")
        roles = {role: columns[role] for role in ("text", "id", "time")}
        documents = Documents(
            task.files("corpus"), **roles, keep=columns["groups"], progress=task.say
        )
    data = join(data, documents)
    task.say("Measuring the distances between topics")
    data = replace(data, topic_distances=distances(data), tokenizer=_guarded(data.tokenizer))
    inference.warm_up(data)  # stored settings that cannot run must fail here, not in the server
    task.say("Writing the bundle")
    with (task.folder / "output").open("wb") as file:
        bundle.write(data, file, ready(data))
    return {"title": f"{data.title[:60]} ({data.method[:40]}, {data.n_documents:,} documents)"}


def fit(task: Task) -> dict[str, Any]:
    """Writes a zip of bundles. The server has already checked the request against its limits."""
    request, titles = task.request["columns"], []
    documents = corpus.read_corpus(task.files("corpus"), **request["columns"])
    if not task.limits.is_local and (words := request["options"]["passage_words"]):
        FitLimits().check(split_corpus(documents, words).texts, [], 0)
    models = fit_each(
        documents, request["topics"], request["seeds"], progress=task.say, **request["options"]
    )
    with zipfile.ZipFile(task.folder / "output", "w") as archive:
        for number, data in enumerate(models):
            task.limits.check(data)
            recipe = {**(data.recipe or {}), **request["source"]}
            # Annotations in this computer's store are not the visitor's.
            data = replace(data, recipe=recipe, annotations=Annotations(), credit=request["credit"])
            content = io.BytesIO()
            bundle.write(replace(data, topic_distances=distances(data)), content, ready(data))
            archive.writestr(str(number), content.getbuffer())
            titles.append(data.title)
    return {"titles": titles}


def _guarded(tokenizer: Tokenizer | None) -> Tokenizer | None:
    """The server will run this pattern on pasted texts."""
    if tokenizer is None or tokenizer.pattern == Tokenizer.pattern:
        return tokenizer
    if len(tokenizer.pattern) > _LONGEST_PATTERN:
        raise TopicloomError(f"The token pattern is longer than {_LONGEST_PATTERN} characters.")
    return replace(tokenizer, is_untrusted=True)


def perform(task: Task) -> None:
    steps = {step.__name__: step for step in (describe_model, describe_corpus, convert, fit)}
    try:
        result = steps[task.request["step"]](task)
    except TopicloomError as error:
        result = {"error": str(error)[:2000]}
    except MemoryError:
        result = {"error": "Reading these files needs more memory than the server has."}
    except OSError as error:
        (task.folder / "output").unlink(missing_ok=True)  # which may make room for the message
        result = {"error": f"The server cannot hold these files: {error.strerror or error}."}
    except Exception as error:  # files that no library would have written
        traceback.print_exc()
        result = {
            "error": f"{_FAULTS.get(task.request['step'], _FAULTS[''])} ({type(error).__name__})."
        }
    (task.folder / "result.json").write_text(json.dumps(result), encoding="utf-8")


def main() -> None:
    task = Task(Path(sys.argv[1]))
    # The parent enforces the limits; this ends the work if the parent itself has gone.
    faulthandler.dump_traceback_later(task.limits.seconds + 10, exit=True)
    perform(task)


if __name__ == "__main__":
    main()
