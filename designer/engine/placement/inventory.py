"""The hosts and flavors that a placement counts on."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.engine.placement.problem import UNLIMITED, Host, Size
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import (
    Map,
    Node,
    Scalar,
    Seq,
    child,
    entries,
    is_null,
    items,
    plain,
    string,
)

_SAMPLE_HOST = (
    "  - {{name: {0}-{1}{2}, zone: {0}, rack: {1}, vcpus: 64, ram_mb: 262144, disk_gb: 4000}}\n"
)
SAMPLE = (
    "hosts:  # with what each has free\n"
    + "".join(_SAMPLE_HOST.format(f"az{z}", r, n) for z in "123" for r in "ab" for n in "12")
    + """\
flavors:
  m1.tiny: {vcpus: 1, ram_mb: 512, disk_gb: 1}
  m1.small: {vcpus: 1, ram_mb: 2048, disk_gb: 20}
  m1.medium: {vcpus: 2, ram_mb: 4096, disk_gb: 40}
  m1.large: {vcpus: 4, ram_mb: 8192, disk_gb: 80}
"""
)


class Inventory(NamedTuple):
    source: str
    """Where it comes from, and what it leaves unknown."""
    hosts: list[Host]
    flavors: dict[str, Size]
    zones_only: bool = False
    """Each zone stands as one host of any size."""
    may_pin: bool = True
    is_sample: bool = False
    volume_zones: tuple[str, ...] = ()
    """Cinder's, if they are known. Many clouds have one for all of Nova's."""


def of_zones(zones: list[str], flavors: dict[str, Size]) -> Inventory:
    source = "The zones and quotas that a member sees. Hosts, racks and free capacity are unknown."
    hosts = [Host("", own, "", Size(*[UNLIMITED] * 3)) for own in sorted(zones)]
    return Inventory(source, hosts, flavors, zones_only=True, may_pin=False)


def read(name: str, file: File) -> Inventory:
    """Raises InputError."""
    document = bundle.read({name: file}, name).document

    def refuse(node: Node | None, message: str) -> InputError:
        return InputError(f"{name}:{document.line(node) if node else 1}: {message}")

    def fields(node: Node | None, *known: str) -> dict[str, Any]:
        if not isinstance(node, Map):
            raise refuse(node, f"Expected a map with {', '.join(known)}.")
        for key, pair in node.entries.items():
            if key not in known:
                raise refuse(pair.key, f"There is no key {key}. Use {', '.join(known)}.")
        return {key: pair.value for key, pair in node.entries.items()}

    def size(node: Node, *more: str) -> Size:
        given = fields(node, *more, *Size._fields)
        values = [plain(given.get(key)) for key in Size._fields]
        for key, value in zip(Size._fields, values, strict=True):
            if type(value) is not int or not 0 <= value <= UNLIMITED:
                raise refuse(node, f"{key} must be a whole number from 0 to {UNLIMITED:,}.")
        return Size(*values)

    def word(host: Node, key: str) -> str:
        """As it is written: YAML would read the rack 010 as 8, and the zone no as false."""
        node = child(host, key)
        text = (string(node) or node.written) if isinstance(node, Scalar) else ""
        if is_null(node) or plain(node) == "" or not text:
            raise refuse(host, f"A host needs its {key} as text.")
        if key != "rack" and ":" in text:
            raise refuse(node, f"A host's {key} cannot hold a colon, as Nova reads zone:host.")
        return text

    listed = fields(document.root, "hosts", "flavors").get("hosts")
    if not isinstance(listed, Seq) or not listed.items:
        raise refuse(listed, "hosts must list at least one host.")
    hosts: dict[str, Host] = {}
    for node in items(listed):
        free = size(node, "name", "zone", "rack")
        rack = "" if plain(child(node, "rack")) in (None, "") else word(node, "rack")
        host = Host(word(node, "name"), word(node, "zone"), rack, free)
        if hosts.setdefault(host.name, host) is not host:
            raise refuse(node, f"There are two hosts called {host.name}.")
    offered = child(document.root, "flavors")
    if not (isinstance(offered, Map) or is_null(offered)):
        raise refuse(offered, "flavors must be a map of names.")
    flavors = {key: size(pair.value) for key, pair in entries(offered).items()}
    return Inventory("An inventory file. The cloud may differ from it.", [*hosts.values()], flavors)
