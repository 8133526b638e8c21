"""Notice what has changed behind our back. It only reads.

Heat's own check action can mark a healthy resource as failed, and the next update replaces it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from designer.accounts.models import AuditEntry, Role, User
from designer.clouds.addresses import Json
from designer.engine.source.limits import InputError
from designer.runs import targets
from designer.runs.models import Deployment, Run

if TYPE_CHECKING:
    from designer.clouds.heat import Heat

_RETRY = timedelta(minutes=10)
_PARTS = {"template": "template", "files": "files", "environment": "parameters or environment"}


class Drift(NamedTuple):
    node: str
    finding: str


def _digests(definition: dict[str, Json]) -> dict[str, str]:
    texts = {name: json.dumps(own, sort_keys=True) for name, own in definition.items()}
    return {name: hashlib.sha256(own.encode()).hexdigest() for name, own in texts.items()}


def next_check(own: Deployment) -> datetime | None:
    return timezone.now() + timedelta(hours=own.drift_hours) if own.drift_hours else None


def fresh_start(own: Deployment, definition: dict[str, Json]) -> dict[str, Any]:
    """A deployment's fields once a run has succeeded."""
    fields: dict[str, Any] = {"drift": [], "drift_checked": None, "drift_due": next_check(own)}
    return fields | {"baseline": _digests(definition)}


def is_as_left(heat: Heat, own: Deployment) -> bool:
    """Heat holds the template, files and environment of the last successful run."""
    return bool(own.baseline == _digests(heat.definition(own.path)))


def request(user: User, deployment: Deployment) -> None:
    user.require(Role.DEPLOYER, deployment.target.project_id)
    if (
        not Deployment.live()
        .filter(id=deployment.id)
        .exclude(stack_id="")
        .update(drift_due=timezone.now())
    ):
        raise InputError("There is no stack to check.")


def claim_due() -> Iterator[int]:
    """The retry is booked first, so a lost message only delays a check."""
    due = Deployment.objects.filter(drift_due__lte=timezone.now()).exclude(
        runs__status__in=Run.OPEN
    )
    for id, when in due.values_list("id", "drift_due")[:5]:
        if Deployment.objects.filter(id=id, drift_due=when).update(
            drift_due=timezone.now() + _RETRY
        ):
            yield id


def check(deployment_id: int) -> None:
    own = Deployment.live().filter(id=deployment_id).first()
    if own is None:
        return
    last = own.runs.all()[0]
    try:
        found = list(_findings(targets.heat_of(own.target), own))
    except InputError:
        found = [Drift("", "The cloud could not be asked. Test the target.")]
    with transaction.atomic():
        own.refresh_from_db(from_queryset=Deployment.objects.select_for_update())
        if last.status in Run.OPEN or own.runs.first() != last:
            return  # what was seen may be that run's doing
        before, own.drift = own.drift, [row._asdict() for row in found]
        own.drift_checked, own.drift_due = timezone.now(), next_check(own)
        own.save(update_fields=["drift", "drift_checked", "drift_due"])
        if found and own.drift != before:
            subject = f"{own.name} on {own.target}: {found[0].node} {found[0].finding}"
            AuditEntry.objects.create(
                project=own.target.project, action="stack.drifted", subject=subject, link=own.link
            )


def _findings(heat: Heat, own: Deployment) -> Iterator[Drift]:
    from designer.clouds import facts

    if heat.show(own.path)["stack_status"] == "DELETE_COMPLETE":
        yield Drift("", "The stack was deleted outside Hotplate.")
        return
    # After a failed run, Heat holds what that run sent, and not the baseline.
    held = heat.definition(own.path) if own.state == Deployment.State.ACTIVE else {}
    for name, digest in _digests(held).items():
        if digest != own.baseline.get(name, digest):
            yield Drift("", f"Someone changed its {_PARTS[name]} outside Hotplate.")
    for name, row in heat.resources(own.path).items():
        if facts.is_missing(heat.connection, row["resource_type"], row["physical_resource_id"]):
            yield Drift(name, "It no longer exists in the cloud.")
        elif row["resource_status"].endswith("FAILED"):
            yield Drift(name, "Heat has it as failed, so the next update replaces it.")
