"""A target's machines: registering them, reaching them, and lending them to deployments."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from designer.accounts.sealing import seal, unseal
from designer.engine.source.limits import InputError
from designer.engine.tosca.running.world import machine_of
from designer.engine.tosca.things import Instance
from designer.runs.models import Deployment, Target

if TYPE_CHECKING:
    from designer.clouds.ssh import Connection

_open: dict[Any, Connection] = {}
_lock = threading.Lock()
_MOST_OPEN = 300


def register(target: Target, listed: list[dict[str, Any]]) -> None:
    from designer.clouds import ssh  # slow to import

    for own in listed:
        try:
            ssh.host_key(own["host_key"])
        except InputError as error:
            raise InputError(f"{own['name']}: {error}") from error
    names = {own["name"] for own in listed}
    if len(names) < len(listed):
        raise InputError("Two machines have the same name.")
    for deployment in Deployment.live().filter(target=target.id):
        if gone := set(deployment.machines.values()) - names:
            raise InputError(f"{deployment.name} runs on {min(gone)}, so that machine must stay.")
    if not target.sealed_auth:
        private, target.public_key = ssh.new_key()
        target.sealed_auth = seal({"private_key": private})
    target.machines = [dict(own) for own in listed]


def connect(target: Target, name: str) -> Connection:
    from designer.clouds import ssh

    machine = next(ssh.Machine(**own) for own in target.machines if own["name"] == name)
    key = machine, target.public_key
    if (kept := _open.get(key)) and kept.is_open:
        return kept
    fresh = ssh.Connection(machine, unseal(target.sealed_auth)["private_key"])
    with _lock:
        if (kept := _open.get(key)) and kept.is_open:
            fresh.close()
            return kept
        if len(_open) >= _MOST_OPEN:
            _open.pop(next(iter(_open))).close()
        _open[key] = fresh
    return fresh


def assign(target: Target, own: Deployment | None, instances: Iterable[Instance]) -> dict[str, str]:
    """Each keeps the machine that it has. No machine serves two instances, or two deployments."""
    held = dict(own.machines) if own else {}
    others = Deployment.live().filter(target=target).exclude(id=own.id if own else 0)
    taken = {
        *held.values(),
        *(name for each in others.values_list("machines", flat=True) for name in each.values()),
    }
    free: dict[str, list[str]] = {}
    for machine in reversed(target.machines):
        if machine["name"] not in taken:
            free.setdefault(machine.get("node", ""), []).append(machine["name"])
    for instance in instances:
        if machine_of(instance) is instance and str(instance) not in held:
            pool = free.get(instance.node.name) or free.get("")
            if not pool:
                raise InputError(f"{target} has no free machine for {instance}. Register another.")
            held[str(instance)] = pool.pop()
    return held
