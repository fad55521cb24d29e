"""What leaves the app: a report, a downloaded chart, a deployed site and a shown model."""

import subprocess
import sys
from xml.etree import ElementTree

from playwright.sync_api import expect

import twcore
from scripts import browser as driver
from scripts.browser import mark
from tests.browser.actions import go_to, rename, visit
from tests.odd_models import MARKUP, toy, with_markup
from twcore import export, tables


def test_the_report_works_with_no_network(chromium, example, tmp_path):
    export.save_report(twcore.annotate(example, merge=[9, 11]), tmp_path / "a.html")
    export.save_report(
        twcore.annotate(with_markup(), notes={0: MARKUP}), tmp_path / "b.html", by="x"
    )
    assert (tmp_path / "a.html").stat().st_size < 3e6
    page, requests = chromium.new_context(offline=True).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    page.locator('#map text[aria-label^="8 · "]').click()
    page.locator("#lambda").fill("0.35")
    expected = tables.terms(example, top=20, relevance=0.35).query("topic == 8")["term"]
    expect(page.locator("#bars bdi")).to_have_text(expected.tolist())
    page.goto((tmp_path / "b.html").as_uri())
    expect(page.locator("#topic-0 .note")).to_have_text(MARKUP)
    expect(page.locator("#bars")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_a_shown_model_gives_back_its_names_and_its_charts(page):
    app = twcore.show(toy(), browser=False)
    try:
        visit(page, f"{app.url}/?topic=2")
        rename(page, "Music")
        page.get_by_role("button", name="Download from this page").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="SVG").click()
        assert "2 · Music" in ElementTree.parse(download.value.path()).getroot().itertext()
    finally:
        page.goto("about:blank")
        app.stop()
    assert tables.topics(app.data)["name"][2] == "Music"


def test_a_site_runs_from_its_own_wheel_with_only_its_pages(
    page, home, example, tmp_path, monkeypatch
):
    site = tmp_path / "site"
    export.deploy(twcore.rename(example, {3: "Abroad"}), site, texts="excerpts", without=["quiz"])
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-index",
        "--target",
        tmp_path / "lib",
    ]
    subprocess.run([*install, *site.glob("*.whl")], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    monkeypatch.chdir(site)
    with driver.running(driver.streamlit_command(site / "app.py"), home) as server:
        visit(page, f"{server.url}/hierarchy")
        mark(page, "dendrogram", "3 · Abroad").click()
        expect(page.get_by_text("The texts that the model kept")).to_be_visible()
        expect(page.get_by_test_id("stTopNavSection")).to_have_text(["Structure", "Judge"])
        go_to(page, "Groups")
        expect(page.get_by_text("no metadata to group by")).to_be_visible()
