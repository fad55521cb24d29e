"""Clicks through every page of the example."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from scripts import browser as driver
from scripts.browser import chart, mark, settle
from tests.browser.actions import (
    click_dot,
    go_to,
    link,
    lone_dot,
    name_box,
    overlapping_labels,
    part,
    point,
    select,
    visit,
)
from twcore import Filter, figures, tables
from twcore.figures.documents import places


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with driver.running(driver.serve_command(), tmp_path_factory.mktemp("home")) as server:
        yield server.url


def test_topics(page, url, example):
    visit(page, url)
    topic = tables.topics(example).iloc[8]
    for _ in range(2):  # the second click is on the mark that was last clicked
        mark(page, "topic-map", "8 · ").click()
        expect(name_box(page)).to_have_value(topic["name"])
        expect(page.get_by_text(f"{topic['share']:.1%} of the corpus · ")).to_be_visible()
        expect(mark(page, "terms", "army")).to_be_visible()
        part(page, "nearest").get_by_role("button").first.click()
        assert link(page)["topic"] != ["8"]
    select(page, "topic", "8 · ")
    first = part(page, "topic-documents").locator("details").first
    first.locator(".excerpt").click()
    row = example.corpus.ids.tolist().index(first.get_by_role("button").first.inner_text())
    expect(first.locator(".text")).to_have_text(example.texts[row])
    page.get_by_test_id("stPopoverButton").filter(has_text="Terms").click()
    page.get_by_label("Number of terms").fill("33")
    page.keyboard.press("Enter")
    expect(chart(page, "terms").locator("g.role-mark > text")).to_have_count(33)
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="UMAP").click()
    expect(page.get_by_text("UMAP: near topics")).to_be_visible()
    mark(page, "cloud", "army").click()
    expect(page).to_have_url(re.compile(r"/words\?.*word=army"))


@pytest.mark.parametrize("width", [1440, 1100, 390])
def test_labels_neither_collide_nor_clip(visitor, url, width):
    page = visitor(viewport={"width": width, "height": 900})
    visit(page, f"{url}/?topic=9")
    expect(chart(page, "topic-map").locator("text[aria-label]")).to_have_count(20)
    assert overlapping_labels(page, "topic-map") + overlapping_labels(page, "cloud") == []


def test_words(page, url, example):
    visit(page, f"{url}/words")
    page.get_by_label("Search the vocabulary").fill("RAILRO")
    part(page, "matches").get_by_role("button", name="railroad", exact=True).click()
    expect(part(page, "contexts").locator("mark").first).to_have_text(
        re.compile("^railroad$", re.I)
    )
    users = example.texts.str.contains(r"\brailroad\b", case=False).sum()
    expect(page.get_by_text(f"{users} documents use it")).to_be_visible()
    part(page, "near").locator("input").fill("4")
    page.keyboard.press("Enter")
    expect(part(page, "nearest-words").get_by_role("button")).to_have_count(4)
    dot = lone_dot(figures.word_map.parts(example, ["railroad"], neighbours=4))
    page.keyboard.down("Shift")
    click_dot(page, "word-map", dot)
    page.keyboard.up("Shift")
    assert link(page)["word"] == ["railroad", dot["label"]]
    part(page, "chosen-words").get_by_role("button", name="railroad").first.click()
    assert link(page)["word"] == [dot["label"]]
    page.get_by_label("Search the vocabulary").fill("zzzz")
    expect(page.get_by_text("No term holds")).to_be_visible()


def test_documents(page, url, example):
    visit(page, f"{url}/documents?doc=1863-Lincoln-1-3")
    expect(part(page, "text").locator("mark").first).to_be_visible()
    dot = lone_dot(figures.document_map.parts(example, "1863-Lincoln-1-3"))
    click_dot(page, "document-map", dot)
    assert link(page)["doc"] == [dot["label"]]
    row = example.corpus.ids.tolist().index(dot["label"])
    expect(part(page, "text").locator(".text")).to_have_text(example.texts[row])

    page.mouse.move(*point(page, "document-map", 0.3, 0.3))
    page.mouse.down()
    page.mouse.move(*point(page, "document-map", 0.7, 0.7), steps=4)
    page.mouse.up()
    title = page.get_by_text(re.compile(r"^[\d,]+ documents in the region$"))
    inside = (np.abs(places(example) - 0.5) < 0.2).all(axis=1).sum()
    assert int(re.sub(r"\D", "", title.inner_text())) == pytest.approx(inside, rel=0.03)
    assert link(page)["doc"] == [dot["label"]]
    page.get_by_role("button", name="Reset").click()
    expect(title).to_have_count(0)

    page.get_by_label("Search the texts").fill('"panama canal"')
    page.keyboard.press("Enter")
    matches = example.texts.str.contains(r"\bpanama canal\b", case=False).sum()
    expect(page.get_by_text(f"{matches} documents with")).to_be_visible()
    select(page, "colour-example", "By party")
    expect(part(page, "legend")).to_contain_text("Federalist")

    page.get_by_text("Paste a text").click()
    page.get_by_label("A text of your own").fill(
        "Gold and silver coin, the banks and the currency."
    )
    page.keyboard.press("Control+Enter")
    expect(part(page, "text").locator("mark")).to_have_text(
        ["Gold", "silver", "coin", "banks", "currency"]
    )
    expect(mark(page, "document-topics", "14 · ")).to_be_visible()
    bar = chart(page, "document-topics").locator('path[aria-label^="14 · "]').last
    dots = chart(page, "timeline").locator('path[aria-label^="14 · "]')
    expect(dots.first).to_have_attribute("fill", bar.get_attribute("fill"))
    part(page, "similar").get_by_role("button").first.click()
    expect(page.get_by_text(f"Document {link(page)['doc'][0]}")).to_be_visible()


def test_groups(page, url, example):
    visit(page, f"{url}/groups")
    dots = figures.group_map.parts(example, "party").datasets["dots"].set_index("label")
    click_dot(page, "group-map", dots.loc["Whig"])
    expect(page.get_by_text("Topics of 467 documents")).to_be_visible()
    mark(page, "heat-map", "Federalist: 9 · ").click(force=True)
    assert link(page) | {"focus": ["Federalist"], "topic": ["9"]} == link(page)
    expect(part(page, "group-documents")).to_contain_text("John Adams")
    select(page, "by", "president")
    select(page, "focus", "Abraham Lincoln")
    expect(mark(page, "group-cloud", "emancipation")).to_be_visible()


def test_the_filter_holds_on_every_page(page, url, example):
    visit(page, f"{url}/?topic=9")
    select(page, "groups", "Whig")
    share = tables.topics(example, where=Filter("party", "Whig"))["share"][9]
    expect(page.get_by_text(f"{share:.1%} of the filtered corpus")).to_be_visible()
    lists = {"Words": "contexts", "Documents": "similar", "Groups": "group-documents"}
    for title, listing in (lists | {"Topics": "topic-documents"}).items():
        go_to(page, title)
        expect(page.get_by_text("467 of 20,323 documents")).to_be_visible()
        expect(part(page, listing).locator(".facts")).to_contain_text(["Whig"] * 5)
        assert link(page)["group"] == ["Whig"]


def test_back_returns_to_the_previous_choice(page, url):
    visit(page, f"{url}/?topic=3")
    mark(page, "topic-map", "8 · ").click()
    assert link(page)["topic"] == ["8"]
    page.go_back()
    settle(page)
    expect(name_box(page)).to_have_value(re.compile("peace"))
    assert link(page)["topic"] == ["3"]
    go_to(page, "Words")
    go_to(page, "Groups")
    page.go_back()
    expect(page).to_have_title("Words · Topicloom")


def test_a_document_leads_to_its_group_past_the_filter(page, url):
    visit(page, f"{url}/documents?by=party&group=Whig&doc=2024-Biden-1-125")
    part(page, "facts").get_by_role("button", name="Democratic").click()
    expect(page.get_by_text("What sets Democratic apart")).to_be_visible()
