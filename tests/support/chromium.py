"""Start Chromium, and open signed-in pages in it."""

from __future__ import annotations

import shutil

from playwright.sync_api import Browser, BrowserContext, Playwright

from tests.support.server import Server

NAMES = ("chromium", "chromium-browser", "google-chrome")


def launch(playwright: Playwright) -> Browser:
    """The one on PATH, else Playwright's own."""
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, NAMES)), None)
    )


def context(browser: Browser, server: Server | None = None) -> BrowserContext:
    own = browser.new_context(viewport={"width": 1600, "height": 900}, reduced_motion="reduce")
    own.set_default_timeout(15_000)
    own.grant_permissions(["clipboard-read", "clipboard-write"])
    if server:
        cookies = server.http.cookies.get_dict().items()
        own.add_cookies([{"name": k, "value": v or "", "url": server.url} for k, v in cookies])
    return own
