"""Heat's limits on a stack's size, and a target's quotas."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

from designer.engine.hot.cloud import HEAT_LIMITS, Cloud
from designer.engine.hot.rules.hooks import on_stack
from designer.engine.hot.values import maps
from designer.engine.model.diagnostics import rule
from designer.engine.source.tree import Part, plain

if TYPE_CHECKING:
    from designer.engine.hot.instances import Instance
    from designer.engine.hot.stack import Stack

SIZE = rule("size-limit", "warning", "The stack is past Heat's size limits: an error on a target.")
QUOTA = rule("quota", "warning", "A new stack needs more than the target's quota has left.")
_COUNTED = {
    "OS::Nova::Server": "servers",
    "OS::Nova::ServerGroup": "server groups",
    "OS::Cinder::Volume": "volumes",
    "OS::Neutron::Net": "networks",
    "OS::Neutron::Subnet": "subnets",
    "OS::Neutron::Port": "ports",
    "OS::Neutron::Router": "routers",
    "OS::Neutron::FloatingIP": "floating IPs",
    "OS::Neutron::SecurityGroup": "security groups",
}


@on_stack
def check(stack: Stack) -> None:
    if stack.scope.depth or not stack.template.resources:
        return
    run, template = stack.scope.run, stack.template
    cloud, key = run.cloud, template.root.entries[template.words.resources].key
    limits = cloud.limits if cloud else HEAT_LIMITS
    total = usage(stack, cloud)
    sent = {path: file for path in run.reachable if (file := run.files.get(path))}
    sizes = {
        path: _size_as_sent(own.document.bases)
        if (own := run.sources.get(path))
        else len(file.data)
        for path, file in sent.items()
    }
    for amount, limit, what in (
        (total["resources"], "resources", "resources, with the nested ones"),
        (
            max(sizes[path] for path in run.sources if path in sizes),
            "template_bytes",
            "bytes in one template",
        ),
        (sum(sizes.values()), "request_bytes", "bytes in all files"),
    ):
        if amount > limits[limit]:
            allows = f"{cloud.name} allows" if cloud else "By default, Heat allows"
            message = f"This has {amount:,} {what}. {allows} {limits[limit]:,}."
            stack.found.add(SIZE, key, message, "error" if cloud else None)
    for what, free in cloud.quotas.items() if cloud else ():
        if cloud and total[what] > free:
            message = (
                f"A new stack needs {total[what]:,} {what}, and {cloud.name} has {free:,} left."
            )
            stack.found.add(QUOTA, key, message)


def _size_as_sent(parts: dict[Part, int]) -> int:
    """Templates travel as JSON, with no comments. Measured only where it could matter."""
    if sum(len(part.text) for part in parts) < HEAT_LIMITS["template_bytes"] * 0.7:
        return sum(len(part.text) for part in parts)
    for part in parts:
        if SIZE not in part.memo:
            part.memo[SIZE] = len(json.dumps(plain(part.root)))
    return sum(part.memo[SIZE] for part in parts)


def usage(stack: Stack, cloud: Cloud | None) -> Counter[str]:
    return _usage(stack, cloud, {})


def _usage(stack: Stack, cloud: Cloud | None, known: dict[Stack, Counter[str]]) -> Counter[str]:
    """The least that the stack needs: what is conditional or not known counts as nothing."""
    if stack not in known:
        total = known[stack] = Counter()
        built = [
            own for res in stack.resources.values() for own in res.instances if not own.dormant
        ]
        total["resources"] = sum(own.copies or 0 for own in built)
        for instance in built if cloud else ():
            for what, amount in _needs(instance, cloud).items():
                total[what] += amount * (instance.copies or 0)
        for instance, nested in stack.nested:
            for what, amount in _usage(nested, cloud, known).items():
                total[what] += amount * (instance.copies or 0)
    return known[stack]


def _needs(instance: Instance, cloud: Cloud | None) -> dict[str, int]:
    what, values = _COUNTED.get(instance.type.name), instance.properties or {}
    needs = {what: 1} if what else {}
    if what == "volumes" and isinstance(values.get("size"), int):
        needs["GB of volumes"] = values["size"]
    if what == "servers" and cloud:
        name = values.get("flavor")
        flavor = cloud.objects.get("nova.flavor", {}).get(name, {}) if isinstance(name, str) else {}
        needs |= {"cores": flavor.get("vcpus", 0), "MB of RAM": flavor.get("ram", 0)}
        needs["ports"] = sum("port" not in own for own in maps(values.get("networks")))
    return needs
