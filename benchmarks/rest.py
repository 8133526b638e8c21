"""Each feature through the API, as a client sees it."""

from __future__ import annotations

import secrets
import statistics
import time
from typing import Any

from benchmarks.cases import Case, Timings, seconds
from benchmarks.shapes import ROOT
from tests.support.server import Server, until


class Draft:
    """It sends what the editor sends, so that a reply holds only what changed."""

    def __init__(self, person: Server, design: int) -> None:
        self.person, self.path = person, f"drafts/{design}"
        self.state = person.call("GET", self.path)
        self.text: str = self.state["texts"][ROOT]

    def edit(self, **step: Any) -> None:
        known = (self.state["picture"]["graph"] or {}).get("token", "")
        view = {"revision": self.state["revision"], "known": known, "confirmed": True}
        self.state = self.person.call("POST", f"{self.path}/edits", operations=[step], **view)

    def type(self, at: int, text: str) -> None:
        self.edit(op="splice", start=at, end=at, text=text)
        self.text = self.text[:at] + text + self.text[at:]

    def keystroke(self, name: str) -> float:
        at = self.text.index("# ", self.text.index(f" {name}:\n")) + 2
        return statistics.median(seconds(self.type, at, "x") for _ in range(7))


def run(case: Case) -> Timings:
    server, call = case.server, case.server.call
    yield "validate", seconds(call, "POST", "validate", files=case.files(), root=ROOT)
    files, began = case.files(), time.perf_counter()
    design = server.design(files)
    yield "import", time.perf_counter() - began
    began = time.perf_counter()
    draft = Draft(server, design)
    yield "open", time.perf_counter() - began
    positions = {own["id"]: [5, 5] for own in draft.state["picture"]["graph"]["boxes"]}
    if case.is_tosca:
        yield "plan", seconds(server.get, f"{draft.path}/picture", lens="deploy")
        yield "compile", seconds(server.get, f"{draft.path}/hot")
    if case.is_placed:
        yield "place", seconds(_place, server, design, case.rehearsal())
    yield "edit", draft.keystroke(case.name)
    yield "refactor", seconds(draft.edit, op="rename", old=case.name, new="renamed")
    yield "diff", seconds(server.get, f"{draft.path}/compare")
    yield "layout", seconds(call, "POST", f"{draft.path}/layout", positions=positions)
    case.saved_by_a_colleague(design)
    yield "merge", seconds(call, "POST", f"{draft.path}/merge", revision=draft.state["revision"])
    assert not call("GET", f"{draft.path}/picture")["behind"]


def _place(server: Server, design: int, target: int) -> None:
    head, name = server.call("GET", f"designs/{design}")["head"], f"s{secrets.token_hex(4)}"
    made = server.call("POST", "deployments", version=head, target=target, name=name, values={})
    until(lambda: server.call("GET", f"deployments/{made['id']}")["run"]["placement"], 600, 0.2)
