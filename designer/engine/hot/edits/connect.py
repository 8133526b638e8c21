"""Connect two resources: write the right reference, or add the resource that joins them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from designer.engine.hot import catalogue
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.edits.add import add_resource, depend
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.links import (
    CONFIG,
    FLOATING_IP,
    GROUP,
    PORT,
    SERVER,
    SUBNET,
    Link,
    links_of,
)
from designer.engine.hot.rules.floating_ip_race import RULE as RACE
from designer.engine.hot.values import maps, resource_of
from designer.engine.source.limits import InputError


class Way(NamedTuple):
    id: str
    title: str
    make: Callable[[Context, str, str], None]
    reverse: bool = False


def _ref(name: str) -> dict[str, str]:
    return {"get_resource": name}


def _join(context: Context, type_name: str, name: str, **properties: Any) -> None:
    add_resource(context, type_name, context.fresh_name(name), properties)


def _attach_volume(context: Context, volume: str, server: str) -> None:
    kind = "OS::Cinder::VolumeAttachment"
    _join(context, kind, f"{volume}_attachment", instance_uuid=_ref(server), volume_id=_ref(volume))


def _add_interface(context: Context, subnet: str, router: str) -> None:
    kind = "OS::Neutron::RouterInterface"
    _join(context, kind, f"{subnet}_interface", router=_ref(router), subnet=_ref(subnet))


def _deploy_config(context: Context, config: str, server: str) -> None:
    context.put(["resources", server, "properties", "user_data_format"], "SOFTWARE_CONFIG")
    kind = "OS::Heat::SoftwareDeployment"
    _join(context, kind, f"{server}_{config}", config=_ref(config), server=_ref(server))


def _add_member(context: Context, server: str, pool: str) -> None:
    address = {"get_attr": [server, "first_address"]}
    kind = "OS::Octavia::PoolMember"
    _join(context, kind, f"{server}_member", pool=_ref(pool), address=address, protocol_port=80)


def _ports_of(context: Context, server: str) -> list[str]:
    networks = maps(context.stack.resources[server].properties.get("networks"))
    names = [resource_of(own.get("port")) for own in networks]
    return [name for name in names if name and context.stack.resources[name].is_a(PORT)]


def _give_address(context: Context, address: str, server: str) -> None:
    """A floating IP attaches to a port, so the server's first network becomes one."""
    if not _ports_of(context, server):
        _make_port(context, server)
    _write(context, address, _ports_of(context, server)[0], Link("port_id", PORT))


def _make_port(context: Context, server: str) -> None:
    path = ["resources", server, "properties"]
    nic = context.editor.value(*path, "networks", 0)
    if not isinstance(nic, dict) or not nic or not nic.keys() <= {"network", "subnet"}:
        raise InputError(f"Connect {server} to a subnet or a port of this template first.")
    context.warn_recreated([f"the first port of {server}"], "Giving the port a resource")
    values = {"network": nic.get("network") or _network_of(context, nic["subnet"])}
    if "subnet" in nic:
        values["fixed_ips"] = [{"subnet": nic["subnet"]}]
    if groups := context.editor.value(*path, "security_groups"):
        values["security_groups"] = groups
        context.drop([*path, "security_groups"])
    port = add_resource(context, PORT, context.fresh_name(f"{server}_port"), values)
    context.put([*path, "networks", 0], {"port": _ref(port)})


def _network_of(context: Context, subnet: Any) -> Any:
    name = subnet.get("get_resource") if isinstance(subnet, dict) else None
    values = context.editor.value("resources", name or "", "properties") or {}
    network = values.get("network") or values.get("network_id")
    if not network:
        raise InputError("Connect the subnet to its network first.")
    return network


def _write(context: Context, source: str, target: str, link: Link) -> None:
    resource = context.stack.resources[source]
    if resource.is_a(SERVER) and link.target == GROUP and (ports := _ports_of(context, source)):
        for port in ports:  # Heat refuses them on a server that has ports
            _write(context, port, target, link)
        return
    instance = resource.instances[-1]
    base: list[str | int] = ["resources", source, *instance.path]
    value: Any = {"get_attr": [target, link.attribute]} if link.attribute else _ref(target)
    before, star, after = link.path.partition(".*")
    path = [*base, *before.split(".")]
    for key in reversed(after.split(".")[1:]):
        value = {key: value}
    present = context.editor.value(*path)
    if not star:
        _drop_old_name(context, instance.type, base, before)
        context.put(path, value)
    elif present is not None and not isinstance(present, list):
        raise InputError(f"{before} of {source} is an expression. Add {target} to it in the text.")
    elif value not in (present or []):
        context.put([*path, len(present or [])], value | _EXTRAS.get(link.path, {}))
    _complete(context, base, instance.type, target, link)


