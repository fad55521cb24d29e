"""From a rising topic to a tested difference, and to the paragraphs behind both."""

import re

from playwright.sync_api import expect

from scripts import browser as driver
from scripts.browser import mark
from tests.browser.actions import downloaded, go_to, link, part, select, visit
from twcore import tables


def test_a_topic_rose_its_words_changed_and_parties_differ(page, home, example):
    with driver.running(driver.serve_command(), home) as server:
        visit(page, f"{server.url}/timeline")
        mark(page, "trends", "19 · ").click()
        mark(page, "lines", "19 · energy, health, oil, 1970s").hover()
        expect(page.locator("#vg-tooltip-element")).to_contain_text("energy")
        mark(page, "ranks", "oil, 1970s").click()
        first = part(page, "period-documents").locator("details").first
        expect(first.get_by_role("button").first).to_have_text(re.compile("^197"))
        expect(first.locator("mark").first).to_have_text("oil", ignore_case=True)

        go_to(page, "Groups")
        page.get_by_role("radio", name="Differences").click()
        select(page, "against", "Whig")
        page.get_by_role("button", name="Cluster by speech").click()
        expect(page.get_by_text("One side has only")).to_be_visible()
        assert link(page)["cluster"] == ["speech"]
        visit(page, page.url.replace("against=Whig", "against=Republican"))
        page.get_by_role("button", name="Adjust for date (decade)").click()
        expect(page.get_by_text("from different times")).to_have_count(0)
        assert link(page)["adjust"] == ["date (decade)"]
        design = {"against": "Republican", "cluster": "speech", "adjust": "date (decade)"}
        expected = tables.differences(example, by="party", group="Democratic", **design)
        assert abs(downloaded(page, "differences")["low"] - expected["low"]).max() < 1e-12
        mark(page, "forest", "10 · ").click()
        word = part(page, "group-words-0").get_by_role("button").first
        expect(page.get_by_text("Republican: 10 · tax")).to_be_visible()
        word.click()
        expect(part(page, "side-0").locator("mark").first).to_have_text(
            word.inner_text(), ignore_case=True
        )
        expect(part(page, "side-0").locator(".facts").first).to_contain_text("Democratic")
