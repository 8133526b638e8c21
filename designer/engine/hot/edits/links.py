"""The ways in which one type can refer to another, from the schemas and a little more."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.kinds import MAKERS
from designer.engine.model.fields import Field

SERVER, PORT, SUBNET = "OS::Nova::Server", "OS::Neutron::Port", "OS::Neutron::Subnet"
CONFIG, GROUP = "OS::Heat::SoftwareConfig", "OS::Neutron::SecurityGroup"
FLOATING_IP = "OS::Neutron::FloatingIP"


class Link(NamedTuple):
    path: str
    """Dotted. `*` stands for a new item of a list."""
    target: str
    attribute: str = ""


# What Heat's schemas do not say.
_MORE = {
    SERVER: [
        Link("security_groups.*", GROUP),
        Link("user_data", CONFIG),
        Link("scheduler_hints.group", "OS::Nova::ServerGroup"),
    ],
    PORT: [Link("security_groups.*", GROUP)],
    "OS::Cinder::VolumeAttachment": [Link("instance_uuid", SERVER)],
    "OS::Heat::SoftwareDeployment": [Link("server", SERVER), Link("config", CONFIG)],
    "OS::Heat::MultipartMime": [Link("parts.*.config", CONFIG)],
    "OS::Heat::WaitCondition": [Link("handle", "OS::Heat::WaitConditionHandle")],
    "OS::Heat::ScalingPolicy": [Link("auto_scaling_group_id", "OS::Heat::AutoScalingGroup")],
    "OS::Neutron::FloatingIPAssociation": [Link("floatingip_id", FLOATING_IP)],
    "OS::Octavia::PoolMember": [Link("address", SERVER, "first_address")],
    FLOATING_IP: [Link("port_id", "OS::Octavia::LoadBalancer", "vip_port_id")],
}
# Valid, and so seldom meant that they would only be in the way.
_RARE = (
    "block_device_mapping.",
    "port_extra_properties",
    "external_fixed_ips",
    "floating_subnet",
    "floating_network",
    "external_gateway_info",
)
_PARAMETER_WORDS = {
    "subnet": SUBNET,
    "net": "OS::Neutron::Net",
    "security_group": GROUP,
    "server_group": "OS::Nova::ServerGroup",
    "volume": "OS::Cinder::Volume",
    "pool": "OS::Octavia::Pool",
    "key": "OS::Nova::KeyPair",
    "router": "OS::Neutron::Router",
}


@lru_cache(512)
def links_of(kind: ResourceType) -> list[Link]:
    if kind.template:
        return list(_by_parameter_name(kind.properties))
    found = [
        *_declared(kind.properties, ""),
        *(own for name in kind.lineage for own in _MORE.get(name, ())),
    ]
    if "Alarm" in kind.name:
        found.append(Link("alarm_actions.*", "OS::Heat::ScalingPolicy", "signal_url"))
    return [own for own in found if not any(word in own.path for word in _RARE)]


def _declared(field: Field, path: str) -> Iterator[Link]:
    if field.item:
        yield from _declared(field.item, f"{path}*.")
    elif field.refers_to in MAKERS:
        yield Link(path + "*" if field.kind == "list" else path[:-1], MAKERS[field.refers_to])
    for name, own in (field.fields or {}).items():
        if own.status == "supported":
            yield from _declared(own, f"{path}{name}.")


def _by_parameter_name(properties: Field) -> Iterator[Link]:
    for name, field in (properties.fields or {}).items():
        constrained = [
            MAKERS.get(own.argument) for own in field.constraints if own.kind == "custom"
        ]
        named = [target for word, target in _PARAMETER_WORDS.items() if word in name.lower()]
        target = next(filter(None, constrained + named), None)
        if target and field.kind in ("string", "list") and not name.endswith(("size", "cidr")):
            yield Link(name + ".*" * (field.kind == "list"), target)


def targets_at(kind: ResourceType, path: str) -> set[str]:
    """The types that a field usually refers to."""
    return {own.target for own in links_of(kind) if own.path == path}
