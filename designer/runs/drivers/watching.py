"""Follow a stack until Heat is done with it. After each look, the worker is free."""

from __future__ import annotations

import time
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from designer.clouds.addresses import Json, addressed, stack_path
from designer.clouds.heat import Heat
from designer.engine.hot import launch
from designer.runs import drift, placing, progress
from designer.runs.job import Job
from designer.runs.launches import MASK
from designer.runs.models import Event, Run

_ROLLBACK_BEGINS = 30
"""Seconds. A stack is failed for a moment before Heat rolls it back."""
_STALLED = (
    "Heat has reported nothing for {} minutes. If one of its engines stopped, it never will. "
    "Cancel the run and retry it, or delete the stack."
)


def watch(job: Job, heat: Heat) -> None:
    began, run, path = time.monotonic(), job.run, job.deployment.path
    stack = heat.show(path)
    action, _, status = stack["stack_status"].partition("_")
    busy = status == "IN_PROGRESS" or (run.action == Run.Action.DELETE and action != "DELETE")
    if busy and run.cancelling and action in ("CREATE", "UPDATE"):
        heat.call("POST", f"{path}/actions", {"cancel_without_rollback": None})
    events = heat.events(path, run.marker, nested=True)
    if not events and not busy:  # a deletion, or the rollback of a creation, leaves it empty
        events = heat.events(path, run.marker, nested=False)
    quiet = 0 if events else (timezone.now() - run.progressed).total_seconds()
    if status == "FAILED" and action in ("CREATE", "UPDATE") and not stack["disable_rollback"]:
        busy = not run.cancelling and quiet < _ROLLBACK_BEGINS
    fields: dict[str, Any] = {}
    if events or not busy:
        listed = {} if stack["stack_status"] == "DELETE_COMPLETE" else heat.resources(path)
        fields = _progress(job, listed, events)
    if not busy:
        _conclude(job, heat, stack, listed, fields)
        return
    paused = any(own["hook"] for own in fields.get("resources", run.resources).values())
    if quiet > settings.STALL_SECONDS and not paused:
        fields |= {"stalled": True, "message": _STALLED.format(round(quiet / 60))}
    # A quiet stack, or a slow Heat, is asked less often.
    pause = max(1 + min(quiet / 5, 4 if paused else 9), 3 * (time.monotonic() - began))
    job.wait(1 if run.cancelling else min(pause, 30), **fields)


def _progress(job: Job, listed: dict[str, Json], events: list[Json]) -> dict[str, Any]:
    run, stacks = job.run, {job.deployment.path: ""}
    stacks |= {
        own["stack"]: name.rpartition("/")[0] for name, own in run.resources.items() if own["stack"]
    }
    stacks |= {stack_path(own, "nested"): name for name, own in listed.items()}
    named = list(addressed(events, stacks))
    rows = [
        Event(
            run=run, cloud_id=own["id"], time=parse_datetime(own["event_time"]) or timezone.now(),
            resource=name, status=own["resource_status"], reason=_reason(job, own),
        )
        for name, own in named
    ]  # fmt: skip
    return {
        "events": rows,
        "resources": owned(
            job, progress.advance(run.resources, listed, named, run.action, job.scrub)
        ),
        "marker": run.marker | ({"id": events[-1]["id"]} if events else {}),
        "progressed": timezone.now(),
    }


def owned(job: Job, rows: dict[str, Json]) -> dict[str, Json]:
    owners = job.run.compiled.get("owners", {})
    return {name: own | {"owner": owners.get(name, [""])[0]} for name, own in rows.items()}


def _reason(job: Job, event: Json) -> str:
    reason = event["resource_status_reason"] or ""
    return "" if reason == "state changed" else str(job.scrub(reason))


def _conclude(
    job: Job, heat: Heat, stack: Json, listed: dict[str, Json], fields: dict[str, Any]
) -> None:
    status, own = stack["stack_status"], job.deployment
    if status.endswith("FAILED") or status.startswith("ROLLBACK"):
        cause = progress.root_cause(fields["resources"], stack["stack_status_reason"])
        rolled_back = status == "ROLLBACK_COMPLETE"
        if rolled_back:
            cause = _first_failure(job, fields["events"]) or cause
            cause = f"{cause.rstrip('.')}. Heat has rolled the stack back."
        job.fail(cause, rolled_back=rolled_back, **fields)
    elif job.run.action == Run.Action.DELETE:
        job.succeed("The stack and its resources are deleted.", **fields)
    elif status == "DELETE_COMPLETE":
        job.fail("The stack was deleted outside Hotplate.", **fields)
    else:
        shown = outputs(job, heat.show(own.path, outputs=True))
        message = "The stack is up."
        if job.run.placement:
            fields["placement"] = placing.afterwards(job, heat, listed)
            message = " ".join(
                [message, *(each["message"] for each in fields["placement"]["unmet"][:3])]
            )
        job.succeed(message, shown, drift.fresh_start(own, heat.definition(own.path)), **fields)


def _first_failure(job: Job, fresh: list[Event]) -> str:
    """After a rollback, only the events still tell what went wrong."""
    failed = job.run.events.filter(status__endswith="FAILED").first()
    failed = failed or next((own for own in fresh if own.status.endswith("FAILED")), None)
    return progress.located(failed.resource, failed.reason) if failed else ""


def outputs(job: Job, stack: Json) -> list[dict[str, Any]]:
    hidden = launch.revealing_outputs(job.stack)
    order = {name: n for n, name in enumerate(job.stack.outputs)}
    return [
        {
            "name": own["output_key"],
            "value": MASK if own["output_key"] in hidden else job.scrub(own.get("output_value")),
            "error": job.scrub(own.get("output_error") or ""),
        }
        for own in sorted(
            stack.get("outputs") or (), key=lambda own: order.get(own["output_key"], 0)
        )
    ]
