"""Networks, ports, public addresses and load balancers."""

from __future__ import annotations

from typing import Any

from designer.engine.source.tree import child
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.heat.output import Hot, Output, attribute, ref
from designer.engine.tosca.running.counts import dig, is_binding
from designer.engine.tosca.running.world import machine_of
from designer.engine.tosca.things import Instance, Thing, facet

_SHARED = "network"


def is_network(instance: Instance) -> bool:
    return instance.node.is_a("network") or instance.node.is_a("vnfvirtuallink")


def is_port(instance: Instance) -> bool:
    return instance.node.is_a("port") or instance.node.is_a("vducp")


def _existing(out: Output, own: Instance) -> Any:
    """A network with no addresses of its own is one that the cloud has."""
    named = out.take(own, "network_id") or out.take(own, "network_name")
    return named if own.node.selected or not out.take(own, "cidr") else None


def _free_cidr(out: Output, own: Instance) -> str:
    place = list(out.world.by_node).index(own.node.name) + own.index * 97
    return f"10.{200 + place // 256 % 50}.{place % 256}.0/24"


def _subnet(
    out: Output, owner: Thing, net: str, suffix: str = "subnet", **properties: Any
) -> list[str]:
    made = [out.add(owner, suffix, "OS::Neutron::Subnet", network=ref(net), **properties)]
    if public := out.setting("public_network"):
        router = out.shared_name("router")
        if router not in out.resources:
            body = {"external_gateway_info": {"network": public}}
            out.resources[router], out.owners[router] = (
                {"type": "OS::Neutron::Router", "properties": body},
                owner,
            )
        made.append(
            out.add(
                owner,
                f"{suffix}_interface",
                "OS::Neutron::RouterInterface",
                router=ref(router),
                subnet=ref(made[0]),
            )
        )
    return made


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
    start, end, version = (
        out.take(own, "start_ip"),
        out.take(own, "end_ip"),
        out.take(own, "ip_version"),
    )
    if bool(start) != bool(end) or (version == 6 and not out.take(own, "cidr")):
        out.world.refuse(
            own, "A network needs both start_ip and end_ip or neither, and for IPv6 a cidr."
        )
    out.attributes[own, "segmentation_id"] = provider.get("segmentation_id", "")
    return [net, *_subnet(
        out, own, net, cidr=out.take(own, "cidr") or _free_cidr(out, own), ip_version=version,
        gateway_ip=out.take(own, "gateway_ip"), enable_dhcp=out.take(own, "dhcp_enabled"),
        allocation_pools=[{"start": start, "end": end}] if start and end else None,
    )]  # fmt: skip


def _virtual_link(out: Output, own: Instance) -> list[str]:
    profile = out.known(own, "vl_profile")
    layers = dig(profile, "virtual_link_protocol_data") or []
    if odd := {dig(each, "associated_layer_protocol") for each in layers} - {
        "ipv4",
        "ipv6",
        "ethernet",
    }:
        out.refuse(own, "vl_profile", f"Neutron has no {min(map(str, odd))} links.")
    policy = None
    if rate := dig(profile, "max_bitrate_requirements", "leaf") or dig(
        profile, "max_bitrate_requirements", "root"
    ):
        policy = ref(name := out.add(own, "qos", "OS::Neutron::QoSPolicy"))
        out.add(
            own,
            "limit",
            "OS::Neutron::QoSBandwidthLimitRule",
            policy=ref(name),
            max_kbps=max(1, rate // 1000),
        )
    made = [out.add(own, "", "OS::Neutron::Net", qos_policy=policy)]
    for at, data in enumerate(
        [each for layer in layers if (each := dig(layer, "l3_protocol_data"))] or [{}]
    ):
        pools = [
            {"start": dig(p, "start_ip_address"), "end": dig(p, "end_ip_address")}
            for p in data.get("ip_allocation_pools") or ()
        ]
        made += _subnet(
            out, own, made[0], f"subnet{at or ''}", cidr=data.get("cidr") or _free_cidr(out, own),
            ip_version=6 if data.get("ip_version") == "ipv6" else 4, allocation_pools=pools,
            gateway_ip=data.get("gateway_ip"), enable_dhcp=data.get("dhcp_enabled"),
        )  # fmt: skip
    return made


def shared(out: Output, owner: Instance) -> tuple[Any, list[str]]:
    """For what names no network: the deployment's, or one that is made for the service."""
    if given := out.setting("network"):
        return given, []
    net = out.shared_name(_SHARED)
    if net not in out.resources:
        out.resources[net], out.owners[net] = {"type": "OS::Neutron::Net", "properties": {}}, owner
        holder = Thing(Entity(_SHARED, owner.node.module, owner.node.key, None, None))
        out.shared_network = _subnet(out, holder, net, cidr="10.250.0.0/16")
        out.owners |= dict.fromkeys(out.shared_network, owner)
    return ref(net), out.shared_network


def _network_of(out: Output, own: Instance) -> tuple[Any, list[str]]:
    target = next(
        (each.target for each in own.out if each.target and is_network(each.target)), None
    )
    if target is None:
        return shared(out, own)
    return _existing(out, target) or ref(out.name(target)), [] if _existing(
        out, target
    ) else out.ready[target][1:]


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
    made = [out.add(own, "", "OS::Octavia::LoadBalancer", vip_subnet=subnet)]
    protocol = str(out.known(client, "protocol") or "tcp").upper()
    made.append(
        out.add(
            own,
            "listener",
            "OS::Octavia::Listener",
            loadbalancer=ref(made[0]),
            protocol=protocol,
            protocol_port=number,
        )
    )
    algorithm = str(out.known(own, "algorithm") or "ROUND_ROBIN").upper().replace("-", "_")
    pool = out.add(
        own,
        "pool",
        "OS::Octavia::Pool",
        listener=ref(made[1]),
        protocol=protocol,
        lb_algorithm=algorithm,
    )
    for relation in own.out:
        if (
            relation.link.name == "application"
            and relation.target
            and (machine := machine_of(relation.target))
        ):
            made.append(
                out.add(
                    own,
                    out.name(relation.target),
                    "OS::Octavia::PoolMember",
                    pool=ref(pool),
                    address=out.attributes[machine, "private_address"],
                    protocol_port=out.take(facet(relation.target, relation.capability), "port")
                    or number,
                )
            )
    out.attributes[own, "client.ip_address"] = attribute(made[0], "vip_address")
    return [*made, pool]
