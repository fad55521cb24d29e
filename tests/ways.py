"""The three ways in which a user opens files: in Python, by the command and on the Upload page.

Each takes the paths of a model and a corpus, and gives an ``Opened`` or raises the message that
the user is shown.
"""

import contextlib
import io
import secrets
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from unittest import mock

import pandas as pd

import twcore
from tests.odd_models import toy
from tests.pages import said, visiting
from twcore import TopicloomError, cli
from twcore.ui.uploads import child, shelf, worker


@dataclass
class Opened:
    data: twcore.TopicData
    said: str  # the warnings that the user saw
    table: Callable[..., pd.DataFrame]


def _tables_of(data):
    return lambda name, **options: twcore.tables.TABLES[name](data, **options)


def in_python(model, corpus=None):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        data = twcore.prepare(model, corpus)
    own = [str(w.message) for w in caught if w.category is twcore.TopicloomWarning]
    return Opened(data, " ".join(own), _tables_of(data))


def _command(*arguments):
    with contextlib.redirect_stderr(io.StringIO()) as messages:
        if cli.main(list(map(str, arguments))):
            raise TopicloomError(messages.getvalue().splitlines()[-1])
    return messages.getvalue()


def by_command(model, corpus=None):
    path = model.with_name(f"{secrets.token_hex(4)}.loom")
    heard = _command(
        "prepare", model, *["--corpus", corpus] * bool(corpus), "-o", path, "--no-maps"
    )

    def table(name, **options):
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
        _command("table", path, name, *flags, "-o", path.with_suffix(".parquet"))
        return pd.read_parquet(path.with_suffix(".parquet"))

    own = [line for line in heard.splitlines() if line.startswith("Warning")]
    return Opened(twcore.load(path), " ".join(own), table)


def _run(app):
    app.run()
    assert not app.exception
    if app.error:
        raise TopicloomError(said(app.error))


@contextlib.contextmanager
def uploading(is_local=False):
    """The worker runs in this process, which saves a second for each step."""
    with (
        mock.patch.object(child, "_supervise", lambda f, *_: worker.perform(worker.Task(f))),
        visiting(None if is_local else {"first": toy()}, is_local) as app,
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        yield app.run()


def drop(app, *paths):
    _run(app.switch_page("pages/upload.py"))
    for zone, path in enumerate(filter(None, paths)):
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        app.main.file_uploader[zone].set_value(
            [(file.name, file.read_bytes(), "application/octet-stream") for file in files]
        )
    _run(app)


def press(app, label):
    [button] = [button for button in app.button if button.label == label]
    button.click()
    _run(app)


def on_the_page(model, corpus=None, pages=("words", "documents", "groups", "timeline")):
    with uploading() as app:
        drop(app, model, corpus)
        press(app, "Open the model")
        own = shelf.visitors_shelf(app.session_state["token"])
        data, heard = twcore.load(own.bundle(app.session_state["place"].model)), said(app.warning)
        shown, topics = app.dataframe[0].value, twcore.tables.topics(data)
        assert shown["topic"].tolist() == topics["topic"].tolist()
        for page in pages:
            _run(app.switch_page(f"pages/{page}.py"))
    return Opened(data, heard, _tables_of(data))


WAYS = {"python": in_python, "command": by_command, "page": on_the_page}
