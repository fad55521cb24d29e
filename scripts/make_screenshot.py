"""Take the README's picture of the Topics page."""

import tempfile
from pathlib import Path

from scripts import browser
from scripts.environment import ROOT


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        browser.running(browser.serve_command(), Path(home)) as server,
        browser.chromium() as chromium,
    ):
        page = chromium.new_page(viewport=browser.LAPTOP)
        page.goto(f"{server.url}/?topic=3")
        browser.mark(page, "cloud", "peace").wait_for()
        browser.settle(page)
        page.screenshot(path=ROOT / "docs" / "topics.png")


if __name__ == "__main__":
    main()
