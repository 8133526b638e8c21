"""Match a machine's capabilities to a target's flavors and images."""

from __future__ import annotations

import math
import re
from operator import itemgetter
from typing import Any, NamedTuple

from designer.engine.source.tree import child, string
from designer.engine.tosca import measures
from designer.engine.tosca.heat.output import Output
from designer.engine.tosca.things import Instance, facet

_SIZE = measures.UNITS["scalar-unit.size"]


class Size(NamedTuple):
    vcpus: int
    ram: int
    """In MiB."""
    disk: int
    """In GiB."""


def in_units(value: Any, unit: str) -> int:
    """Rounded up."""
    amount = measures.amount(value, _SIZE, strict=False)
    return math.ceil(amount.key / _SIZE[unit]) if amount else 0


def size_of(out: Output, machine: Instance) -> Size:
    if virtual := facet(machine, "virtual_compute"):
        cpus = out.known(virtual, "virtual_cpu", "num_virtual_cpu")
        memory = out.known(virtual, "virtual_memory", "virtual_mem_size")
        listed = out.known(virtual, "virtual_local_storage")
        places = range(len(listed) if isinstance(listed, list) else 0)
        disks = [
            out.known(virtual, "virtual_local_storage", at, "size_of_storage") for at in places
        ]
    else:
        host = facet(machine, "host")
        cpus, memory = out.known(host, "num_cpus"), out.known(host, "mem_size")
        disks = [out.known(host, "disk_size")]
    disk = sum(in_units(own, "GiB") for own in disks)
    return Size(cpus if type(cpus) is int else 0, in_units(memory, "MiB"), disk)


def _listed(out: Output, kind: str) -> list[dict[str, Any]] | None:
    known = out.cloud.objects.get(kind) if out.cloud else None
    return None if known is None else list({own["id"]: own for own in known.values()}.values())


def flavor(out: Output, machine: Instance) -> Any:
    size, flavors = size_of(out, machine), _listed(out, "nova.flavor")
    if named := out.take(machine, "flavor"):
        return named
    wanted = f"{size.vcpus or 1} CPUs, {size.ram:,} MiB of memory and {size.disk} GiB of disk"
    if flavors is None:
        return out.ask(f"{machine.node}_flavor", f"A flavor with at least {wanted}.")
    fitting = [
        own for own in flavors if all(own[key] >= least for key, least in size._asdict().items())
    ]
    if not fitting:
        host = facet(machine, "host") or machine
        out.world.refuse(host, f"{out.cloud.name} has no flavor with {wanted}.")
        return ""
    return min(fitting, key=itemgetter("vcpus", "ram", "disk", "name"))["name"]


def image(out: Output, machine: Instance) -> Any:
    system, images = facet(machine, "os"), _listed(out, "glance.image")
    words = [
        measures.text_of(own).lower()
        for key in ("distribution", "version")
        if (own := out.known(system, key))
    ]
    named = out.take(machine, "image") or _artifact(out, machine)
    described = out.known(machine, "sw_image_data", "name")
    if named and not described:
        return named
    wanted = described or " ".join(words)
    if images is None:
        return out.setting("image") or out.ask(
            f"{machine.node}_image", f"An image of {wanted or 'any system'}."
        )
    names = sorted(
        own["name"]
        for own in images
        if own["name"] and (own["name"] == described or (words and _is_of(own, words)))
    )
    if names:
        return names[0]
    if given := out.setting("image"):
        return given
    if not wanted and len(images) == 1:
        return images[0]["name"] or images[0]["id"]
    message = f"{out.cloud.name} has no image of {wanted}." if wanted else "Any image would do."
    out.world.refuse(
        system or machine,
        f"{message} Name one as openstack.image when you deploy.",
        severity=None if out.world.final else "warning",
    )
    return ""


def _is_of(image: dict[str, Any], words: list[str]) -> bool:
    text = " ".join(
        str(image.get(key) or "") for key in ("name", "os_distro", "os_version")
    ).lower()
    return all(re.search(rf"(?<![a-z\d]){re.escape(own)}(?![a-z\d])", text) for own in words)


def _artifact(out: Output, machine: Instance) -> str:
    """An image artifact names an image that the cloud already has."""
    for module, node in machine.node.artifacts.values():
        kind = module.find("artifact_type", string(child(node, "type")))
        if kind and "image" in kind.words:
            return out.world.evaluate(module, child(node, "file"), machine)  # type: ignore[no-any-return]
    return ""
