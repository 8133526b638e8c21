"""Each feature through the command line, as whole processes."""

from __future__ import annotations

import secrets
from math import nan
from pathlib import Path

from benchmarks.cases import Case, Timings
from benchmarks.processes import whole_process
from benchmarks.shapes import ROOT


def run(case: Case) -> Timings:
    server, old, new = case.server, case.folder(), case.folder()
    token = server.call("POST", "tokens", name="benchmark")["secret"]

    def took(*words: Path | str) -> float:
        return whole_process(*words, HOTPLATE_URL=server.url, HOTPLATE_TOKEN=token)

    yield "validate", took("validate", old / ROOT)
    yield "open", took("graph", old / ROOT) if case.lists_its_graph else nan
    yield "refactor", took("edit", new / ROOT, "rename", case.name, "renamed")
    yield "diff", took("diff", old / ROOT, new / ROOT)
    yield "plan", took("plan", old / ROOT)
    if case.is_tosca:
        yield "compile", took("export", old / ROOT, old / "heat.yaml", "--hot")
    if case.is_placed:
        (new / "hosts.json").write_text(case.inventory())
        yield "place", took("place", old / ROOT, "--inventory", new / "hosts.json")

    design, clone = server.design(case.files()), server.home / secrets.token_hex(4)
    took("pull", clone, "--design", str(design))
    took("edit", clone / ROOT, "rename", case.name, "renamed")
    case.saved_by_a_colleague(design)
    yield "merge", took("pull", clone)
    yield "import", took("push", clone, "-m", "Renamed")
