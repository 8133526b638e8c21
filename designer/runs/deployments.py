"""Start runs: one at a time for a deployment, and one for a request however often it is sent."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from designer.accounts.models import AuditEntry, Role, User
from designer.accounts.sealing import seal, unseal
from designer.designs.models import Design
from designer.designs.storage import ConflictError
from designer.engine.source.limits import InputError
from designer.runs import drift, tasks
from designer.runs.launches import Launch
from designer.runs.models import Deployment, Run, Target

Approval = Callable[[Launch], bool]


class NotApprovedError(ConflictError):
    pass


def create(user: User, launch: Launch, is_approved: Approval, key: str, **settings: Any) -> Run:
    deployment = Deployment(
        version=launch.version, target=launch.target, name=launch.name, values=launch.shown,
        sealed_values=seal(launch.given), **settings,
    )  # fmt: skip
    try:
        with transaction.atomic():
            if repeated := _admit(user, launch, is_approved, key):
                return repeated
            deployment.save()
            return _launch(user, deployment, launch, Run.Action.CREATE, key)
    except IntegrityError as error:
        message = f"{launch.target} already has a deployment called {launch.name}. Update that one."
        raise ConflictError(message) from error


@transaction.atomic
def update(
    user: User, deployment: Deployment, launch: Launch, is_approved: Approval, key: str
) -> Run:
    if launch.version.design_id != deployment.version.design_id:
        raise InputError("That version belongs to another design.")
    if repeated := _admit(user, launch, is_approved, key):
        return repeated
    if current := lock(deployment):
        same = current.version == launch.version and current.action != Run.Action.DELETE
        if same and unseal(current.sealed_values)["all"] == launch.values:
            return current
        if current.status != Run.Status.WAITING:
            raise ConflictError("Another run is under way. Wait for it, or cancel it.")
        end(current, "Its inputs were replaced by those of a later run.")
    is_new = deployment.target.kind == Target.Kind.OPENSTACK and not deployment.stack_id
    return _launch(
        user, deployment, launch, Run.Action.CREATE if is_new else Run.Action.UPDATE, key
    )


def _admit(user: User, launch: Launch, is_approved: Approval, key: str) -> Run | None:
    """Under the lock that reviews take, so an approval cannot be withdrawn in between."""
    Design.objects.select_for_update().get(id=launch.version.design_id)
    same = {"deployment__target": launch.target, "deployment__name": launch.name}
    if key and (repeated := Run.objects.filter(key=key, user=user, **same).first()):
        if repeated.version != launch.version:
            raise ConflictError("That key was used for another version.")
        return repeated
    if Target.objects.filter(id=launch.target.id, protected=True) and not is_approved(launch):
        message = f"{launch.target} is protected. This version and these values need approval."
        raise NotApprovedError(message)
    return None


def _launch(user: User, deployment: Deployment, launch: Launch, action: str, key: str) -> Run:
    inputs = {
        "version": launch.version,
        "values": launch.shown,
        "sealed_values": launch.sealed,
        "compiled": launch.compiled,
    }
    return _start(user, deployment, action=action, key=key, **inputs)


def _start(user: User, deployment: Deployment, **fields: Any) -> Run:
    run = deployment.runs.create(user=user, **fields)
    audit(user, run, f"stack.{run.action}")
    wake_later(run)
    return run


def wake_later(run: Run) -> None:
    """If the broker is down, the sweeper wakes the run."""
    transaction.on_commit(lambda: tasks.wake(run.id), robust=True)


def audit(user: User, run: Run, action: str) -> None:
    own = run.deployment
    subject = f"{own.name} on {own.target}, from {run.version}"
    AuditEntry.record(user, own.target.project_id, action, subject, own.link)


def lock(deployment: Deployment) -> Run | None:
    """Returns its open run. Workers lock in the same order."""
    deployment.refresh_from_db(from_queryset=Deployment.objects.select_for_update())
    if deployment.state in Deployment.ENDED:
        raise InputError(f"This deployment is {deployment.state}.")
    return deployment.runs.select_for_update().filter(status__in=Run.OPEN).first()


def end(run: Run, message: str) -> None:
    run.status, run.finished, run.message = Run.Status.CANCELLED, timezone.now(), message
    run.save(update_fields=["status", "finished", "message"])


@transaction.atomic
def delete_stack(user: User, deployment: Deployment, name: str) -> Run:
    user.require(Role.DEPLOYER, deployment.target.project_id)
    if name != deployment.name:
        raise InputError(f"To delete it, give its name: {deployment.name}.")
    current = lock(deployment)
    if current and current.action == Run.Action.DELETE and not current.stalled:
        return current
    # While a request to create may still be under way, a stack could appear afterwards.
    if current and current.step == "submitting":
        raise ConflictError("The stack is being submitted. Try again in a moment.")
    if current:
        end(current, "Stopped to delete.")
    deployment.state = Deployment.State.DELETING
    deployment.save(update_fields=["state"])
    runs = deployment.runs.all()
    last = runs.filter(submitted=True).first() or runs[0]
    inputs = {key: getattr(last, key) for key in ("version", "values", "sealed_values", "compiled")}
    return _start(user, deployment, action=Run.Action.DELETE, **inputs)


@transaction.atomic
def configure(user: User, deployment: Deployment, given: dict[str, Any]) -> None:
    user.require(Role.DEPLOYER, deployment.target.project_id)
    lock(deployment)
    for name, value in given.items():
        setattr(deployment, name, value)
    if "drift_hours" in given and deployment.stack_id:
        deployment.drift_due = drift.next_check(deployment)
    deployment.save(update_fields=[*given, "drift_due"])
    audit(user, deployment.runs.all()[0], "stack.configured")


@transaction.atomic
def detach(user: User, deployment: Deployment) -> None:
    user.require(Role.DEPLOYER, deployment.target.project_id)
    if current := lock(deployment):
        end(current, "No longer watched: the deployment was detached.")
    deployment.state, deployment.drift_due = Deployment.State.DETACHED, None
    deployment.save(update_fields=["state", "drift_due"])
    audit(user, deployment.runs.all()[0], "stack.detached")
