"""Set up a target, test it, and remember what it has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from designer.accounts.models import AuditEntry, Role, User
from designer.accounts.sealing import seal, unseal
from designer.clouds import config
from designer.engine.hot.cloud import Cloud
from designer.engine.placement import inventory
from designer.engine.source.cache import Cache
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.runs import machines
from designer.runs.models import Deployment, Target

if TYPE_CHECKING:
    from designer.clouds.heat import Heat

_clouds: Cache[Cloud] = Cache(50)
_connections: Cache[Heat] = Cache(50)


def configure(user: User, target: Target, given: dict[str, Any]) -> None:
    user.require(Role.ADMIN, target.project_id)
    if text := given.get("inventory"):
        inventory.read("inventory", File(text.encode()))
    target.inventory = given.get("inventory", target.inventory)
    target.pins_hosts = given.get("pins_hosts", target.pins_hosts)
    if given.keys() <= {"protected", "inventory", "pins_hosts"}:  # Rehearsal has these too
        _save(user, target, given)
        return
    if not target.id and given.get("kind") == Target.Kind.SSH:
        target.kind = Target.Kind.SSH
    if target.kind == Target.Kind.SSH:
        target.name = given.get("name") or target.name
        machines.register(target, given.get("machines", target.machines))
        _save(user, target, given)
        return
    need_cloud(target)
    if target.id and (live := Deployment.live().filter(target=target).first()):
        _need_same_place(target, given, live)
    if text := given.get("clouds_yaml"):
        access = config.read(text, given.get("cloud", ""))
        target.sealed_auth, target.auth_url = seal(access.auth), access.auth["auth_url"]
        target.region, target.interface = access.region[:255], access.interface[:20]
    elif not target.sealed_auth:
        raise InputError("Paste the cloud's clouds.yaml.")
    for name in ("name", "region", "interface"):
        setattr(target, name, given.get(name) or getattr(target, name))
    target.limits = given.get("limits", target.limits)
    target.ca_bundle = given.get("ca_bundle", target.ca_bundle)
    if target.ca_bundle:
        config.check_ca_bundle(target.ca_bundle)
    _save(user, target, given)


def _need_same_place(target: Target, given: dict[str, Any], live: Deployment) -> None:
    """Elsewhere its stacks would look deleted, and a run would build them a second time."""
    text, old = given.get("clouds_yaml"), unseal(target.sealed_auth)
    new = config.read(text, given.get("cloud", "")) if text else config.Access(old, target.region)
    shared = {"project_name", "project_id"} & old.keys() & new.auth.keys()
    moved = (given.get("region") or new.region) != target.region and target.region
    if moved or any(old[key] != new.auth[key] for key in shared):
        raise InputError(
            f"{live.name} is deployed here. For another project or region, add a target."
        )


def _save(user: User, target: Target, given: dict[str, Any]) -> None:
    target.protected = given.get("protected", target.protected)
    try:
        with transaction.atomic():
            target.save()
            state = "protected" if target.protected else "not protected"
            AuditEntry.record(user, target.project_id, "target.saved", f"{target.name}, {state}")
    except IntegrityError as error:
        raise InputError(f"There is already a target called {target.name}.") from error


def need_cloud(target: Target) -> None:
    if target.kind != Target.Kind.OPENSTACK:
        raise InputError(f"{target} is not a cloud.")


def _need_own(target: Target) -> None:
    if target.kind == Target.Kind.REHEARSAL:
        raise InputError("Rehearsal is built in, and has no cloud or settings.")


def heat_of(target: Target, *, fresh: bool = False) -> Heat:
    """Connections are kept, so that polling does not sign in each time.

    A connection remembers each service that it could not find, so a `fresh` one replaces it.
    """
    from designer.clouds.connection import connect  # the SDK is slow to import
    from designer.clouds.heat import Heat

    key = target.sealed_auth, target.region, target.interface, target.ca_bundle
    if not fresh and (kept := _connections.get(key)):
        return kept
    return _connections.put(key, Heat(connect(config.Access(unseal(key[0]), *key[1:]))))


def secrets_of(target: Target) -> list[str]:
    auth = unseal(target.sealed_auth) if target.sealed_auth else {}
    return [auth[key] for key in config.SECRET_KEYS if key in auth]


def test(user: User, target: Target) -> None:
    user.require(Role.DEPLOYER, target.project_id)
    _need_own(target)
    try:
        for own in target.machines:
            machines.connect(target, own["name"]).check()
        if target.kind == Target.Kind.OPENSTACK:
            heat_of(target, fresh=True).check_can_create()
            refresh(user, target)
        target.problem = ""
    except InputError as error:
        target.problem = str(error)
    target.checked = timezone.now()
    target.save(update_fields=["problem", "checked"])


def refresh(user: User, target: Target) -> None:
    from designer.clouds import facts

    user.require(Role.EDITOR, target.project_id)
    need_cloud(target)
    target.facts = facts.gather(heat_of(target, fresh=True).connection)
    target.checked = timezone.now()
    target.save(update_fields=["facts", "checked"])


def cloud_of(target: Target) -> Cloud | None:
    if target.kind != Target.Kind.OPENSTACK:
        return None
    key = target.id, target.name, target.checked, repr(target.limits)
    return _clouds.get(key) or _clouds.put(
        key, Cloud(target.name, target.facts | {"limits": target.limits})
    )


def remove(user: User, target: Target) -> None:
    user.require(Role.ADMIN, target.project_id)
    _need_own(target)
    if live := Deployment.live().filter(target=target).first():
        raise InputError(f"The stack {live.name} is still on this target. Delete it first.")
    with transaction.atomic():
        AuditEntry.record(user, target.project_id, "target.removed", target.name)
        target.delete()
