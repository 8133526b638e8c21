"""The order that Heat adds by itself, by comparing the properties of Neutron resources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from designer.engine.hot.resources import Resource
from designer.engine.hot.values import identity, is_late, maps
from designer.engine.model.graph import Wait

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

Keys = Callable[[Resource], Iterable[Hashable]]
_NEUTRON = "OS::Neutron::"


def _keys(value: Any) -> set[Hashable]:
    """Heat sees every value that is still null as the same one. The exact key is for drawing."""
    return {identity(value) or "", ""} if is_late(value) else {identity(value) or ""}


def _property(*path: str) -> Keys:
    def keys(resource: Resource) -> Iterable[Hashable]:
        value: Any = resource.properties
        for step in path:
            value = value.get(step) if isinstance(value, dict) else None
        return () if value is None else _keys(value)

    return keys


_NETWORK = _property("network")
_GATEWAY = _property("external_gateway_info", "network")
_ROUTER, _ROUTER_ID = _property("router"), _property("router_id")
_FLOATING = _property("floating_network")


def _server_networks(server: Resource) -> Iterable[Hashable]:
    return {
        key for own in maps(server.properties.get("networks")) for key in _keys(own.get("network"))
    }


def implicit(stack: Stack) -> Iterator[Wait]:
    def port_subnets(resource: Resource) -> Iterator[Hashable]:
        floating = resource.is_a(_NEUTRON + "FloatingIP")
        for use in resource.uses:
            port = stack.resources[use.name]
            if port.is_a(_NEUTRON + "Port"):
                addresses = maps(port.properties.get("fixed_ips"))
                for address in addresses if floating else addresses[:1]:
                    yield from _keys(address.get("subnet"))
                if floating and not port.properties.get("fixed_ips"):
                    yield ""

    def interface_subnet(resource: Resource) -> Iterable[Hashable]:
        return _keys(resource.properties.get("subnet"))

    matches: list[tuple[str, Keys, str, Keys, str]] = [
        ("Port", _NETWORK, "Subnet", _NETWORK, "same network"),
        ("OS::Nova::Server", _server_networks, "Subnet", _NETWORK, "same network"),
        ("Router", _GATEWAY, "Subnet", _NETWORK, "gateway network"),
        ("RouterGateway", _NETWORK, "Subnet", _NETWORK, "gateway network"),
        ("RouterGateway", _ROUTER_ID, "RouterInterface", _ROUTER, "same router"),
        ("ExtraRoute", _ROUTER_ID, "RouterInterface", _ROUTER, "same router"),
        ("ExtraRoute", _ROUTER_ID, "RouterGateway", _ROUTER_ID, "same router"),
        ("ExtraRouteSet", _ROUTER, "RouterInterface", _ROUTER, "same router"),
        ("FloatingIP", _FLOATING, "Router", _GATEWAY, "gateway network"),
        ("FloatingIP", _FLOATING, "RouterGateway", _NETWORK, "gateway network"),
        ("FloatingIP", port_subnets, "RouterInterface", interface_subnet, "route to port"),
        (
            "FloatingIPAssociation",
            port_subnets,
            "RouterInterface",
            interface_subnet,
            "route to port",
        ),
        (
            "FloatingIPPortForward",
            port_subnets,
            "RouterInterface",
            interface_subnet,
            "route to port",
        ),
        (
            "AWS::EC2::VPCGatewayAttachment",
            _property("VpcId"),
            "AWS::EC2::RouteTable",
            _property("VpcId"),
            "same VPC",
        ),
    ]
    for user, user_keys, needed, needed_keys, reason in matches:
        targets = _group(stack.built(_full(needed)), needed_keys)
        for key, sources in _group(stack.built(_full(user)) if targets else [], user_keys).items():
            if key in targets:
                yield Wait(tuple(sources), tuple(targets[key]), reason, blanket=not key)
    yield from _servers_on_unknown_networks(stack)


def _servers_on_unknown_networks(stack: Stack) -> Iterator[Wait]:
    """Where Heat cannot tell which network is meant, a server waits for every subnet."""
    subnets = stack.built(_NEUTRON + "Subnet")
    servers = {
        own.name: _server_networks(own) for own in stack.built("OS::Nova::Server") if subnets
    }
    unsure = tuple(name for name, networks in servers.items() if not all(networks))
    if unsure:
        yield Wait(unsure, tuple(own.name for own in subnets), "any subnet", blanket=True)
    if unplaced := tuple(own.name for own in subnets if not all(_NETWORK(own))):
        attached = tuple(name for name, networks in servers.items() if networks)
        yield Wait(attached, unplaced, "any subnet", blanket=True)


def _full(name: str) -> str:
    return name if "::" in name else _NEUTRON + name


def _group(resources: list[Resource], keys: Keys) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for resource in resources:
        for key in keys(resource):
            groups[key].append(resource.name)
    return groups
