"""One shape at one size, as each interface needs it."""

from __future__ import annotations

import json
import re
import secrets
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.shapes import ROOT, Files, Shape
from designer.engine import dialects
from designer.engine.source.files import File
from tests.support.server import Server

Timings = Iterator[tuple[str, float]]
"""Each feature, with its seconds."""


class Case:
    def __init__(self, server: Server, label: str, shape: Shape, size: int) -> None:
        self.server, self.size, self._files = server, size, shape(size)
        self.is_tosca, self.is_placed = label == "tosca", label == "groups"
        self.lists_its_graph = label not in ("tiers", "mixed") or size < 5000
        """Heat has each port wait for each subnet, and `graph` refuses a million such pairs."""
        names = list(dialects.nodes({ROOT: File(self._files[ROOT].encode())}, ROOT))
        self.name = names[len(names) // 2]
        """The node that is edited."""

    def files(self) -> Files:
        """With a new comment in each node, so that no cache has seen any of it."""
        comment = rf"\1# {secrets.token_hex(3)}\n\g<0>"
        return {
            path: re.sub(r"(?m)^( +)type: ", comment, text) for path, text in self._files.items()
        }

    def folder(self) -> Path:
        folder = self.server.home / secrets.token_hex(4)
        for path, text in self.files().items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return folder

    def inventory(self) -> str:
        room = {"vcpus": 8, "ram_mb": 8192, "disk_gb": 80}
        hosts = [{"name": f"h{n}", "zone": f"az{n % 3}"} | room for n in range(4 + self.size // 8)]
        tiny = {"vcpus": 1, "ram_mb": 512, "disk_gb": 1}
        return json.dumps({"hosts": hosts, "flavors": {"m1.tiny": tiny}})

    def rehearsal(self) -> int:
        """The project's target, with room for this case."""
        server = self.server
        (own,) = [own for own in server.call("GET", "targets") if own["project"] == server.project]
        server.call("PATCH", f"targets/{own['id']}", inventory=self.inventory())
        return int(own["id"])

    def saved_by_a_colleague(self, design: int) -> int:
        """A newer version, to compare and to merge."""
        colleague = self.server.colleague(secrets.token_hex(4), "editor")
        return save(colleague, design, {"op": "set", "path": ["description"], "value": "Theirs"})


def save(person: Server, design: int, step: dict[str, Any]) -> int:
    revision = person.call("GET", f"drafts/{design}/picture")["revision"]
    person.call("POST", f"drafts/{design}/edits", revision=revision, operations=[step])
    return int(person.call("POST", "versions", design=design, revision=revision + 1)["id"])


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began
