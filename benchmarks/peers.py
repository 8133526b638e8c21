"""Beside Heat's validate call, and beside vis-network, which Heat's dashboard uses."""

from __future__ import annotations

import json
import shlex
import subprocess
from pathlib import Path

from benchmarks import pages
from benchmarks.cases import Case
from benchmarks.rest import Draft
from benchmarks.shapes import ROOT

_VIS = Path(__file__).parents[1] / "static/node_modules/vis-network/standalone/umd"


def heat(case: Case, script: str) -> None:
    ours = Draft(case.server, case.server.design(case.files())).keystroke(case.name)
    command = [*shlex.split(script), "--json", "--time", "--no-limits", str(case.folder() / ROOT)]
    theirs = json.loads(subprocess.check_output(command))["cpu_seconds"]
    print(f"  a keystroke: {1000 * ours:.0f} ms, Heat {theirs:.2f} s, {theirs / ours:.0f}x")


def panning(case: Case) -> None:
    server, design = case.server, case.server.design(case.files())
    graph = server.get(f"drafts/{design}")["picture"]["graph"]
    with pages.signed_in(server) as page:
        pages.visit(page, f"{server.url}/designs/{design}", pages.LAID_OUT)
        page.get_by_text("Graph", exact=True).click()
        page.wait_for_timeout(1000)
        area = page.locator(".canvas").bounding_box()
        ours = page.evaluate("probes.panOurs()")
        page.goto("about:blank")
        page.add_script_tag(path=_VIS / "vis-network.min.js")
        theirs = page.evaluate("([graph, area]) => probes.panVis(graph, area)", [graph, area])
    print(f"  a frame of panning: {ours:.1f} ms, vis-network {theirs:.1f} ms")
