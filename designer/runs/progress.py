"""Each resource's part in a run, from Heat's list of resources and its events."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from designer.clouds.addresses import Json, stack_path


class Progress(NamedTuple):
    status: str
    reason: str = ""
    started: str = ""
    ended: str = ""
    hook: str = ""
    stack: str = ""
    """Heat's path of the stack that holds it."""
    owner: str = ""
    """The TOSCA instance that it is part of, such as `web[0]`."""


def advance(
    known: dict[str, Json],
    listed: dict[str, Json],
    events: list[tuple[str, Json]],
    action: str,
    scrub: Callable[[str], str],
) -> dict[str, Json]:
    rows = {name: Progress(**own) for name, own in known.items()}
    for name, event in events:
        if name:
            rows[name] = _after(rows.get(name, Progress("waiting")), event)
    for name, own in listed.items():
        row = rows.get(name, Progress("waiting"))
        did, _, status = own["resource_status"].partition("_")
        state = "deleted" if (did, status) == ("DELETE", "COMPLETE") else status.lower()
        if did == "INIT" or (action == "delete" and did != "DELETE"):
            state = "waiting"
        elif action == "update" and state == "complete" and not row.started:
            state = "unchanged"
        reason = scrub(own["resource_status_reason"]) if state == "failed" else ""
        rows[name] = row._replace(
            status="paused" if row.hook else state, reason=reason, stack=stack_path(own)
        )
    for name in rows.keys() - listed.keys():  # Heat stops listing what it has deleted
        rows[name] = rows[name]._replace(status="deleted", hook="")
    return {name: own._asdict() for name, own in rows.items()}


def _after(row: Progress, event: Json) -> Progress:
    reason, time = event["resource_status_reason"] or "", event["event_time"]
    if hook := re.search(r"Hook (\w+-\w+) is cleared", reason):
        return row._replace(hook=hook[1] if "paused until" in reason else "")
    busy = event["resource_status"].endswith("IN_PROGRESS")
    return row._replace(started=row.started or time, ended="" if busy else time, hook="")


def root_cause(rows: dict[str, Json], fallback: str) -> str:
    """The first failure that is not just a parent's echo of its child's, or a cancellation."""
    failed = {name: own for name, own in rows.items() if own["status"] == "failed"}
    parents = {name.rpartition("/")[0] for name in failed}
    leaves = [
        (own["ended"], name)
        for name, own in failed.items()
        if own["ended"]
        and name not in parents
        and not re.search("aborted|cancelled", own["reason"])
    ]
    if not leaves:
        return fallback
    return located(min(leaves)[1], failed[min(leaves)[1]]["reason"])


def located(address: str, reason: str) -> str:
    """With the way to the resource from the root, as Heat writes it."""
    *above, name = address.split("/")
    path = "".join(f"resources.{own}." for own in above)
    if not name or f"resources.{name}" in reason:
        return reason.replace(f"resources.{name}", f"{path}resources.{name}", 1)
    return f"{path}resources.{name}: {reason}"