_EXTRAS: dict[str, dict[str, Any]] = {
    "block_device_mapping_v2.*.volume_id": {"boot_index": -1},
    "rules.*.remote_group_id": {"remote_mode": "remote_group_id"},
}


def _drop_old_name(context: Context, kind: ResourceType, base: list[str | int], key: str) -> None:
    for name, field in (kind.properties.fields or {}).items():
        if field.successor == key and context.editor.node(*base, name):
            context.drop([*base, name])


def _complete(
    context: Context, base: list[str | int], kind: ResourceType, target: str, link: Link
) -> None:
    """What else the new reference needs in order to work."""
    present = context.editor.value(*base) or {}
    if link.path == "user_data" and "user_data_format" not in present:
        context.put([*base, "user_data_format"], "RAW")
    elif (
        kind.name == PORT
        and link.target == SUBNET
        and not present.keys() & {"network", "network_id"}
    ):
        context.put([*base, "network"], _network_of(context, _ref(target)))


def _linker(link: Link) -> Callable[[Context, str, str], None]:
    return lambda context, source, target: _write(context, source, target, link)


_JOINS = [
    ("OS::Cinder::Volume", SERVER, Way("attach", "Attach the volume", _attach_volume)),
    (SUBNET, "OS::Neutron::Router", Way("interface", "Add a router interface", _add_interface)),
    (FLOATING_IP, SERVER, Way("address", "Give the server this address", _give_address)),
    (SERVER, "OS::Octavia::Pool", Way("member", "Add the server to the pool", _add_member)),
    (CONFIG, SERVER, Way("deploy", "Run it with a software deployment", _deploy_config)),
]
_DEPENDS = Way("depends_on", "Only wait for it (depends_on)", depend)


def _one_way(source: ResourceType, target: ResourceType, *, joins: bool) -> Iterator[Way]:
    for first, second, way in _JOINS if joins else ():
        if first in source.lineage and second in target.lineage:
            yield way
    for link in links_of(source):
        if link.target in target.lineage:
            label = link.path.replace(".*", "")
            yield Way(link.path, f"Set {label}", _linker(link))


def ways(source: list[ResourceType], target: list[ResourceType]) -> list[Way]:
    """Each side is a type, then its members' types. The usual way comes first."""
    if not source or not target:
        return []
    joins = len(source) == len(target) == 1
    forward = list(_one_way(source[-1], target[0], joins=joins))
    backward = [
        way._replace(id="<" + way.id, reverse=True)
        for way in _one_way(target[-1], source[0], joins=joins)
        if source != target
    ]
    usual = ("attach", "interface", "address", "member", "user_data")
    return sorted(forward + backward, key=lambda way: way.id.lstrip("<") not in usual)


def _types(context: Context, name: str) -> list[ResourceType]:
    return [own.type for own in context.stack.resources[name].instances]


def ways_from(context: Context, source: str) -> dict[str, list[Way]]:
    """For each other resource, the ways that make sense. Any two can also be ordered."""
    context.need(source)
    own, known = _types(context, source), {}
    found = {}
    for name, resource in context.stack.resources.items():
        key = tuple(instance.type for instance in resource.instances)
        if key not in known:
            known[key] = [*ways(own, list(key)), _DEPENDS]
        found[name] = known[key]
    del found[source]
    return found


def new_neighbours(context: Context, source: str) -> list[tuple[str, Way]]:
    """The types that could be added and connected, the everyday ones first."""
    own = _types(context, source)
    kinds = [kind for name in sorted(catalogue.TYPE_NAMES) if (kind := catalogue.find(name))]
    usable = [kind for kind in kinds if kind.status == "supported" and kind.name.startswith("OS::")]
    found = [(kind.name, options[0]) for kind in usable if (options := ways(own, [kind]))]
    return sorted(
        found, key=lambda pair: (pair[0] not in catalogue.EVERYDAY, own[0].name == pair[0])
    )


def connect(context: Context, source: str, target: str, way: str | None = None) -> None:
    context.need_hot()
    context.need(source, target)
    options = ways_from(context, source).get(target, [])
    chosen = next((own for own in options if way in (None, own.id)), None)
    if chosen is None:
        raise InputError(f"{source} cannot be connected to {target} in that way.")
    chosen.make(context, *((target, source) if chosen.reverse else (source, target)))
    for finding in context.stack.found.items:
        # The new connection may have left a floating IP racing its router interface.
        if finding.rule is RACE and chosen.id != "depends_on":
            operation = finding.fix.operation  # type: ignore[union-attr]
            if {operation["name"], operation["on"]} & {source, target, *context.select}:
                depend(context, operation["name"], operation["on"])


def add_connected(context: Context, source: str, type: str, way: str | None = None) -> None:
    name = add_resource(context, type)
    connect(context, source, name, way)
    context.select = [name]
