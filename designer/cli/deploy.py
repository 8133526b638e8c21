"""`hotplate deploy`."""

from __future__ import annotations

import os
import secrets
import shlex
import time
from argparse import Namespace
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import count
from typing import Any

from designer.cli.client import Client
from designer.cli.inputs import pairs
from designer.cli.terminal import printable
from designer.engine.source.limits import InputError

_PATIENCE_SECONDS = 300


class _Patient(Client):
    def ask(self, method: str, path: str, **options: Any) -> Any:
        """Every request here is safe to repeat, so a restart of the server fails no pipeline."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                reply = self.call(method, path, **options)
            except OSError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(2)
            else:
                self.patience = _PATIENCE_SECONDS
                return reply.json() if reply.content else None

    patience = 0  # until it has answered once, a wrong address is the likelier cause

    def rows(self, path: str, start: int = 0, **query: Any) -> Iterator[Any]:
        for offset in count(start, 100):
            page = self.ask("GET", path, params=query | {"offset": offset, "limit": 100})
            yield from page["results"]
            if not page["next"]:
                return


def run(arguments: Namespace) -> int:
    server = _Patient()
    started = _start(server, arguments)
    print(f"Run {started['id']}: {server.url}/deployments/{started['deployment']}", flush=True)
    return _follow(server, started["id"], arguments.allow) if arguments.wait else 0


def _values(arguments: Namespace) -> dict[str, str]:
    values = pairs(arguments.set)
    for name, variable in pairs(arguments.set_from).items():
        if variable not in os.environ:
            raise InputError(f"The environment has no variable for {name}.")
        values[name] = os.environ[variable]
    return values


def _start(server: _Patient, arguments: Namespace) -> Any:
    design = server.ask("GET", f"designs/{arguments.design}")
    listed = server.ask("GET", "targets", params={"project": design["project"]})
    target = next((own["id"] for own in listed if own["name"] == arguments.target), None)
    if target is None:
        raise InputError(f"The targets are {', '.join(own['name'] for own in listed)}.")
    versions = server.rows("versions", design=design["id"])
    version = next(
        (own["id"] for own in versions if arguments.number in (None, own["number"])), None
    )
    if version is None:
        raise InputError(f"There is no version {arguments.number}.")
    body = {"version": version, "values": _values(arguments), "key": secrets.token_hex(16)}
    for own in server.rows("deployments", design=design["id"], target=target):
        if own["name"] == arguments.name and own["state"] not in ("deleted", "detached"):
            return server.ask("POST", f"deployments/{own['id']}/deploy", json=body)
    made = server.ask("POST", "deployments", json=body | {"target": target, "name": arguments.name})
    return list(server.rows("runs", deployment=made["id"]))[-1]


def _follow(server: _Patient, id: int, allowed: list[str]) -> int:
    seen, said = 0, ""
    while True:
        own = server.ask("GET", f"runs/{id}")
        for event in server.rows(f"runs/{id}/events", seen):
            seen += 1
            _say(
                event["time"][11:19],
                event["resource"] or "(stack)",
                event["status"],
                event["reason"],
            )
        if own["message"] != said and (said := own["message"]):
            _say(f"{own['file']}:{own['line']}:" if own["file"] else "", said)
        if own["status"] == "waiting" and not _confirm(server, own, allowed):
            return 1
        if own["status"] not in ("running", "waiting"):
            return int(own["status"] != "succeeded")
        time.sleep(1)


def _confirm(server: _Patient, own: Any, allowed: list[str]) -> bool:
    steps = [step for step in own["plan"] if step["destructive"]]
    for step in steps:
        _say(f"{step['node']}: {step['impact']}.", step["reason"])
    refused = [
        s["node"] for s in steps if not any(fnmatchcase(s["node"], name) for name in allowed)
    ]
    if refused:
        _say(
            "Nothing was changed. Confirm it in the browser, or pass",
            *(f"--allow {shlex.quote(n)}" for n in refused),
        )
        return False
    server.ask("POST", f"runs/{own['id']}/confirm", json={"plan_digest": own["plan_digest"]})
    return True


def _say(*words: str) -> None:
    print(printable(" ".join(filter(None, words))), flush=True)
