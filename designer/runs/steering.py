"""What a person can do to a run that is under way."""

from __future__ import annotations

from urllib.parse import quote

from django.db import transaction
from django.utils import timezone

from designer.accounts.models import Role, User
from designer.designs.storage import ConflictError
from designer.engine.source.limits import InputError
from designer.runs import deployments, targets
from designer.runs.models import Deployment, Run


def _lock(user: User, run: Run) -> Run:
    user.require(Role.DEPLOYER, run.deployment.target.project_id)
    current = deployments.lock(run.deployment)
    if current != run:
        raise ConflictError("This run has ended.")
    assert current
    return current


@transaction.atomic
def confirm(user: User, run: Run, plan_digest: str) -> None:
    """The worker makes the plan again, and goes on only if it comes out the same."""
    run = _lock(user, run)
    if run.confirmed == plan_digest:
        return
    if run.status != Run.Status.WAITING or plan_digest != run.plan_digest:
        raise ConflictError("The plan has changed. Look at it again.")
    run.status, run.confirmed, run.message = Run.Status.RUNNING, plan_digest, ""
    run.due = run.progressed = timezone.now()
    run.save()
    deployments.audit(user, run, "run.confirmed")
    deployments.wake_later(run)


@transaction.atomic
def cancel(user: User, run: Run) -> None:
    run = _lock(user, run)
    if run.action == Run.Action.DELETE:
        raise InputError("A deletion cannot be cancelled.")
    deployments.audit(user, run, "run.cancelled")
    if run.submitted:
        Run.objects.filter(id=run.id).update(cancelling=True)
        return
    deployments.end(run, "Cancelled before anything was changed.")
    Deployment.objects.filter(id=run.deployment_id, state="creating").update(state="failed")


def clear_hook(user: User, run: Run, resource: str) -> None:
    with transaction.atomic():
        own = _lock(user, run).resources.get(resource, {})
    if not own.get("hook"):
        raise InputError(f"{resource} is not paused at a hook.")
    path = f"{own['stack']}/resources/{quote(resource.rpartition('/')[2], safe='')}/signal"
    targets.heat_of(run.deployment.target).call("POST", path, {"unset_hook": own["hook"]})
    deployments.audit(user, run, "run.hook-cleared")
