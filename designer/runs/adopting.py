"""Make a design and a deployment of a stack that is already running. The stack is only read."""

from __future__ import annotations

from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone

from designer.accounts.models import Role, User
from designer.accounts.sealing import seal
from designer.designs import importing
from designer.designs.storage import ConflictError
from designer.designs.vault import Handling
from designer.engine.hot import launch, retrieval
from designer.engine.source.limits import InputError
from designer.runs import deployments, drift, progress, targets
from designer.runs.job import Job
from designer.runs.launches import MASK
from designer.runs.models import Deployment, Run, Target


class Candidate(NamedTuple):
    id: str
    name: str
    status: str


def candidates(user: User, target: Target) -> list[Candidate]:
    user.require(Role.DEPLOYER, target.project_id)
    targets.need_cloud(target)
    live = Deployment.live().values_list("stack_id", "mark")
    owned = {word for id, mark in live for word in (id, Deployment.tag_for(mark))}
    return [
        Candidate(own["id"], own["stack_name"], own["stack_status"])
        for own in targets.heat_of(target).stacks()
        if owned.isdisjoint([own["id"], *(own.get("tags") or ())])
    ]


def adopt(user: User, target: Target, stack_id: str, secrets: Handling) -> Deployment:
    from designer.runs.drivers import watching

    found = next((own for own in candidates(user, target) if own.id == stack_id), None)
    if found is None:
        raise InputError("The target has no such stack, or a deployment already owns it.")
    if found.status.endswith("IN_PROGRESS"):
        raise ConflictError(f"The stack is {found.status}. Import it once Heat is done.")
    heat = targets.heat_of(target)
    own = Deployment(target=target, name=found.name, stack_id=stack_id)
    stack, listed = heat.show(own.path, outputs=True), heat.resources(own.path)
    held = heat.definition(own.path)
    got = retrieval.as_design(held["template"], held["files"], held["environment"], MASK)
    own.tags = [tag for tag in stack.get("tags") or () if not tag.startswith("hotplate-")]
    own.timeout, own.rollback = stack.get("timeout_mins") or 60, not stack["disable_rollback"]
    own.kept, own.file_keys, own.sealed_values = got.kept, got.keys, seal(got.values)
    own.state = "failed" if found.status.endswith("FAILED") else "active"
    for name, value in drift.fresh_start(own, held).items():
        setattr(own, name, value)
    try:
        with transaction.atomic():
            design = importing.import_design(
                user, target.project, got.files, found.name, "", secrets
            )
            assert design.head
            own.version = design.head
            run = Run(
                deployment=own, user=user, action=Run.Action.IMPORT, version=own.version,
                sealed_values=seal({"given": got.values, "all": got.values}), submitted=True,
                status=Run.Status.SUCCEEDED, step="done", finished=timezone.now(),
            )  # fmt: skip
            hidden = set(launch.secrets(Job(run).stack))
            run.values = own.values = {
                k: MASK if str(v) in hidden else v for k, v in got.values.items()
            }
            own.save()
            run.deployment = own
            run.save()
            job = Job(run)
            run.resources = progress.advance({}, listed, [], run.action, job.scrub)
            own.sealed_outputs = seal(watching.outputs(job, stack))
            own.save()
            run.save()
            deployments.audit(user, run, "stack.imported")
    except IntegrityError as error:
        raise ConflictError(f"{target} already has a deployment called {found.name}.") from error
    return own
