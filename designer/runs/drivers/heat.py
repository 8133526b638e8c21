"""Create, watch and delete a stack in Heat. Each step is safe to repeat."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from django.utils import timezone

from designer.clouds.connection import CloudError
from designer.clouds.heat import Heat, Json
from designer.designs import storage
from designer.engine.hot import launch, submission
from designer.runs import targets
from designer.runs.job import MASK, Job
from designer.runs.models import Run

_POLL_SECONDS = 1
_PATIENCE = timedelta(minutes=15)


def step(job: Job) -> None:
    heat = targets.heat_of(job.deployment.target)
    try:
        if job.run.step == "watching":
            _watch(job, heat)
        elif job.run.action == Run.Action.CREATE:
            _create(job, heat)
        else:
            _delete(job, heat)
    except CloudError as error:
        since = job.run.failing_since or timezone.now()
        waited = timezone.now() - since
        if error.may_pass and waited < _PATIENCE:
            message = f"Trying again. {job.scrub(str(error))}"
            job.wait(min(30, 2 + waited.total_seconds() / 4), message=message, failing_since=since)
        else:
            job.fail(str(error))


def _tag(job: Job) -> str:
    return f"hotplate-{job.deployment.mark.hex}"


def _create(job: Job, heat: Heat) -> None:
    version, name = job.version, job.deployment.name
    stack_id = heat.find(name, _tag(job))  # an earlier worker may have got this far
    if not stack_id:
        body = submission.request_body(
            storage.files_of(version), version.root, version.environments
        )
        job.begin("submitting")
        try:
            stack_id = heat.create(
                name, body | {"parameters": job.values}, [*version.design.tags, _tag(job)]
            )
        except CloudError as error:
            if error.status != 409 or not (stack_id := heat.find(name, _tag(job))):
                raise
    job.wait(0, {"stack_id": stack_id}, step="watching")


def _delete(job: Job, heat: Heat) -> None:
    name = job.deployment.name
    stack_id = job.deployment.stack_id or heat.find(name, _tag(job))
    if (
        not stack_id
        or _show(heat, f"/stacks/{name}/{stack_id}")["stack_status"] == "DELETE_COMPLETE"
    ):
        job.succeed("There was no stack in the cloud.")
        return
    job.begin("deleting")
    heat.call("DELETE", f"/stacks/{name}/{stack_id}")
    job.wait(_POLL_SECONDS, {"stack_id": stack_id}, step="watching")


def _show(heat: Heat, path: str, *, outputs: bool = False) -> Json:
    try:
        return dict(heat.call("GET", path, resolve_outputs=outputs)["stack"])
    except CloudError as error:
        if error.status != 404:
            raise
        return {"stack_status": "DELETE_COMPLETE", "stack_status_reason": ""}


def _watch(job: Job, heat: Heat) -> None:
    path = f"/stacks/{job.deployment.name}/{job.deployment.stack_id}"
    stack, deleting = _show(heat, path), job.run.action == Run.Action.DELETE
    action, _, status = stack["stack_status"].partition("_")
    gone = stack["stack_status"] == "DELETE_COMPLETE"
    listed = [] if gone else heat.call("GET", f"{path}/resources")["resources"]
    # Heat stops listing a resource once it is deleted.
    resources = {
        name: {"status": "deleted", "reason": ""} for name in job.stack.resources if deleting
    }
    resources |= {own["resource_name"]: _state(job, own, deleting=deleting) for own in listed}
    if status == "IN_PROGRESS" or (deleting and action != "DELETE"):
        job.wait(_POLL_SECONDS, resources=resources)
    elif status == "FAILED":
        job.fail(stack["stack_status_reason"], resources=resources)
    elif deleting:
        job.succeed("The stack and its resources are deleted.", resources=resources)
    elif gone:
        job.fail("The stack was deleted outside Hotplate.", resources=resources)
    else:
        outputs = _show(heat, path, outputs=True).get("outputs") or []
        job.succeed("The stack is up.", _outputs(job, outputs), resources=resources)


def _state(job: Job, resource: Json, *, deleting: bool) -> dict[str, str]:
    action, _, status = resource["resource_status"].partition("_")
    state = status.lower()
    if action == "INIT" or (deleting and action != "DELETE"):
        state = "waiting"
    elif resource["resource_status"] == "DELETE_COMPLETE":
        state = "deleted"
    return {
        "status": state,
        "reason": job.scrub(resource["resource_status_reason"]) if state == "failed" else "",
    }


def _outputs(job: Job, outputs: list[Json]) -> list[dict[str, Any]]:
    hidden, order = (
        launch.revealing_outputs(job.stack),
        {name: n for n, name in enumerate(job.stack.outputs)},
    )
    return [
        {
            "name": own["output_key"],
            "value": MASK if own["output_key"] in hidden else job.scrub(own.get("output_value")),
            "error": job.scrub(own.get("output_error") or ""),
        }
        for own in sorted(outputs, key=lambda own: order.get(own["output_key"], 0))
    ]
