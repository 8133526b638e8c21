"""Networks, ports, public addresses and load balancers."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network
from itertools import chain
from typing import Any

from designer.engine.source.tree import child
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.heat.output import Hot, Output, attribute, is_built_as, ref
from designer.engine.tosca.running.counts import is_binding
from designer.engine.tosca.running.world import machine_of
from designer.engine.tosca.things import Instance, Thing, dig, facet

_SHARED = "network"
_SPARE = range(int(IPv4Address("10.200.0.0")) >> 8, int(IPv4Address("10.250.0.0")) >> 8)
"""The /24 blocks for networks that state no addresses."""


def is_network(instance: Instance) -> bool:
    return is_built_as(instance, "network", "vnfvirtuallink")


def is_port(instance: Instance) -> bool:
    return is_built_as(instance, "port", "vducp")


def _existing(out: Output, own: Instance) -> Any:
    """A network with no addresses of its own is one that the cloud has."""
    named = out.take(own, "network_id") or out.take(own, "network_name")
    return named if own.node.selected or not out.take(own, "cidr") else None


def reserve(out: Output, instances: Iterable[Instance]) -> None:
    """Keep the addresses that networks state from those that state none."""
    stated = [
        cidr
        for own in instances
        for cidr in (out.take(own, "cidr"), *(dig(each, "cidr") for each in _layers_3(out, own)))
    ]
    for cidr in {own for own in stated if isinstance(own, str)}:
        with suppress(ValueError):
            addresses = IPv4Network(cidr, strict=False)
            first, last = int(addresses[0]) >> 8, int(addresses[-1]) >> 8
            # One that covers all of them leaves no choice, and Neutron will say if it matters.
            if first > _SPARE[0] or last < _SPARE[-1]:
                out.blocks.update(range(max(first, _SPARE[0]), min(last, _SPARE[-1]) + 1))


def _free_cidr(out: Output, own: Instance) -> str:
    """By its name and not its place in the file, because another cidr replaces the subnet."""
    start = zlib.crc32(str(own).encode()) % len(_SPARE)
    is_full = len(out.blocks) == len(_SPARE)
    order = () if is_full else chain(_SPARE[start:], _SPARE[:start])
    block = next((each for each in order if each not in out.blocks), _SPARE[start])
    out.blocks.add(block)
    return f"{IPv4Address(block << 8)}/24"


def _layers(out: Output, own: Instance) -> list[Any]:
    found = out.known(own, "vl_profile", "virtual_link_protocol_data")
    return found if isinstance(found, list) else []


def _layers_3(out: Output, own: Instance) -> list[Any]:
    steps = ("vl_profile", "virtual_link_protocol_data")
    found = (out.known(own, *steps, at, "l3_protocol_data") for at in range(len(_layers(out, own))))
    return [each for each in found if isinstance(each, dict) and each]


def _subnet(
    out: Output, owner: Thing, net: str, suffix: str = "subnet", **properties: Any
) -> list[str]:
    subnet = out.add(owner, suffix, "OS::Neutron::Subnet", network=ref(net), **properties)
    if not (public := out.setting("public_network")):
        return [subnet]
    gateway = {"network": public}
    router = out.add_shared("router", owner, "OS::Neutron::Router", external_gateway_info=gateway)
    ends = {"router": ref(router), "subnet": ref(subnet)}
    return [subnet, out.add(owner, f"{suffix}_interface", "OS::Neutron::RouterInterface", **ends)]


def network(out: Output, own: Instance) -> list[str]:
    if _existing(out, own):
        return [out.add(own, "", "OS::Heat::None")]
    if own.node.is_a("vnfvirtuallink"):
        return _virtual_link(out, own)
    provider = {
        key: each
        for key in ("network_type", "physical_network", "segmentation_id")
        if (each := out.take(own, key))
    }
    kind = "OS::Neutron::ProviderNet" if "network_type" in provider else "OS::Neutron::Net"
    if provider and "network_type" not in provider:
        out.refuse(own, next(iter(provider)), "This needs a network_type beside it.")
    net = out.add(own, "", kind, name=out.take(own, "network_name"), **provider)
    start, end, version = (out.take(own, key) for key in ("start_ip", "end_ip", "ip_version"))
    if bool(start) != bool(end) or (version == 6 and not out.take(own, "cidr")):
        out.world.refuse(
            own, "A network needs both start_ip and end_ip or neither, and for IPv6 a cidr."
        )
    out.attributes[own, "segmentation_id"] = provider.get("segmentation_id", "")
    subnet: dict[str, Any] = {
        "cidr": out.take(own, "cidr") or _free_cidr(out, own),
        "ip_version": version,
        "gateway_ip": out.take(own, "gateway_ip"),
        "enable_dhcp": out.take(own, "dhcp_enabled"),
        "allocation_pools": [{"start": start, "end": end}] if start and end else None,
    }
    return [net, *_subnet(out, own, net, **subnet)]


def _bandwidth(out: Output, own: Instance) -> Hot | None:
    rates = (
        out.known(own, "vl_profile", "max_bitrate_requirements", key) for key in ("leaf", "root")
    )
    rate = next((each for each in rates if each and type(each) is int), None)
    if rate is None:
        return None
    policy = ref(out.add(own, "qos", "OS::Neutron::QoSPolicy"))
    most = max(1, rate // 1000)
    out.add(own, "limit", "OS::Neutron::QoSBandwidthLimitRule", policy=policy, max_kbps=most)
    return policy


def _virtual_link(out: Output, own: Instance) -> list[str]:
    protocols = {str(dig(each, "associated_layer_protocol")) for each in _layers(out, own)}
    if odd := protocols - {"ipv4", "ipv6", "ethernet"}:
        out.refuse(own, "vl_profile", f"Neutron has no {min(odd)} links.")
    made = [out.add(own, "", "OS::Neutron::Net", qos_policy=_bandwidth(out, own))]
    for at, data in enumerate(_layers_3(out, own) or [{}]):
        pools = data.get("ip_allocation_pools") or []
        if not isinstance(pools, list):
            out.refuse(own, "vl_profile", "ip_allocation_pools must be a list that is known.")
            pools = []
        subnet: dict[str, Any] = {
            "cidr": data.get("cidr") or _free_cidr(out, own),
            "ip_version": 6 if data.get("ip_version") == "ipv6" else 4,
            "allocation_pools": [
                {"start": dig(pool, "start_ip_address"), "end": dig(pool, "end_ip_address")}
                for pool in pools
            ],
            "gateway_ip": data.get("gateway_ip"),
            "enable_dhcp": data.get("dhcp_enabled"),
        }
        made += _subnet(out, own, made[0], f"subnet{at or ''}", **subnet)
    return made


def shared(out: Output, owner: Instance) -> tuple[Any, list[str]]:
    """For what names no network: the deployment's, or one that is made for the service."""
    if given := out.setting("network"):
        return given, []
    net = out.add_shared(_SHARED, owner, "OS::Neutron::Net")
    if not out.shared_network:
        holder = Thing(Entity(_SHARED, owner.node.module, owner.node.key, None, None))
        out.shared_network = _subnet(out, holder, net, cidr="10.250.0.0/16")
        out.owners |= dict.fromkeys(out.shared_network, owner)
    return ref(net), out.shared_network


