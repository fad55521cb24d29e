"""Judges and tidies the example's topics."""

import pytest
from playwright.sync_api import expect

import twcore
from scripts import browser as driver
from scripts.browser import chart, mark, settle
from tests.browser.actions import downloaded, go_to, link, name_box, part, rename, slow_line, visit
from twcore import tables
from twcore.analysis import intrusion
from twcore.analysis.merging import with_merges


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with driver.running(driver.streamlit_command(), tmp_path_factory.mktemp("home")) as server:
        yield server.url


def test_relevance_reaches_the_bars_the_link_and_the_export(page, url, example):
    visit(page, url)
    labels = chart(page, "terms").locator("g.role-mark > text")
    expect(labels).to_have_text(tables.saliency(example, top=20)["term"].tolist())
    mark(page, "terms", "war").click()
    expect(page.get_by_text("Area is each topic's part of war")).to_be_visible()
    mark(page, "topic-map", "8 · ").click()
    page.get_by_role("slider").press("Home")
    expected = tables.terms(example, top=20, relevance=0)
    expect(labels).to_have_text(expected.query("topic == 8")["term"].tolist())
    assert link(page) == {"model": ["example"], "topic": ["8"], "lambda": ["0.0"], "by": ["party"]}
    page.get_by_test_id("stPopoverButton").filter(has_text="Terms").click()
    assert downloaded(page, "terms")["term"].tolist() == expected["term"].tolist()


def test_matrix_tree_and_quiz(page, url, example):
    visit(page, f"{url}/matrix")
    mark(page, "matrix", "war in 3 · ").click()
    expect(part(page, "matrix-documents").locator("mark").first).to_have_text(
        "war", ignore_case=True
    )
    go_to(page, "Hierarchy")
    mark(page, "icicle", "treasury, fiscal").click()
    page.get_by_role("button", name="Merge these 4 topics").click()
    expect(mark(page, "dendrogram", "2+4+… · ")).to_be_visible()
    go_to(page, "Quiz")
    merged = twcore.annotate(example, merge=[2, 4, 10, 14])
    question = intrusion.next_question(with_merges(merged), "anonymous")
    page.get_by_role("button", name=question.intruder, exact=True).click()
    expect(page.get_by_text("Round 1: 1 of 17 topics")).to_be_visible()
    assert downloaded(page, "quiz")["correct"].tolist() == [True]


def test_tidying_survives_a_reload_and_is_undone_one_by_one(page, url):
    visit(page, f"{url}/pair?topic=9&other=11")
    page.get_by_role("button", name="Merge them").click()
    settle(page)
    first = part(page, "shared").locator("details").first
    first.locator(".excerpt").click()
    first.get_by_label("Star as evidence").click()
    expect(first.get_by_label("Star as evidence")).to_have_text("★")
    expect(first.locator(".text")).to_be_visible()
    page.get_by_role("button", name="Note, merge, junk").press("Enter")
    expect(page.get_by_label("Note", exact=True)).to_be_visible()
    settle(page)
    page.keyboard.press("Tab")
    page.keyboard.type("Too <b>broad</b>")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Note", exact=True)).to_be_hidden()
    settle(page)
    page.get_by_role("button", name="Note, merge, junk").click()
    page.get_by_role("button", name="Mark it as junk").click()
    expect(page.get_by_text("1 junk topic is hidden")).to_be_visible()
    page.keyboard.press("Escape")
    go_to(page, "Annotations")
    page.reload()
    kinds = part(page, "ledger").locator(".item > b")
    expect(kinds).to_have_text(["Junk", "Note", "Star", "Merge"])
    expect(part(page, "ledger").get_by_text("Too <b>broad</b>")).to_be_visible()
    for left in range(3, -1, -1):
        part(page, "ledger").get_by_role("button", name="Undo").first.dblclick()
        expect(kinds).to_have_count(left)
        settle(page)
    expect(name_box(page)).to_have_value("relations, united, treaty")
    page.get_by_role("button", name="Put back the merge").click()
    expect(kinds).to_have_text(["Merge"])


def test_a_second_click_on_a_slow_line_does_not_bring_back_what_the_first_replaced(page, url):
    delayed = slow_line(page)

    def then_another_click(first):
        with delayed() as held:
            first.click()
            heard = 0
            while not heard or heard != len(held):  # until the server has finished
                heard = len(held)
                page.wait_for_timeout(400)
            page.get_by_role("button", name="About this model").click()
        page.keyboard.press("Escape")

    visit(page, f"{url}/?topic=3")
    then_another_click(mark(page, "topic-map", "9 · "))
    assert link(page)["topic"] == ["9"]
    default = name_box(page).input_value()
    rename(page, "Treaties")
    go_to(page, "Annotations")
    then_another_click(part(page, "ledger").get_by_role("button", name="Undo"))
    expect(page.get_by_text("There are none yet")).to_be_visible()
    expect(name_box(page)).to_have_value(default)
