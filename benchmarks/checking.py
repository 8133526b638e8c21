"""Checking, through the command line and through the API, beside Heat."""

from __future__ import annotations

import json
import re
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

from benchmarks.processes import whole_process
from tests.support.server import Server


def run(server: Server, shape: Callable[[int], str], heat: str | None) -> None:
    seconds = {}
    for size in (10, 1000, 5000):
        path = server.home / f"{size}.yaml"
        path.write_text(shape(size))
        seconds[size], megabytes = min(whole_process("validate", path) for _ in range(5))
        print(f"  validate, {size}: {seconds[size]:.2f} s, {megabytes} MB")
    print(f"  5000 against 1000: {seconds[5000] / seconds[1000]:.1f}x")
    _comparing(server, shape(1000))
    recheck = _through_the_api(server, shape(1000))
    if heat:
        command = [
            *shlex.split(heat),
            "--json",
            "--time",
            "--no-limits",
            f"{server.home}/1000.yaml",
        ]
        theirs = json.loads(subprocess.check_output(command))["cpu_seconds"]
        print(f"  Heat's validate, 1000: {theirs:.2f} s, {theirs / recheck:.0f}x a keystroke")


def _comparing(server: Server, text: str) -> None:
    """With every resource's text changed, so that nothing is shared, and one renamed."""
    name = re.findall(r"(?m)^  (\w+):\n    type: OS::", text)[3]
    other = re.sub(rf"\b{name}\b", "renamed", text).replace("\n    type:", "\n    # new\n    type:")
    paths = [server.home / own for own in ("old.yaml", "new.yaml")]
    for path, own in zip(paths, (text, other), strict=True):
        path.write_text(own)
    one = min(whole_process("validate", paths[0])[0] for _ in range(3))
    both = min(whole_process("diff", *paths)[0] for _ in range(3))
    print(f"  diff, 1000: {both:.2f} s, {both / one:.1f}x a validation")

    design, colleague = (
        server.design({"main.yaml": text}),
        server.colleague(f"c{time.time()}", "editor"),
    )
    changes = [
        (colleague, {"op": "add_resource", "type": "OS::Heat::None"}),
        (server, {"op": "rename", "old": name, "new": "renamed"}),
    ]
    for person, step in changes:
        revision = person.call("GET", f"drafts/{design}")["revision"]
        person.call("POST", f"drafts/{design}/edits", revision=revision, operations=[step])
    began = time.perf_counter()
    server.call("GET", f"drafts/{design}/compare")
    print(f"  compare, 1000: {1000 * (time.perf_counter() - began):.0f} ms")
    server.call("POST", "versions", design=design, revision=revision + 1)
    began = time.perf_counter()
    assert colleague.call("POST", f"drafts/{design}/merge", revision=revision + 1) == []
    print(f"  merge, 1000: {1000 * (time.perf_counter() - began):.0f} ms")


def _through_the_api(server: Server, text: str) -> float:
    began = time.perf_counter()
    draft = f"drafts/{server.design({'main.yaml': text})}"
    state = server.call("GET", draft)
    print(f"  import and open, 1000: {1000 * (time.perf_counter() - began):.0f} ms")
    names = [box["node"]["name"] for box in state["picture"]["graph"]["boxes"]][100::45]

    def median(label: str, operations: list[dict[str, Any]]) -> float:
        nonlocal state
        times = []
        for operation in operations:
            view = {"revision": state["revision"], "known": state["picture"]["graph"]["token"]}
            began = time.perf_counter()
            state = server.call(
                "POST", f"{draft}/edits", operations=[operation], confirmed=True, **view
            )
            times.append(time.perf_counter() - began)
        print(f"  {label}, 1000: {1000 * statistics.median(times):.0f} ms")
        return statistics.median(times)

    ends = [text.index("\n", text.index(f"\n  {name}:") + 1) for name in reversed(names)]
    typed = median(
        "keystroke", [{"op": "splice", "start": at, "end": at, "text": " "} for at in ends]
    )
    median(
        "set a field",
        [{"op": "set", "path": ["resources", n, "description"], "value": "x"} for n in names],
    )
    median("add", [{"op": "add_resource", "type": "OS::Cinder::Volume"}] * 10)
    median("rename", [{"op": "rename", "old": n, "new": f"{n}_b"} for n in names])
    median(
        "extract", [{"op": "extract_template", "names": [f"{n}_b"], "name": n} for n in names[:5]]
    )
    median("delete", [{"op": "delete", "names": [f"{n}_b"]} for n in names[5:]])
    return typed