def _network_of(out: Output, own: Instance) -> tuple[Any, list[str]]:
    """With the subnets to wait for."""
    for target in (each.target for each in own.out):
        if target and is_network(target):
            existing = _existing(out, target)
            return (existing, []) if existing else (ref(out.name(target)), out.ready[target][1:])
    return shared(out, own)


def port(out: Output, own: Instance) -> list[str]:
    (net, subnets), address = _network_of(out, own), out.take(own, "ip_address")
    kind = out.take(own, "vnic_type")
    name = out.add(
        own,
        "",
        "OS::Neutron::Port",
        network=net,
        fixed_ips=[{"ip_address": address}] if address else None,
        **{"binding:vnic_type": "normal" if kind == "virtio" else kind},
    )
    out.depend(name, subnets)
    out.attributes[own, "ip_address"] = attribute(name, "fixed_ips", 0, "ip_address")
    return [name]


def ports_of(out: Output, machine: Instance) -> list[str]:
    """The default one first, then by their order. A machine with none gets one."""
    bound = [own.source for own in machine.into if is_binding(own.link) and is_port(own.source)]
    bound.sort(key=lambda own: (not out.known(own, "is_default"), out.known(own, "order") or 0))
    if bound:
        return [out.name(own) for own in bound]
    net, subnets = shared(out, machine)
    name = out.add(machine, "port", "OS::Neutron::Port", network=net)
    out.depend(name, subnets)
    return [name]


