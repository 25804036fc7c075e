"""A page in headless Chromium."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from programs import require


@contextmanager
def chromium(width=1500, height=900):
    program = require("chromium", "apt install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        try:
            yield browser.new_page(viewport={"width": width, "height": height})
        finally:
            browser.close()
