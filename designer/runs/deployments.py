"""Start a deployment, or its deletion."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone

from designer.accounts.models import AuditEntry, Role, User
from designer.accounts.sealing import seal
from designer.designs import storage, vault, versions
from designer.designs.models import Design, Version
from designer.designs.storage import ConflictError
from designer.engine.hot import codes, launch
from designer.engine.hot.check import check
from designer.engine.hot.cloud import NOT_ON_TARGET
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source.limits import InputError
from designer.runs import targets, tasks
from designer.runs.models import Deployment, Run, Target


class NotDeployableError(InputError):
    def __init__(self, diagnostics: list[Diagnostic], values: dict[str, str]) -> None:
        first = str(diagnostics[0]) if diagnostics else "{}: {}".format(*next(iter(values.items())))
        super().__init__(f"This cannot be deployed yet. {first}")
        self.diagnostics = diagnostics
        self.values = values


class NotApprovedError(ConflictError):
    pass


class Launch(NamedTuple):
    """A version with values that have passed the checks for a target."""

    version: Version
    target: Target
    values: dict[str, Any]
    shown: dict[str, Any]
    """The values that are not hidden."""


def prepare(user: User, version: Version, target: Target, given: dict[str, Any]) -> Launch:
    user.require(Role.DEPLOYER, version.design.project_id)
    versions.need_number(version)
    if target.project_id != version.design.project_id:
        raise InputError("The target belongs to another project.")
    held = {key: own for key, own in vault.held_for(version).items() if key not in given}
    values = held | given
    hidden = _check(user, version, target, values) | held.keys()
    shown = {key: value for key, value in values.items() if key not in hidden}
    return Launch(version, target, values, shown)


def deploy(user: User, own: Launch, name: str, is_approved: Callable[[Launch], bool]) -> Deployment:
    target = own.target
    deployment = Deployment(version=own.version, target=target, name=name, values=own.shown)
    deployment.sealed_values = seal(own.values)
    try:
        with transaction.atomic():
            # Under the lock that reviews take, so an approval cannot be withdrawn in between.
            Design.objects.select_for_update().get(id=own.version.design_id)
            if Target.objects.filter(id=target.id, protected=True).exists() and not is_approved(
                own
            ):
                raise NotApprovedError(
                    f"{target.name} is protected. This version and these values need approval."
                )
            deployment.save()
            _start(user, deployment, Run.Action.CREATE)
    except IntegrityError as error:
        raise ConflictError(f"{target.name} already has a deployment called {name}.") from error
    return deployment


def _check(user: User, version: Version, target: Target, values: dict[str, Any]) -> set[str]:
    """Returns the parameters whose values are hidden, here or in a template that gets them."""
    files, ignored = storage.files_of(version), version.design.project.ignored_rules

    def analyse(**options: Any) -> Any:
        return check(files, version.root, version.environments, ignore=ignored, **options)

    bare = analyse()
    if bare.stack is None:
        raise NotDeployableError(bare.errors, {})
    if problems := launch.problems(bare.stack, values):
        raise NotDeployableError([], problems)
    full = analyse(values=values, cloud=targets.cloud_of(target))
    if any(own.rule == NOT_ON_TARGET.id for own in full.errors):
        targets.refresh(user, target)  # what is remembered may be out of date
        full = analyse(values=values, cloud=targets.cloud_of(target))
    # Heat is never left to fetch a URL.
    if blocking := full.errors + [
        own for own in full.diagnostics if own.rule == codes.REMOTE_FILE.id
    ]:
        raise NotDeployableError(blocking, {})
    secrets = set(launch.secrets(full.stack))
    return {
        name
        for name, value in values.items()
        if full.stack.template.parameters[name].hidden or str(value) in secrets
    }


@transaction.atomic
def delete_stack(user: User, deployment: Deployment) -> Run:
    user.require(Role.DEPLOYER, deployment.target.project_id)
    deployment.refresh_from_db(from_queryset=Deployment.objects.select_for_update())
    if deployment.state in (Deployment.State.DELETED, Deployment.State.REHEARSED):
        raise InputError("There is nothing to delete.")
    running = deployment.runs.filter(status=Run.Status.RUNNING)
    if current := running.first():
        if current.action == Run.Action.DELETE:
            return current
        # While the request to create may still be under way, a stack could appear afterwards.
        stopped = running.exclude(step="submitting").update(
            status=Run.Status.CANCELLED, finished=timezone.now(), message="Stopped to delete."
        )
        if not stopped:
            raise ConflictError("The stack is being submitted. Try again in a moment.")
    deployment.state = Deployment.State.DELETING
    deployment.save(update_fields=["state"])
    return _start(user, deployment, Run.Action.DELETE)


def _start(user: User, deployment: Deployment, action: Run.Action) -> Run:
    run = deployment.runs.create(user=user, action=action)
    target, link = deployment.target, f"/deployments/{deployment.id}"
    subject = f"{deployment.name} on {target.name}, from {deployment.version}"
    AuditEntry.record(user, target.project_id, f"stack.{action}", subject, link)
    # If the broker is down, the sweeper wakes the run later.
    transaction.on_commit(lambda: tasks.wake(run.id), robust=True)
    return run