def public_address(out: Output, machine: Instance, port_name: str, asked: bool) -> Any:
    """A floating IP, where the endpoint is public or a function reads the address."""
    endpoint = facet(machine, "endpoint")
    written = endpoint and child(endpoint.entity.body, "properties", "network_name")
    public = bool(written and out.known(endpoint, "network_name") == "PUBLIC") or bool(
        out.known(endpoint, "floating")
    )
    if not (public or asked):
        return None
    if not out.setting("public_network"):
        message = f"{machine.node} has a public address only if you give openstack.public_network."
        out.world.refuse(
            machine, message, severity=None if public and out.world.final else "warning"
        )
        return ""
    name = out.add(
        machine,
        "address",
        "OS::Neutron::FloatingIP",
        floating_network=out.setting("public_network"),
        port_id=ref(port_name),
    )
    waits = out.resources[port_name].get("depends_on", [])
    out.depend(name, waits)
    out.ready[machine].append(name)
    return attribute(name, "floating_ip_address")


def balancer(out: Output, own: Instance) -> list[str]:
    client, (_, subnets) = facet(own, "client"), shared(out, own)
    number = out.take(client, "port") or 80
    subnet = ref(subnets[0]) if subnets else Hot(None)
    if not subnets:
        out.world.refuse(
            own, "A load balancer needs the service's own network. Leave openstack.network empty."
        )
    name = out.add(own, "", "OS::Octavia::LoadBalancer", vip_subnet=subnet)
    protocol = str(out.known(client, "protocol") or "tcp").upper()
    listening = {"loadbalancer": ref(name), "protocol": protocol, "protocol_port": number}
    listener = out.add(own, "listener", "OS::Octavia::Listener", **listening)
    algorithm = str(out.known(own, "algorithm") or "ROUND_ROBIN").upper().replace("-", "_")
    sharing = {"listener": ref(listener), "protocol": protocol, "lb_algorithm": algorithm}
    pool = out.add(own, "pool", "OS::Octavia::Pool", **sharing)
    out.attributes[own, "client.ip_address"] = attribute(name, "vip_address")
    return [name, listener, *_members(out, own, pool, number), pool]


def _members(out: Output, own: Instance, pool: str, usual_port: Any) -> Iterator[str]:
    for relation in own.out:
        target = relation.target
        if relation.link.name != "application" or target is None or target.node.logical:
            continue
        machine = machine_of(target)
        if machine is None or (machine, "private_address") not in out.attributes:
            out.world.refuse(relation, f"{target.node} has no address. Host it on a Compute.")
            continue
        member = {
            "pool": ref(pool),
            "address": out.attributes[machine, "private_address"],
            "protocol_port": out.take(facet(target, relation.capability), "port") or usual_port,
        }
        yield out.add(own, out.name(target), "OS::Octavia::PoolMember", **member)
