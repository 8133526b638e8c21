"""Each feature in Chromium, from the click or the key until the result is painted."""

from __future__ import annotations

import secrets
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.cases import Case, Timings
from tests.support import chromium
from tests.support.server import Server

LAID_OUT = ".canvas[data-laid-out=true]"


@contextmanager
def signed_in(server: Server) -> Iterator[Page]:
    with sync_playwright() as playwright:
        context = chromium.context(chromium.launch(playwright), server)
        context.set_default_timeout(300_000)
        context.add_init_script(path=Path(__file__).with_name("probes.js"))
        page = context.new_page()
        page.goto(server.url, wait_until="networkidle")
        yield page


def after(page: Page, act: Callable[[], Any], selector: str, text: str = "") -> float:
    began = time.perf_counter()
    act()
    page.evaluate("([selector, text]) => probes.shows(selector, text)", [selector, text])
    return time.perf_counter() - began


def visit(page: Page, url: str, selector: str, text: str = "") -> float:
    return after(page, lambda: page.goto(url, wait_until="commit"), selector, text)


def menu(page: Page, item: str) -> Callable[[], None]:
    page.get_by_role("button", name="More", exact=True).click()
    return page.get_by_role("menuitem", name=item).click


def run(case: Case) -> Timings:
    server = case.server
    with signed_in(server) as page:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a folder").click()
        folder = case.folder()
        yield "import", after(page, lambda: chooser.value.set_files(folder), LAID_OUT)
        design = server.design(case.files())
        url, first = f"{server.url}/designs/{design}", server.get(f"designs/{design}")["head"]
        yield "open", visit(page, url, LAID_OUT)
        yield "pause in opening", page.evaluate("probes.longest()") / 1000
        tidy = page.get_by_role("button", name="Lay out again")
        yield "layout", after(page, tidy.click, ".canvas[aria-busy=false]")
        if case.is_tosca:
            yield "compile", after(page, menu(page, "Show as HOT"), "[role=dialog] pre")
            page.keyboard.press("Escape")
            lens = page.get_by_label("Draw")
            yield "plan", after(page, lambda: lens.select_option("deploy"), LAID_OUT)
        if case.is_placed:
            case.rehearsal()
            page.get_by_role("button", name="Deploy…").click()
            page.get_by_label("Stack name").fill(f"s{secrets.token_hex(4)}")
            deploy = page.get_by_role("button", name="Deploy", exact=True)
            yield "place", after(page, deploy.click, "[role=tab][id$=Placement]")
        yield from _editing(case, page, design)
        newer = case.saved_by_a_colleague(design)
        visit(page, url, LAID_OUT)
        merge = page.get_by_role("button", name="Merge the newer version")
        yield "merge", after(page, merge.click, "[data-testid=status]", "version 2")
        yield "diff", visit(page, f"{server.url}/compare/{design}/{first}/{newer}", LAID_OUT)


def _editing(case: Case, page: Page, design: int) -> Timings:
    boxes = case.server.get(f"drafts/{design}/picture")["picture"]["graph"]["boxes"]
    (id,) = [own["id"] for own in boxes if own["node"]["name"] == case.name]
    visit(page, f"{case.server.url}/designs/{design}?node={id}", f'svg[data-name="{case.name}"]')
    page.get_by_role("button", name="Actions").click()
    page.get_by_role("menuitem", name="Rename").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(name := "renamed")
    yield "refactor", after(page, lambda: page.keyboard.press("Enter"), "svg[data-name=renamed]")

    # A letter typed into the node's name, until the canvas and the panel both show it.
    page.locator(".cm-chosen").first.click()
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    times = []
    for letter in "abcdefghijklmno":
        page.wait_for_timeout(500)
        name += letter
        page.evaluate("(name) => probes.watch(name)", name)
        page.keyboard.press(letter)
        times.append(page.evaluate("probes.shown"))
    yield "edit", statistics.median(times) / 1000
