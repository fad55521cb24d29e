"""Runs the app's pages on a model, without a browser."""

import contextlib
import re
from unittest import mock

from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from twcore.layout import app_script
from twcore.ui import map_jobs, models

CHARTS = {
    "topics": 3,
    "words": 2,
    "documents": 2,
    "groups": 4,
    "timeline": 3,
    "matrix": 1,
    "pair": 2,
    "hierarchy": 2,
    "diagnostics": 2,
    "fit": 0,
    "export": 1,
    "quiz": 0,
    "annotations": 0,
}
DOES_NOT_APPLY = "never occur together|no second topic|two topics or more"


@contextlib.contextmanager
def visiting(served=None, is_local=False):
    """A visitor to a server with these models. No UMAP process is started."""
    opened = {key: models.OpenModel(data, is_warm=True) for key, data in (served or {}).items()}
    with (
        mock.patch.multiple(models, _served=opened, _is_local=is_local),
        mock.patch.object(map_jobs.MAKER, "_enqueue"),
        # AppTest makes each run a server's first, which starts over and so loses any click.
        mock.patch.object(PagesManager, "is_pages_directory_enabled", False),
    ):
        yield AppTest.from_file(app_script(), default_timeout=60)


def tour(data, pages, **link):
    """One visitor goes from page to page."""
    with visiting({"m": data}) as app:
        app.query_params.update({"topic": str(data.topic_ids[-1])} | link)
        app.run()
        for page in pages:
            if page != "topics":
                app.switch_page(f"pages/{page}.py").run()
            assert not app.exception, page
            assert not app.error, page
            yield page, app


def open_page(data, page, **link):
    [(_, app)] = tour(data, [page], **link)
    return app


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def assert_every_page_draws(data):
    for page, app in tour(data, CHARTS):
        charts, reasons = len(app.get("vega_lite_chart")), said(app.info)
        assert charts >= CHARTS[page] or re.search(DOES_NOT_APPLY, reasons), (page, reasons)
