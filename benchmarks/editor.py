"""Opening, editing and panning in Chromium, beside vis-network."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from tests.support import chromium
from tests.support.server import Server

_HERE = Path(__file__).parent
_PROBES = (_HERE / "probes.js").read_text()
_VIS = _HERE.parent / "static/node_modules/vis-network/standalone/umd/vis-network.min.js"


def run(server: Server, shape: Callable[[int], str]) -> None:
    with sync_playwright() as playwright:
        context = chromium.context(chromium.launch(playwright), server)
        context.set_default_timeout(60_000)
        context.add_init_script(_PROBES)
        page = context.new_page()
        page.goto(server.url, wait_until="networkidle")
        for size in (20, 1000, 5000):
            # A comment in each resource, so that the server has parsed none of this before.
            design = server.design(
                {"main.yaml": shape(size).replace("\n    type:", f"\n    # {size}\n    type:")}
            )
            page.goto(f"{server.url}/designs/{design}", wait_until="commit")
            drawn, frozen = page.evaluate("probes.opened()")
            print(f"  first open, {size}: {drawn:.0f} ms, longest pause {frozen:.0f} ms")
            graph = server.call("GET", f"drafts/{design}")["picture"]["graph"]
            if size < 5000:
                print(f"  edit in three views, {size}: {_edit(page, graph):.0f} ms")
        page.get_by_text("Graph", exact=True).click()
        page.wait_for_timeout(1000)
        area = page.locator(".canvas").bounding_box()
        ours = page.evaluate("probes.panOurs()")
        page.goto("about:blank")
        page.add_script_tag(path=_VIS)
        theirs = page.evaluate("([graph, area]) => probes.panVis(graph, area)", [graph, area])
        print(f"  a frame of panning, 5000: {ours:.1f} ms, vis-network {theirs:.1f} ms")


def _edit(page: Page, graph: dict[str, Any]) -> float:
    """Type a letter in a resource's name, and wait for the canvas and the panel to show it."""
    box = graph["boxes"][len(graph["boxes"]) // 2]
    name = box["node"]["name"]
    page.goto(f"{page.url.partition('?')[0]}?node={box['id']}")
    page.wait_for_selector(f'svg[data-name="{name}"]')
    page.locator(".cm-chosen .tok-key").first.click()
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    times = []
    for letter in "abcdefghijklmno":
        page.wait_for_timeout(500)
        name += letter
        page.evaluate("(name) => probes.watch(name)", name)
        page.keyboard.press(letter)
        times.append(page.evaluate("probes.shown"))
    return float(statistics.median(times))
