"""Neutron's types."""

from __future__ import annotations

from designer.engine.hot import catalogue, codes, formats
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import ANY_NEUTRON, on_type

_TUNNELS = ("vxlan", "gre", "geneve")


@on_type(ANY_NEUTRON)
def value_specs(p: Props) -> None:
    if specs := p.inside("value_specs"):
        kind = catalogue.find(p.checker.kind)
        reserved = {"shared", "tenant_id", *((kind and kind.properties.fields) or ())}
        for name in specs.values:
            if name in reserved:
                specs.refuse(name, f"Heat does not allow {name} in value_specs.")


@on_type("OS::Neutron::FloatingIP")
def floating_ip(p: Props) -> None:
    if p.given("fixed_ip_address") and p.absent("port_id"):
        p.refuse("fixed_ip_address", "fixed_ip_address needs port_id too.")


@on_type("OS::Neutron::NetworkGateway")
def network_gateway(p: Props) -> None:
    for connection in p.each("connections"):
        connection.when("segmentation_type", "vlan", needs="segmentation_id")
        if connection["segmentation_type"] == "flat" and connection.has("segmentation_id"):
            connection.refuse("segmentation_id", "A flat connection has no segmentation_id.")


@on_type("OS::Neutron::Port")
def port(p: Props) -> None:
    p.exclusive("fixed_ips", "no_fixed_ips")


@on_type("OS::Neutron::ProviderNet")
def provider_net(p: Props) -> None:
    if p.has("segmentation_id"):
        p.when("network_type", "local", "flat", forbids="segmentation_id")
    if p.has("physical_network"):
        p.when("network_type", "local", *_TUNNELS, forbids="physical_network")


@on_type("OS::Neutron::RBACPolicy")
def rbac_policy(p: Props) -> None:
    if p["action"] == "access_as_external" and p["object_type"] not in (None, "network"):
        p.refuse("action", "Only a network can be given access_as_external.")


@on_type("OS::Neutron::Router")
def router(p: Props) -> None:
    p.exclusive("distributed", "l3_agent_ids")
    p.exclusive("distributed", "ha")
    if p.lacks("ha") and len(p["l3_agent_ids"] or ()) > 1:
        p.refuse("l3_agent_ids", "Only a router with ha can have several agents.")


@on_type("OS::Neutron::RouterInterface")
def router_interface(p: Props) -> None:
    p.exclusive("subnet", "port", strictly=True)
    p.one_of("subnet", "port", strictly=True)


@on_type("OS::Neutron::SecurityGroup")
def security_group(p: Props) -> None:
    if p["name"] == "default":
        p.refuse("name", "A security group cannot be called default.", codes.PROPERTY_VALUE)


@on_type("OS::Neutron::SecurityGroupRule")
def security_group_rule(p: Props) -> None:
    p.exclusive("remote_group", "remote_ip_prefix", strictly=True)
    low, high = p["port_range_min"], p["port_range_max"]
    if p["protocol"] and "icmp" not in p["protocol"] and None not in (low, high):
        p.ordered("port_range_min", "port_range_max")


@on_type("OS::Neutron::Segment")
def segment(p: Props) -> None:
    p.when("network_type", "flat", "vlan", needs="physical_network")
    p.when("network_type", "vlan", needs="segmentation_id")
    p.when("network_type", "local", "flat", forbids="segmentation_id")
    p.when("network_type", *_TUNNELS, forbids="physical_network")
    if p["network_type"] == "vlan" and (p["segmentation_id"] or 0) > 4094:
        p.refuse("segmentation_id", "A VLAN's id is at most 4094.", codes.PROPERTY_VALUE)


@on_type("OS::Neutron::Subnet")
def subnet(p: Props) -> None:
    if p.given("subnetpool") and p.has("cidr"):
        p.refuse("cidr", "subnetpool and cidr cannot be used together.")
    if p.absent("subnetpool"):
        p.one_of("cidr", "subnetpool")
    p.exclusive("cidr", "prefixlen")
    modes = [name for name in ("ipv6_ra_mode", "ipv6_address_mode") if p.has(name)]
    if modes and p["ip_version"] == 4:
        p.refuse(modes[0], f"{modes[0]} needs ip_version: 6.")
    if len({p[name] for name in modes} - {None}) > 1:
        p.refuse(modes[1], "ipv6_ra_mode and ipv6_address_mode must be the same.")
    gateway = p["gateway_ip"]
    if gateway and gateway not in ("~", "auto") and not formats.fits("ip_addr", gateway):
        p.refuse("gateway_ip", "gateway_ip must be an IP address.", codes.PROPERTY_VALUE)


@on_type("OS::Neutron::SubnetPool")
def subnet_pool(p: Props) -> None:
    for low, high in (("min", "max"), ("default", "max"), ("min", "default")):
        if p.has(f"{high}_prefixlen"):
            p.ordered(f"{low}_prefixlen", f"{high}_prefixlen")
