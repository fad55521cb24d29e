"""From Word files to named topics and two spreadsheets, and on to comparing models."""

import docx
import pandas as pd
from playwright.sync_api import expect

from scripts import browser as driver
from scripts.browser import chart, mark, settle
from scripts.environment import ROOT
from tests.browser.actions import go_to, name_box, part, rename, select, visit

SCENES = pd.read_parquet(ROOT / "tests" / "data" / "scenes.parquet")


def test_word_files_become_named_topics(page, home, tmp_path):
    for scene in SCENES.itertuples():
        (tmp_path / "plays" / scene.play).mkdir(parents=True, exist_ok=True)
        file = docx.Document()
        file.add_paragraph(scene.text)
        file.save(tmp_path / "plays" / scene.play / f"{scene.Index}.docx")
    with driver.running(driver.streamlit_command(), home) as server:
        visit(page, f"{server.url}/fit")
        page.get_by_text("Browse for a folder").click()
        settle(page)
        page.locator("input[type=file]").set_input_files(tmp_path / "plays")
        expect(page.get_by_text(f"in {len(SCENES)} documents")).to_be_visible(timeout=60_000)
        expect(part(page, "vocabulary")).to_contain_text("caesar")
        page.get_by_label("Further words to drop").fill("Caesar")
        page.keyboard.press("Enter")
        expect(part(page, "vocabulary")).not_to_contain_text("caesar")
        page.get_by_role("textbox", name="Topics").fill("3 5")
        page.get_by_role("textbox", name="Seeds").fill("0 1")
        page.keyboard.press("Enter")
        settle(page)
        page.get_by_role("button", name="Fit", exact=True).click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The fit was cancelled")).to_be_visible()
        page.get_by_role("button", name="Fit", exact=True).click()
        page.get_by_role("button", name="See its topics").click(timeout=90_000)
        mark(page, "topic-map", "1 · ").click()
        rename(page, "=A play")
        with page.expect_download() as download:
            page.get_by_role("button", name="Spreadsheets").click()
        sheets = pd.read_excel(download.value.path(), None, engine="calamine")
        assert len(sheets["Words"]["1 · =A play"].dropna()) == 30
        documents = sheets["Documents"]
        assert abs(documents.iloc[:, -3:].sum(axis=1) - 1).max() < 1e-6
        assert documents.groupby("folder")["topic name"].agg(lambda n: n.mode()[0]).nunique() == 3

        go_to(page, "Compare")
        expect(page.get_by_text("Start with plays, nmf")).to_be_visible()
        for name in ("flows", "stability"):
            expect(chart(page, name)).to_be_visible()
        page.get_by_role("radio", name="Matched topics").click()
        page.get_by_role("button", name="these 1 names").click()
        settle(page)
        select(page, "model", "plays, nmf 3, seed 1")
        select(page, "topic", "=A play")
        page.reload()
        expect(name_box(page)).to_have_value("=A play")
