"""Servers, their volumes, and the server groups that placement policies become."""

from __future__ import annotations

from typing import Any

from designer.engine.source.tree import child, entries
from designer.engine.tosca.entities import Collection
from designer.engine.tosca.heat import networks, sizing
from designer.engine.tosca.heat.output import Output, attribute, ref
from designer.engine.tosca.running.counts import dig, is_attachment
from designer.engine.tosca.running.world import machine_of
from designer.engine.tosca.things import Instance, Relation, Thing, facet

_MOUNT = """\
#!/bin/sh
set -eu
disk=/dev/disk/by-id/virtio-$(printf %.20s "$volume")
blkid "$disk" >/dev/null || mkfs.ext4 -q "$disk"
mkdir -p "$location"
grep -qF "$disk " /etc/fstab || echo "$disk $location auto defaults,nofail 0 2" >>/etc/fstab
mountpoint -q "$location" || mount "$location"
"""
_APART = ("anti", "apart", "spread", "separate")
_COUNTING = (
    *("scaling", "scalingaspects", "vduinitialdelta", "vduscalingaspectdeltas", "defaults"),
    *("instantiationlevels", "vduinstantiationlevels"),
)
_OF_VDUS = ("logical_node", "compute_requirements", "requested_additional_capabilities")


def is_volume(instance: Instance) -> bool:
    return instance.node.is_a("blockstorage") or instance.node.is_a("virtualblockstorage")


def volume(out: Output, own: Instance) -> list[str]:
    if out.take(own, "volume_id"):
        return [out.add(own, "", "OS::Heat::None")]
    size = out.known(own, "size") or dig(
        out.known(own, "virtual_block_storage_data"), "size_of_storage"
    )
    image = dig(out.known(own, "sw_image_data"), "name")
    if image and out.cloud and out.cloud.lacks("glance.image", image):
        image = out.setting("image") or image
    name = out.add(
        own, "", "OS::Cinder::Volume", size=max(1, sizing.in_units(size, "GiB")), image=image,
        name=out.take(own, "name"), snapshot_id=out.take(own, "snapshot_id"),
    )  # fmt: skip
    out.attributes[own, "volume_id"] = ref(name)
    return [name]


def container(out: Output, own: Instance) -> list[str]:
    most = sizing.in_units(out.known(own, "maxsize"), "B")
    quota = {"X-Container-Meta": {"Quota-Bytes": most} if most else None}
    return [out.add(own, "", "OS::Swift::Container", name=out.take(own, "name"), **quota)]


def server(out: Output, own: Instance, wants_address: bool) -> list[str]:
    ports, virtual = networks.ports_of(out, own), facet(own, "virtual_compute")
    name = out.add(
        own, "", "OS::Nova::Server", flavor=sizing.flavor(out, own), image=sizing.image(out, own),
        key_name=out.take(own, "key_name") or out.setting("key_name"),
        availability_zone=out.take(own, "availability_zone"), user_data=out.take(own, "user_data"),
        networks=[{"port": ref(each)} for each in ports],
    )  # fmt: skip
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
        if is_attachment(relation.link) and relation.target:
            out.ready[own] += _attach(out, relation, name)
    return out.ready[own]


def _attach(out: Output, relation: Relation, server_name: str) -> list[str]:
    target = relation.target
    assert target
    if not is_volume(target):
        out.world.refuse(relation, f"Only a volume can be attached, and {target.node} is not one.")
        return []
    shared = sum(is_attachment(own.link) for own in target.into) > 1
    if shared:
        message = (
            f"{target.node} is attached more than once, which needs a volume type that allows it."
        )
        out.world.refuse(relation, message, severity="warning")
    id, location = (
        out.take(target, "volume_id") or ref(out.name(target)),
        out.take(relation, "location"),
    )
    is_device = isinstance(location, str) and location.startswith("/dev/")
    stem = out.name(target)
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
    config = out.shared_name("mount")
    body = {
        "group": "script",
        "inputs": [{"name": "volume"}, {"name": "location"}],
        "config": _MOUNT,
    }
    out.resources.setdefault(config, {"type": "OS::Heat::SoftwareConfig", "properties": body})
    out.owners.setdefault(config, relation.source)
    mount = deployment(
        out,
        relation.source,
        f"{stem}_mount",
        relation.source,
        config,
        {"volume": id, "location": location},
    )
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
        each
        for each in dict.fromkeys(map(machine_of, instances))
        if each and out.name(each) in out.resources
    ]
    if out.known(thing, "scope") not in (None, "nfvi_node"):
        out.refuse(
            thing, "scope", "A server group works only among hosts, which is the scope nfvi_node."
        )
    said = out.known(thing, "policy")
    if not said:
        apart = any(word in f"{own.type} {own.name}".lower() for word in _APART)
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
