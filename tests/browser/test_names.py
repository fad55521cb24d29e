"""Names are never lost and never shared, however the app was started."""

import json

import pytest
from playwright.sync_api import expect

import twcore
from scripts import browser as driver
from scripts.browser import mark, settle
from tests.browser.actions import go_to, name_box, rename, select, visit
from twcore.examples import EXAMPLE
from twcore.storage import local_store

COMMANDS = {"serve": driver.serve_command(), "streamlit run": driver.streamlit_command()}


def names(path):
    return twcore.tables.topics(twcore.load(path))["name"]


@pytest.mark.parametrize("start", COMMANDS)
def test_names_from_two_tabs_survive_a_reload_and_a_restart(start, page, home):
    with driver.running(COMMANDS[start], home) as server:
        other_tab = page.context.new_page()
        visit(page, f"{server.url}/?topic=8")
        visit(other_tab, f"{server.url}/?topic=14")
        rename(page, "Armed forces")
        rename(other_tab, "Currency")
        other_tab.close()
        go_to(page, "Groups")
        expect(mark(page, "group-topics", "8 · Armed forces")).to_be_visible()
        page.reload()
        expect(mark(page, "group-topics", "14 · Currency")).to_be_visible()
        page.goto("about:blank")
    with driver.running(COMMANDS[start], home, server.port):
        # As the first visit after a start, this link runs the page's file without app.py.
        visit(page, f"{server.url}/groups?topic=8&by=delivery&group=spoken")
        expect(name_box(page)).to_have_value("Armed forces")
        expect(mark(page, "heat-map", "spoken: 14 · Currency")).to_be_attached()
        expect(mark(page, "heat-map", "written")).to_have_count(0)
    assert (names(EXAMPLE)[8] == "Armed forces") == (start == "serve")


def test_visitors_see_neither_each_other_nor_the_servers_names(visitor, home, example, tmp_path):
    on_disk = twcore.rename(example, {3: "The owner's"}).annotations
    local_store.add_annotations(example.fingerprint, on_disk)
    with driver.running(COMMANDS["streamlit run"], home) as server:
        one, other = visitor(), visitor()
        visit(one, f"{server.url}/topics?topic=8")
        rename(one, "Armed forces")
        visit(other, one.url)
        expect(name_box(other)).to_have_value("war, army, officers")
        expect(mark(other, "topic-map", "3 · world")).to_be_visible()

        one.get_by_role("button", name="Save and restore").click()
        for label, file in [("the annotations", "names.json"), ("a bundle", "mine.loom")]:
            with one.expect_download() as download:
                one.get_by_role("button", name=f"Download {label}").click()
            download.value.save_as(tmp_path / file)
        assert list(json.loads((tmp_path / "names.json").read_text())["names"]) == ["8"]
        assert names(tmp_path / "mine.loom")[8] == "Armed forces"

        other.get_by_role("button", name="Save and restore").click()
        other.locator("input[type=file]").set_input_files(tmp_path / "names.json")
        expect(name_box(other)).to_have_value("Armed forces")


def test_a_name_edited_in_the_sorted_table_reaches_its_own_topic(page, home):
    def edit_first_row(name):
        grid.dblclick(position={"x": 200, "y": 52}, force=True)
        page.locator("#portal textarea").fill(name)
        page.keyboard.press("Enter")
        settle(page)

    with driver.running(COMMANDS["serve"], home) as server:
        visit(page, f"{server.url}/?topic=19")
        grid = page.get_by_test_id("data-grid-canvas")
        grid.scroll_into_view_if_needed()
        grid.click(position={"x": 360, "y": 18}, force=True)  # by share, smallest first
        settle(page)
        edit_first_row("Energy")
        expect(name_box(page)).to_have_value("Energy")
        rename(page, "Fuel")
        expect(page.get_by_test_id("glide-cell-2-19")).to_have_text("Fuel")
        edit_first_row("Law")
        rename(page, "")
        select(page, "topic", "0 · Law")
        grid.click(position={"x": 20, "y": 52 + 2 * 33}, force=True)
        expect(name_box(page)).to_have_value("expenditures, fiscal, june")
    assert names(EXAMPLE)[[0, 19]].tolist() == ["Law", "energy, health, oil"]


@pytest.mark.parametrize("start", COMMANDS)
def test_a_tab_that_outlives_the_server_keeps_its_place_and_its_next_name(start, page, home):
    with driver.running(COMMANDS[start], home) as server:
        visit(page, f"{server.url}/?topic=8&by=party&group=Whig")
        rename(page, "Before")
    with driver.running(COMMANDS[start], home, server.port):
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]', timeout=90_000)
        page.wait_for_timeout(3000)
        name_box(page).fill("After")  # and then straight to another page, without Enter
        go_to(page, "Words")
        expect(page.get_by_text("467 of 20,323 documents")).to_be_visible()
        page.reload()
        expect(name_box(page)).to_have_value("After")
