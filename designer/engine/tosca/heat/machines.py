"""Servers, their volumes, and the server groups that placement policies become."""

from __future__ import annotations

import re
from typing import Any

from designer.engine.model.words import snake
from designer.engine.source.tree import child, entries
from designer.engine.tosca.entities import Collection
from designer.engine.tosca.heat import networks, sizing
from designer.engine.tosca.heat.output import Output, attribute, is_built_as, ref
from designer.engine.tosca.running.counts import is_attachment
from designer.engine.tosca.running.world import machine_of
from designer.engine.tosca.things import Instance, Relation, Thing, facet

_MOUNT = r"""#!/bin/sh
set -eu
disk=/dev/disk/by-id/virtio-$(printf %.20s "$volume")
blkid "$disk" >/dev/null || mkfs.ext4 -q "$disk"
case $location in /*) ;; *) location=/$location ;; esac
mkdir -p "$location"
# In fstab, white space and backslashes are written in octal.
field=$(printf '%s\n' "$location" |
  sed 's/\\/\\134/g; s/ /\\040/g; s/[[:blank:]]/\\011/g; $!s/$/\\012/' | tr -d '\n')
grep -qF "$disk " /etc/fstab ||
  printf '%s %s auto defaults,nofail 0 2\n' "$disk" "$field" >>/etc/fstab
mountpoint -q "$location" || mount "$location"
"""
_APART = re.compile(r"(?<![a-z])(anti|apart|spread|separat)")
_COUNTING = (
    *("scaling", "scalingaspects", "vduinitialdelta", "vduscalingaspectdeltas", "defaults"),
    *("instantiationlevels", "vduinstantiationlevels"),
)
_OF_VDUS = ("logical_node", "compute_requirements", "requested_additional_capabilities")


def is_volume(instance: Instance) -> bool:
    return is_built_as(instance, "blockstorage", "virtualblockstorage")


def volume(out: Output, own: Instance) -> list[str]:
    if out.take(own, "volume_id"):
        return [out.add(own, "", "OS::Heat::None")]
    size = out.known(own, "size") or out.known(own, "virtual_block_storage_data", "size_of_storage")
    image = out.known(own, "sw_image_data", "name")
    if image and out.cloud and out.cloud.lacks("glance.image", image):
        image = out.setting("image") or image
    properties = {
        "size": max(1, sizing.in_units(size, "GiB")),
        "image": image,
        "name": out.take(own, "name"),
        "snapshot_id": out.take(own, "snapshot_id"),
    }
    name = out.add(own, "", "OS::Cinder::Volume", **properties)
    out.attributes[own, "volume_id"] = ref(name)
    return [name]


def container(out: Output, own: Instance) -> list[str]:
    most = sizing.in_units(out.known(own, "maxsize"), "B")
    quota = {"X-Container-Meta": {"Quota-Bytes": most} if most else None}
    return [out.add(own, "", "OS::Swift::Container", name=out.take(own, "name"), **quota)]


def server(out: Output, own: Instance, wants_address: bool) -> list[str]:
    ports, virtual = networks.ports_of(out, own), facet(own, "virtual_compute")
    properties = {
        "flavor": sizing.flavor(out, own),
        "image": sizing.image(out, own),
        "key_name": out.take(own, "key_name") or out.setting("key_name"),
        "availability_zone": out.take(own, "availability_zone"),
        "user_data": out.take(own, "user_data"),
        "networks": [{"port": ref(each)} for each in ports],
    }
    name = out.add(own, "", "OS::Nova::Server", **properties)
    out.ready[own] = [name]
    out.attributes[own, "private_address"] = attribute(ports[0], "fixed_ips", 0, "ip_address")
    out.attributes[own, "public_address"] = networks.public_address(
        out, own, ports[0], wants_address
    )
    out.attributes[own, "networks"] = attribute(name, "networks")
    out.attributes[own, "ports"] = attribute(name, "addresses")
    notes = (
        out.rest(facet(own, "host"), "cpu_frequency")
        | out.rest(facet(own, "os"))
        | out.rest(virtual, *_OF_VDUS)
    )
    if notes:
        out.resources[name]["metadata"] = notes
    for relation in own.out:
        if is_attachment(relation.link) and relation.target and not relation.target.node.logical:
            out.ready[own] += _attach(out, relation, name)
    return out.ready[own]


