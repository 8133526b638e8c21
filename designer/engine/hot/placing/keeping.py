"""Put servers under a new policy: a server group where Nova can keep it, and else our own."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

from designer.engine.hot.edits import add
from designer.engine.hot.edits.context import Context
from designer.engine.hot.placing.census import Census
from designer.engine.hot.placing.expansion import Item
from designer.engine.model.words import unique
from designer.engine.placement.problem import LEVELS, Server
from designer.engine.source.files import Splice
from designer.engine.source.limits import InputError

FILE = "hotplate-placement.yaml"
_RULES = {"apart": "anti-affinity", "together": "affinity", "spread": "", "quorum": ""}


class _Member(NamedTuple):
    """A server as it is written, and the chosen resource that it is, or is inside."""

    owner: str
    server: Server
    item: Item


def keep(context: Context, names: list[str], way: str, level: str = "host", count: int = 2) -> None:
    context.need_hot()
    context.need(*names)
    if way not in _RULES or level not in LEVELS:
        raise InputError(f"The ways are {', '.join(_RULES)}, and the levels {', '.join(LEVELS)}.")
    census, name = Census(context.stack, sketch=True), context.fresh_name(way)
    members = list(_members(census, names))
    is_free = not any(own.item.values.get("scheduler_hints") for own in members)
    if level == "host" and _RULES[way] and is_free:
        add.add_resource(context, "OS::Nova::ServerGroup", name, {"policies": [_RULES[way]]})
        for own in members:
            group = _handed(context, own, "server_group", "string", {"get_resource": name})
            _set(context, own.item, "scheduler_hints", {"group": group})
        return
    path = posixpath.join(posixpath.dirname(context.root), FILE)
    if context.workspace.get(path) is None:
        context.workspace.apply(
            [Splice(path, 0, 0, files(__package__).joinpath(FILE).read_text("utf-8"))]
        )
    values = {"rule": way, "level": level} | ({"number": count} if way == "spread" else {})
    add.add_resource(context, path, name, values)
    taken = {own.key for own in census.servers({})}
    for own in members:
        if own.server.key:
            add.depend(context, own.owner, name)
        else:
            _read_zone(context, own, name, taken, [census.items[v] for v in own.server.volumes])


def _members(census: Census, names: list[str]) -> Iterator[_Member]:
    found: dict[tuple[str, str, int], _Member] = {}
    for server in census.servers({}):
        item = census.items[server.name]
        if item.address[0] in names:
            found.setdefault(
                (item.address[0], server.file, server.line), _Member(item.address[0], server, item)
            )
    if bare := [own for own in names if all(own != key[0] for key in found)]:
        raise InputError(f"{bare[0]} is not a server, and holds none.")
    yield from found.values()


def _properties(item: Item) -> list[Any]:
    return ["resources", item.resource.name, *item.resource.instances[-1].path]


def _set(context: Context, item: Item, name: str, value: Any) -> None:
    context.put([*_properties(item), name], value, item.frame.template.path)


def _handed(context: Context, member: _Member, wanted: str, kind: str, value: Any) -> Any:
    """The value as the server's own template reads it, through a new parameter if nested."""
    inner, owner = member.item.frame.template, context.stack.resources[member.owner]
    if inner.path == context.file:
        return value
    users = [
        own
        for stack in context.analysis.run.stacks.values()
        for own in stack.nested
        if own.instance.type.template == inner.path
    ]
    if owner.instances[-1].type.template != inner.path or {
        own.instance.names[0] for own in users
    } != {member.owner}:
        raise InputError(
            f"{inner.path} is nested deeper, or used elsewhere too. Pass it the policy in the text."
        )
    present = context.workspace.edit(inner.path).value("parameters") or ()
    name = unique(wanted, {*present, *inner.resources})
    place = ["resources", member.owner, *owner.instances[-1].path, name]
    context.put(["parameters", name], {"type": kind}, inner.path)
    context.put(place, value)
    return {"get_param": name}


def _read_zone(
    context: Context, member: _Member, policy: str, taken: set[str], volumes: list[Item]
) -> None:
    item, owner = member.item, context.stack.resources[member.owner]
    if len(item.resource.instances) > 1 or owner.written_type == "OS::Heat::AutoScalingGroup":
        raise InputError(
            f"The members of {member.owner} cannot each read a zone of their own. "
            "That takes a ResourceGroup whose member is a template."
        )
    if any(own.values.get("availability_zone") for own in (item, *volumes)):
        context.workspace.confirm(f"The policy will choose the zone of {member.owner}.")
    if any(own.frame is not item.frame for own in volumes):
        raise InputError(f"{member.owner} has a volume in another template. Join it in the text.")
    key = unique(member.owner, {*taken, *(own.rpartition("-")[0] for own in taken)})
    taken.add(key)
    is_nested = item.frame.template.path != context.file
    if len(owner.instances) > 1:
        key += f"-{owner.properties.get('index_var')}"
    read = _handed(context, member, "placement_key", "string", key)
    for output, readers in (("zones", [item]), ("volume_zones", volumes)):
        value: Any = {"get_attr": [policy, output, key]}
        if is_nested and readers:
            whole = _handed(context, member, output, "json", {"get_attr": [policy, output]})
            value = {"get_param": [whole["get_param"], read]}
        for reader in readers:
            _set(context, reader, "availability_zone", value)
