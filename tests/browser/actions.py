"""What a visitor does on a page."""

import contextlib
import itertools
import re
from urllib.parse import parse_qs, urlsplit

import pandas as pd
from playwright.sync_api import expect

from scripts.browser import chart, settle
from twcore.layout import SECTIONS


def visit(page, url):
    page.goto(url)
    page.wait_for_url(re.compile("model="))
    settle(page)


def link(page):
    settle(page)
    return parse_qs(urlsplit(page.url).query)


def go_to(page, title):
    section = next(name for name, titles in SECTIONS.items() if title in titles.values())
    if section:
        page.get_by_test_id("stTopNavSection").filter(has_text=section).first.click()
    kind = "stTopNavDropdownLink" if section else "stTopNavLink"
    page.get_by_test_id(kind).filter(has_text=title).first.click()
    expect(page).to_have_title(f"{title} · Topicloom")
    settle(page)


def part(page, key):
    return page.locator(f'.st-key-{key}, [class*="st-key-{key}--"]')


def select(page, key, option):
    box = part(page, key).get_by_role("combobox")
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)
    if box.get_attribute("aria-expanded") == "true":  # else Escape would clear the choice
        page.keyboard.press("Escape")
        settle(page)


def name_box(page):
    return page.get_by_role("textbox", name="Its name")


def rename(page, name):
    name_box(page).fill(name)
    name_box(page).press("Enter")
    settle(page)


def point(page, name, x, y):
    """The pixel at these fractions of a chart's width and height."""
    chart(page, name).locator("canvas").scroll_into_view_if_needed()
    box = chart(page, name).locator("canvas").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def click_dot(page, name, dot):
    page.mouse.click(*point(page, name, float(dot["x"]), 1 - float(dot["y"])))
    settle(page)


def lone_dot(figure):
    """The live point that is farthest from any other mark of a point map."""
    dots, labels = figure.datasets["dots"], figure.datasets["labels"]

    def room(dot):
        near = ((dots["x"] - dot["x"]) ** 2 + (dots["y"] - dot["y"]) ** 2).nsmallest(2).iloc[1]
        return min(
            near, (((labels["x"] - dot["x"]) / 6) ** 2 + (labels["y"] - dot["y"]) ** 2).min()
        )

    return max(dots.to_dict("records"), key=room)


def overlapping_labels(page, name):
    """Pairs of an SVG chart's labels that touch, and labels that leave the chart."""
    frame = chart(page, name).bounding_box()
    texts = chart(page, name).locator("g.role-mark > text[aria-label]").all()
    assert texts

    def extent(text):
        box = text.bounding_box()  # of the line, which is taller than the letters
        return (
            box["x"],
            box["y"] + 0.2 * box["height"],
            box["x"] + box["width"],
            box["y"] + 0.8 * box["height"],
        )

    boxes = {text.text_content(): extent(text) for text in texts}
    outside = [
        t for t, b in boxes.items() if b[0] < frame["x"] or b[2] > frame["x"] + frame["width"]
    ]
    return outside + [
        (one, other)
        for (one, a), (other, b) in itertools.combinations(boxes.items(), 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]


def downloaded(page, name):
    settle(page)
    with page.expect_download() as download:
        page.locator(f'[class*="st-key-csv-{name}"] button').first.click()
    return pd.read_csv(download.value.path())


def slow_line(page):
    """Gives a context manager inside which the page hears nothing from the server."""
    held, lines = None, []

    def connect(line):
        lines.append(line)
        line.connect_to_server().on_message(
            lambda m: (line.send if held is None else held.append)(m)
        )

    @contextlib.contextmanager
    def delayed():
        nonlocal held
        held = []
        yield held
        while held:
            lines[-1].send(held.pop(0))
        held = None
        settle(page)

    page.route_web_socket("**/stream", connect)
    return delayed
