"""Deploy, with the approval that a protected target asks for."""

from __future__ import annotations

import json
from typing import Any

from django.db import transaction

from designer.accounts.models import User
from designer.accounts.sealing import unseal
from designer.designs import versions
from designer.designs.models import Version
from designer.engine.source.limits import InputError
from designer.reviews import approvals, proposing
from designer.reviews.models import ChangeRequest
from designer.reviews.proposing import Heading
from designer.runs import deployments, launches
from designer.runs.launches import Launch
from designer.runs.models import Deployment, Run, Target

_STATE = ChangeRequest.State


def create(
    user: User,
    version: Version,
    target: Target,
    name: str,
    values: dict[str, Any],
    key: str = "",
    **settings: Any,
) -> Run:
    launch = launches.prepare(user, version, target, name, values)
    return deployments.create(user, launch, _is_approved, key, **settings)


def update(
    user: User,
    deployment: Deployment,
    version: Version | None = None,
    values: dict[str, Any] | None = None,
    like: Run | None = None,
    key: str = "",
) -> Run:
    """With the saved values or, to retry or roll back, with the inputs of the run `like`."""
    if like and like.deployment_id != deployment.id:
        raise InputError("That run belongs to another deployment.")
    source = like or deployment
    launch = launches.prepare(
        user, version or source.version, deployment.target, deployment.name, values or {}, source
    )
    return deployments.update(user, deployment, launch, _is_approved, key)


def _is_approved(launch: Launch) -> bool:
    """One request may approve the version with the values, or each may have had its own."""
    version, reviewed = launch.version, versions.is_approved(launch.version)
    if reviewed and not launch.values:
        return True  # its environments are part of it, so there is no other input
    asked = ChangeRequest.objects.filter(
        design=version.design_id, target=launch.target, stack_name=launch.name
    ).exclude(state=_STATE.CLOSED)
    for request in asked if reviewed else asked.filter(current__digest=version.digest):
        same = _text(unseal(request.sealed_values)["all"]) == _text(launch.values)
        if same and not approvals.standing(request).obstacle:
            if request.current.digest == version.digest:
                request.state = _STATE.DEPLOYED
                request.save()
            return True
    return False


def _existing(version: Version, target: Target, name: str) -> Deployment | None:
    rows = target.deployments.filter(name=name, version__design=version.design_id)
    return rows.exclude(state__in=Deployment.ENDED).first()


def _text(values: dict[str, Any]) -> str:
    """Python holds 1 and True equal, and Heat does not."""
    return json.dumps(values, sort_keys=True)


def deploy_request(user: User, request: ChangeRequest) -> Run:
    user.require(approvals.role_for(request), request.design.project_id)
    if request.target is None:
        raise InputError("This request asks for a change, not for a deployment.")
    place = request.current, request.target, request.stack_name
    values, key = unseal(request.sealed_values)["given"], f"request-{request.id}"
    if own := _existing(*place):
        return update(user, own, request.current, dict.fromkeys(own.values) | values, key=key)
    return create(user, *place, values, key)


def ask(
    user: User,
    version: Version,
    target: Target,
    name: str,
    values: dict[str, Any],
    reviewers: list[str],
    like: Run | None = None,
) -> ChangeRequest:
    own = _existing(version, target, name)
    if like and like.deployment != own:
        raise InputError("That run belongs to another deployment.")
    launch = launches.prepare(user, version, target, name, values, like or own)
    if not target.protected:
        raise InputError(f"{target.name} is not protected, so it needs no approval.")
    title = f"Deploy version {version.number} to {target.name} as {name}"[:200]
    with transaction.atomic():
        request = proposing.create(
            user, version, Heading(title, "", reviewers), target=target, stack_name=name,
            values=launch.shown,
            sealed_values=launch.sealed,
        )  # fmt: skip
        if not versions.is_approved(version):  # then this approves its contents too
            wrote = User.objects.filter(contributed_to__revisions=version.previous_id or 0)
            request.contributors.add(version.author, *wrote)
    return request
