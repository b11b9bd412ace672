"""Real Chromium, driven by Playwright. In a conftest.py: `from support.browser import browser, open_page`.

Pages forbid `eval`, which Playwright's `wait_for_function` needs; use `expect`, or `until` from here.
"""

import io
import shutil
import time
from contextlib import contextmanager

import numpy as np
import pytest

from support.graph import PATIENCE_S

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",  # WebGL in software
]


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        running = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
        try:
            yield running
        finally:
            running.close()


@pytest.fixture(scope="module")
def browser():
    """One for a module: Playwright allows a thread only one at a time, whichever conftest.py asks for it."""
    pytest.importorskip("playwright")
    if not find_chromium():
        pytest.skip("chromium is not on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(url)` gives a page with its own storage. A script's error or a breach of the CSP fails the test."""
    contexts, errors = [], []

    def opened(url, size=(900, 640), **options):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        contexts[-1].set_default_timeout(1000 * PATIENCE_S)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not errors


def until(page, condition, what="the condition"):
    """Waits for a Python function or a JavaScript expression to be true, while the page's events are handled."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition() if callable(condition) else page.evaluate(condition)):
        assert time.monotonic() < deadline, f"gave up waiting for {what if callable(condition) else condition}"
        page.wait_for_timeout(20)
    return result


def picture_of(locator):
    """What an element shows, as RGB bytes; support.avatar can read a head's face from it."""
    from PIL import Image

    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"))