def _attach(out: Output, relation: Relation, server_name: str) -> list[str]:
    target = relation.target
    assert target
    if not is_volume(target):
        out.world.refuse(relation, f"Only a volume can be attached, and {target.node} is not one.")
        return []
    if any(own is not relation and is_attachment(own.link) for own in target.into):
        message = (
            f"{target.node} is attached more than once, which needs a volume type that allows it."
        )
        out.world.refuse(relation, message, severity="warning")
    id = out.take(target, "volume_id") or ref(out.name(target))
    location = out.take(relation, "location")
    is_device = isinstance(location, str) and location.startswith("/dev/")
    stem = out.name(target) + relation.link.label.removeprefix(relation.link.name)
    name = out.add(
        relation.source,
        f"{stem}_attachment",
        "OS::Cinder::VolumeAttachment",
        instance_uuid=ref(server_name),
        volume_id=id,
        mountpoint=out.take(relation, "device") or (location if is_device else None),
    )
    if not location or is_device:
        return [name]
    machine, values = relation.source, {"volume": id, "location": location}
    script = {"group": "script", "inputs": [{"name": own} for own in values], "config": _MOUNT}
    config = out.add_shared("mount", machine, "OS::Heat::SoftwareConfig", **script)
    mount = deployment(out, machine, f"{stem}_mount", machine, config, values)
    out.depend(mount, [name])
    return [name, mount]


def deployment(
    out: Output,
    owner: Instance,
    suffix: str,
    machine: Instance,
    config: str,
    values: Any,
    **more: Any,
) -> str:
    out.resources[out.name(machine)]["properties"]["user_data_format"] = "SOFTWARE_CONFIG"
    return out.add(
        owner,
        suffix,
        "OS::Heat::SoftwareDeployment",
        server=ref(out.name(machine)),
        config=ref(config),
        input_values=values,
        signal_transport=out.setting("signal_transport"),
        **more,
    )


def policy(out: Output, own: Collection) -> None:
    thing = Thing(own)
    if pair := entries(own.body).get("triggers"):
        out.world.refuse(
            thing, "Triggers need an alarm service, which is not compiled to.", pair.key
        )
    if not any(map(own.is_a, ("placement", *_COUNTING))):
        out.world.refuse(thing, f"OpenStack has nothing that enforces a {own.type}.")
    if not own.is_a("placement"):
        return
    instances = (each for node in own.members for each in out.world.instances(node.name))
    machines = [
        each for each in dict.fromkeys(map(machine_of, instances)) if each and out.is_server(each)
    ]
    if out.known(thing, "scope") not in (None, "nfvi_node"):
        out.refuse(
            thing, "scope", "A server group works only among hosts, which is the scope nfvi_node."
        )
    said = out.known(thing, "policy")
    if not said:
        apart = _APART.search(snake(f"{own.type} {own.name}"))
        said = "anti-affinity" if apart else "affinity"
        if own.type and own.type.module.built_in:
            message = (
                f"A bare placement policy does not say how. By its name, {own} is taken as {said}."
            )
            out.world.refuse(thing, message, severity="warning")
    group = out.add(thing, "", "OS::Nova::ServerGroup", policies=[said])
    for machine in machines:
        properties = out.resources[out.name(machine)]["properties"]
        if "scheduler_hints" in properties:
            out.world.refuse(
                thing,
                f"Nova puts a server in one group only, and {machine.node} has another.",
                child(own.body, "targets"),
            )
        properties["scheduler_hints"] = {"group": ref(group)}
