"""Deploy, with the approval that a protected target asks for."""

from __future__ import annotations

import json
from typing import Any

from django.db import transaction

from designer.accounts.models import User
from designer.accounts.sealing import seal, unseal
from designer.designs import versions
from designer.designs.models import Version
from designer.engine.source.limits import InputError
from designer.reviews import approvals, proposing
from designer.reviews.models import ChangeRequest
from designer.reviews.proposing import Heading
from designer.runs import deployments
from designer.runs.deployments import Launch
from designer.runs.job import MASK
from designer.runs.models import Deployment, Target

_STATE = ChangeRequest.State


def deploy(
    user: User, version: Version, target: Target, name: str, values: dict[str, Any]
) -> Deployment:
    def is_approved(launch: Launch) -> bool:
        if not launch.values and versions.is_approved(version):
            return True  # its environments are part of it, so there is no other input
        asked = ChangeRequest.objects.filter(
            design=version.design_id, current__digest=version.digest, target=target, stack_name=name
        )
        for request in asked.exclude(state=_STATE.CLOSED):
            same = _text(unseal(request.sealed_values)) == _text(launch.values)
            if same and not approvals.standing(request).obstacle:
                request.state = _STATE.DEPLOYED
                request.save()
                return True
        return False

    return deployments.deploy(
        user, deployments.prepare(user, version, target, values), name, is_approved
    )


def _text(values: dict[str, Any]) -> str:
    """Python holds 1 and True equal, and Heat does not."""
    return json.dumps(values, sort_keys=True)


def deploy_request(user: User, request: ChangeRequest) -> Deployment:
    user.require(approvals.role_for(request), request.design.project_id)
    if request.target is None:
        raise InputError("This request asks for a change, not for a deployment.")
    values = unseal(request.sealed_values)
    return deploy(user, request.current, request.target, request.stack_name, values)


def ask(
    user: User,
    version: Version,
    target: Target,
    name: str,
    values: dict[str, Any],
    reviewers: list[str],
) -> ChangeRequest:
    launch = deployments.prepare(user, version, target, values)
    if not target.protected:
        raise InputError(f"{target.name} is not protected, so it needs no approval.")
    title = f"Deploy version {version.number} to {target.name} as {name}"[:200]
    with transaction.atomic():
        request = proposing.create(
            user, version, Heading(title, "", reviewers), target=target, stack_name=name,
            values=dict.fromkeys(launch.values, MASK) | launch.shown,
            sealed_values=seal(launch.values),
        )  # fmt: skip
        if not versions.is_approved(version):  # then this approves its contents too
            wrote = User.objects.filter(contributed_to__revisions=version.previous_id or 0)
            request.contributors.add(version.author, *wrote)
    return request
