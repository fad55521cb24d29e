import pytest
from playwright.sync_api import expect

from scripts import browser as driver

expect.set_options(timeout=30_000)
OWN = ("http://127.0.0.1:", "blob:", "data:")


@pytest.fixture(scope="module")
def chromium():
    with driver.chromium() as browser:
        yield browser


@pytest.fixture
def visitor(chromium):
    """Makes a visitor with a browser of their own. Script errors and outside requests fail."""
    contexts, faults = [], []

    def guard(request):
        if not request.url.startswith(OWN) or ":9/" in request.url:
            faults.append(f"Requested {request.url}")

    def new(**options):
        context = chromium.new_context(**{"viewport": driver.LAPTOP} | options)
        context.on("request", guard)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        contexts.append(context)
        return context.new_page()

    yield new
    for context in contexts:
        faults += [
            e
            for page in context.pages
            for e in page.get_by_test_id("stException").all_inner_texts()
        ]
        context.close()
    assert faults == []


@pytest.fixture
def page(visitor):
    return visitor()
