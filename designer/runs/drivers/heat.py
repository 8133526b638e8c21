"""Send a run to Heat. Each step is safe to repeat."""

from __future__ import annotations

import json
from contextlib import suppress
from datetime import timedelta

from designer.clouds.addresses import Json
from designer.clouds.connection import CloudError, NotFoundError
from designer.clouds.heat import Heat
from designer.engine.hot import submission
from designer.engine.hot.placing import as_environment
from designer.runs import placing, progress, services, targets
from designer.runs.drivers import previewing, watching
from designer.runs.job import Job
from designer.runs.models import Run

_ANSWER = "file:///hotplate-answer.json"
_PATIENCE = timedelta(minutes=15)
_NEW_TOKEN = timedelta(seconds=10)
"""Keystone also refuses a new token from the second in which it revoked the old ones."""


def step(job: Job) -> None:
    heat, run = targets.heat_of(job.deployment.target), job.run
    try:
        if run.step == "watching":
            watching.watch(job, heat)
        elif run.action == Run.Action.DELETE:
            _delete(job, heat)
        else:
            _deploy(job, heat)
    except CloudError as error:
        # Once Heat has the run, only Heat can say how it ended.
        patience = _PATIENCE if error.may_pass else _NEW_TOKEN if error.status == 401 else None
        if run.step == "watching" or (patience and (run.submitted or job.failing_for < patience)):
            job.try_again(error)
        else:
            job.fail(str(error))


def _tag(job: Job) -> str:
    return job.deployment.tag_for(job.deployment.mark)


def _own_stack(job: Job, heat: Heat) -> Json | None:
    """By its id or its tag, never by its name alone."""
    own = job.deployment
    if own.stack_id:
        stack = heat.show(own.path)
        # Heat's older engine deletes a stack whose creation it rolls back.
        if stack["stack_status"] != "DELETE_COMPLETE" and not stack.get("deletion_time"):
            return stack
    own.stack_id = heat.find(own.name, _tag(job))
    return heat.show(own.path) if own.stack_id else None


def _request(job: Job, run_tag: str) -> Json:
    version, own = job.version, job.deployment
    body = submission.request_body(*services.for_heat(version, job.run.compiled), own.file_keys)
    for key in body.get("environment_files", ()):
        body["files"][key] = _without(body["files"][key], job.values)
    if any((answer := job.run.placement.get("answer", {})).values()):
        body["files"][_ANSWER] = json.dumps(as_environment(answer))
        body["environment_files"] = [*body.get("environment_files", ()), _ANSWER]
    tags = dict.fromkeys([*version.design.tags, *own.tags, _tag(job), run_tag])
    options = {
        "tags": ",".join(tags),
        "timeout_mins": own.timeout,
        "disable_rollback": not own.rollback,
    }
    return body | options | {"parameters": job.values}


def _without(environment: str, values: Json) -> str:
    """Heat lets an environment file win over the request's own parameters."""
    sections = json.loads(environment)
    for name in values.keys() & sections.get("parameters", {}).keys():
        del sections["parameters"][name]
    return json.dumps(sections)


def _deploy(job: Job, heat: Heat) -> None:
    own, run_tag = job.deployment, f"hotplate-run-{job.run.id}"
    stack = _own_stack(job, heat)
    if stack and job.run.submitted and run_tag in (stack.get("tags") or ()):
        job.wait(0, {"stack_id": own.stack_id}, step="watching")  # an earlier try got through
        return
    if job.run.cancelling:
        job.give_up("Cancelled.")
        return
    listed = heat.resources(own.path) if stack else {}
    if not job.run.submitted and not placing.before_heat(job, heat, listed):
        return
    body, method = _request(job, run_tag), "PUT"
    if kept := set(own.kept) - job.values.keys():
        # Only this kind of update leaves Heat the values that it hides from us.
        method = "PATCH"
        known = heat.call("GET", f"{own.path}/environment")["parameters"] if stack else {}
        body["clear_parameters"] = sorted(known.keys() - kept)
    if stack is None:
        _create(job, heat, body)
    elif previewing.before_update(job, heat, stack, listed, method, body):
        job.submit(marker=heat.last_event(own.path))
        heat.call(method, own.path, body)
        job.wait(0, {"stack_id": own.stack_id, "kept": sorted(kept)}, step="watching")


def _create(job: Job, heat: Heat, body: Json) -> None:
    name = job.deployment.name
    if "clear_parameters" in body:
        raise CloudError(
            "The stack is gone, with the hidden values that only it had. Give them.", 400
        )
    if not job.run.submitted:
        previewing.before_create(job, heat, body | {"stack_name": name})
    job.submit(marker={}, action=Run.Action.CREATE)
    try:
        stack_id = heat.call("POST", "/stacks", body | {"stack_name": name})["stack"]["id"]
    except CloudError as error:
        if error.status != 409 or not (stack_id := heat.find(name, _tag(job))):
            raise
    job.wait(0, {"stack_id": stack_id, "kept": []}, step="watching")


def _delete(job: Job, heat: Heat) -> None:
    own = job.deployment
    if _own_stack(job, heat) is None:
        gone = "The stack is deleted." if job.run.submitted else "There was no stack in the cloud."
        job.succeed(gone)
        return
    known = heat.resources(own.path)
    waiting = watching.owned(job, progress.advance({}, known, [], "delete", job.scrub))
    job.submit(marker=heat.last_event(own.path), resources=waiting)
    with suppress(NotFoundError):  # a deletion that was under way has just ended
        heat.call("DELETE", own.path)
    job.wait(1, {"stack_id": own.stack_id}, step="watching")
