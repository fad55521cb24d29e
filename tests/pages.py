"""Runs the app's pages on a model, without a browser."""

from unittest import mock

from streamlit.testing.v1 import AppTest

from twcore.ui import map_jobs, models
from twcore.ui.server import app_script

CHARTS = {"topics": 3, "words": 2, "documents": 2, "groups": 4}


def open_page(data, page, **link):
    served = {"m": models.OpenModel(data, is_warm=True)}
    # No UMAP process is started: the pages stay on their linear layouts.
    with (
        mock.patch.object(models, "_served", served),
        mock.patch.object(map_jobs.MAKER, "_enqueue"),
    ):
        app = AppTest.from_file(app_script(), default_timeout=60)
        app.query_params.update(link)
        app.run()
        if page != "topics":
            app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    assert not app.error
    return app


def assert_every_page_draws(data):
    for page, charts in CHARTS.items():
        assert len(open_page(data, page).get("vega_lite_chart")) >= charts
