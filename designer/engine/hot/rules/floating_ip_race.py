"""Neutron refuses a floating IP until the port's subnet has a route to the outside.

Heat orders the two only when the port names the subnet in its `fixed_ips`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from designer.engine.hot.rules.hooks import on_stack
from designer.engine.hot.values import Unknown, identity, maps
from designer.engine.model import budget
from designer.engine.model.diagnostics import Fix, rule

if TYPE_CHECKING:
    from designer.engine.hot.resources import Resource
    from designer.engine.hot.stack import Stack

RULE = rule(
    "floating-ip-race", "warning", "Nothing orders a floating IP after its router interface."
)
_FREE = 100
_ATTACHED_BY = {
    "OS::Neutron::FloatingIP": "port_id",
    "OS::Neutron::FloatingIPAssociation": "port_id",
    "OS::Neutron::FloatingIPPortForward": "internal_port",
    "OS::Nova::FloatingIPAssociation": "server_id",
}


@on_stack
def check(stack: Stack) -> None:
    interfaces: dict[Hashable, list[str]] = defaultdict(list)
    for interface in stack.built("OS::Neutron::RouterInterface"):
        for place in _reached_by(stack, interface):
            interfaces[place].append(interface.name)
    for resource, places in _addresses(stack) if interfaces else ():
        wanted = [name for place in places for name in interfaces.get(place, ())]
        if wanted and not _waits_for(stack, resource.name, set(wanted)):
            operation = {"op": "depend", "name": resource.name, "on": wanted[0]}
            message = (
                f"Nothing makes {resource.name} wait for {wanted[0]}, "
                "so attaching the floating IP fails now and then."
            )
            fix = Fix(f"Add depends_on: {wanted[0]}", operation)
            stack.found.add(RULE, resource.pair.key, message, fix=fix)


def _addresses(stack: Stack) -> Iterator[tuple[Resource, list[Hashable]]]:
    for type_name, key in _ATTACHED_BY.items():
        for resource in stack.built(type_name):
            yield resource, list(_places(stack, resource.properties.get(key)))
    for server in stack.built("OS::Nova::Server"):
        for network in maps(server.properties.get("networks")):
            if network.get("floating_ip"):
                yield server, list(_places_of_nic(stack, network))


def _named(stack: Stack, value: Any) -> Resource | None:
    return stack.resources.get(value.resource) if type(value) is Unknown else None


def _reached_by(stack: Stack, interface: Resource) -> set[Hashable]:
    """The subnet, and its network, as a port may name either."""
    value = interface.properties.get("subnet")
    places = {identity(value), *_places(stack, interface.properties.get("port"))}
    subnets = [stack.resources[own] for own in places if own in stack.resources]
    places |= {identity(own.properties.get("network")) for own in subnets}
    return places - {None, ""}


def _places(stack: Stack, value: Any) -> Iterator[Hashable]:
    """The subnets of a port or a server; failing that, its networks."""
    resource = _named(stack, value)
    if resource and resource.is_a("OS::Neutron::Port"):
        subnets = [
            own["subnet"] for own in maps(resource.properties.get("fixed_ips")) if own.get("subnet")
        ]
        yield from map(identity, subnets or [resource.properties.get("network")])
    elif resource and resource.is_a("OS::Nova::Server"):
        for network in maps(resource.properties.get("networks")):
            yield from _places_of_nic(stack, network)


def _places_of_nic(stack: Stack, network: dict[str, Any]) -> Iterator[Hashable]:
    port = _named(stack, network.get("port"))
    if port and port.is_a("OS::Neutron::Port"):
        yield from _places(stack, network["port"])
    else:
        yield identity(network.get("subnet") or network.get("network"))


def _waits_for(stack: Stack, name: str, wanted: set[str]) -> bool:
    needs = stack.possible_needs
    pending: list[str | int] = [name]
    seen = set(pending)
    for current in pending:
        fresh = [own for own in needs.get(current, ()) if own not in seen]
        if not wanted.isdisjoint(fresh):
            return True
        seen.update(fresh)
        pending += fresh
        if len(seen) > _FREE and not budget.spend("values", 1 + len(fresh)):
            return True
    return False
