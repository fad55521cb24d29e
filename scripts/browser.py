"""Starts the app and drives it in Chromium, for the tests, the benchmark and the screenshot."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, ViewportSize, sync_playwright

from scripts.environment import ROOT, system_chromium

LAPTOP = ViewportSize(width=1440, height=900)


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def serve_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "twcore", "serve", *map(str, arguments), "--no-browser", "--port"]


def streamlit_command(script: Path = ROOT / "app.py", options: Sequence[str] = ()) -> list[str]:
    flags = ["--server.headless=true", "--server.address=127.0.0.1", *options, "--server.port"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *flags]


@contextmanager
def running(
    command: list[str], home: Path, port: int | None = None, seconds: float = 120
) -> Iterator[Server]:
    """Run a command that ends in its port option, with ``home`` for its names and maps."""
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    environment = os.environ | {"TOPICLOOM_HOME": str(home)}
    process = subprocess.Popen([*command, str(port)], env=environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + seconds
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {command}")
            time.sleep(0.02)
        yield Server(port, process)
    finally:
        process.terminate()
        process.wait(timeout=30)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Routing requests through Playwright instead would slow every page and turn off its cache.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=system_chromium(), args=[offline])
        yield browser
        browser.close()


def chart(page: Page, name: str) -> Locator:
    return page.locator(f'[class*="st-key-{name}-"] [data-testid="stVegaLiteChart"]').first


def mark(page: Page, name: str, label: str) -> Locator:
    """The topmost mark of an SVG chart whose label starts like this."""
    return chart(page, name).locator(f'[aria-label^="{label}"]').last


def settle(page: Page) -> None:
    """Wait until the script has run and the charts have had time to draw."""
    idle = '[data-testid="stApp"][data-test-script-state="notRunning"]'
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_selector(idle)
