"""Connect two nodes where a requirement fits a capability, and choose how their instances pair."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.model.views import Choice, Connections, Neighbour, Way
from designer.engine.model.words import listing
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, child, plain
from designer.engine.tosca import graph, matching
from designer.engine.tosca.edits.add import add_resource
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import Type

_BACK = "<"


def _fitting(source: Type, target: Type) -> list[str]:
    return [
        name
        for name, rule in source.requirements.items()
        if name == "extends" or not matching.fit(source, rule, rule.relationship.type, target)[1]
    ]


def _ways(source: Type | None, target: Type | None) -> list[Way]:
    """Merely waiting fits any two nodes, so it comes last."""
    if source is None or target is None:
        return []
    ways = [Way(name, f"Use it as {name}") for name in _fitting(source, target)]
    ways += [
        Way(_BACK + name, f"Be its {name}")
        for name in _fitting(target, source)
        if name != "dependency"
    ]
    return sorted(ways, key=lambda own: own.id == "dependency")


def connections(context: Context, name: str) -> Connections:
    source, known, existing = context.node(name), dict[Type | None, list[Way]](), {}
    for other in context.topology.nodes.values():
        if other.type not in known:
            known[other.type] = _ways(source.type, other.type)
        if other is not source and any(own.id != "dependency" for own in known[other.type]):
            existing[other.name] = known[other.type]
    new = [
        Neighbour(word, ways[0])
        for word, kind in context.module.names("node_type").items()
        if (ways := _ways(source.type, kind))
        and ways[0].id != "dependency"
        and ".Abstract." not in kind.name
    ]
    waits = source.type and "dependency" in source.type.requirements
    return Connections(
        existing, new, Way("dependency", "Only wait for it (dependency)") if waits else None
    )


def _path(context: Context, link: Link) -> list[str | int]:
    return context.path(
        "node_templates", link.source.name, "requirements", link.position, link.name
    )


def connect(context: Context, source: str, target: str, way: str | None = None) -> None:
    node, other = context.node(source), context.node(target)
    ways = [own.id for own in _ways(node.type, other.type) if way in (None, own.id)]
    if not ways or node is other:
        raise InputError(f"{source} has no requirement that {target} fits in that way.")
    name = ways[0].removeprefix(_BACK)
    node, other = (node, other) if name == ways[0] else (other, node)
    assert node.type
    rule, present = (
        node.type.requirements[name],
        [own for own in node.links if own.name == name and own.position >= 0],
    )
    if any(own.target is other and own.named for own in present):
        return
    moved = (
        present[:1]
        if rule.high == 1 or (present and present[0].is_hosting)
        else [own for own in present if not own.named]
    )
    if moved:
        context.put([*_path(context, moved[0]), "node"], other.name)
        return
    needed = {
        n: f"/mnt/{other.name}"
        for n, own in rule.relationship.properties.items()
        if n == "location" and own.required
    }
    body = (
        {
            "node": other.name,
            "relationship": {
                "type": _spelled(context, rule.relationship.type),
                "properties": needed,
            },
        }
        if needed
        else other.name
    )
    context.append(context.path("node_templates", node.name, "requirements"), {name: body})


def _spelled(context: Context, kind: Type | None) -> str:
    return next(
        (word for word, own in context.module.names("relationship_type").items() if own is kind),
        str(kind),
    )


def add_connected(context: Context, source: str, type: str, way: str | None = None) -> None:
    name = add_resource(context, type)
    connect(context, source, name, way)


def disconnect(context: Context, source: str, target: str) -> None:
    links = [
        own
        for own in context.node(source).links
        if own.named and own.target is context.node(target)
    ]
    for path in [_path(context, own)[:-1] for own in reversed(links)]:
        context.drop(path)


def _patterns(link: Link) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each with the keys that say it in 2.0."""
    assert link.target
    name, count = link.target.name, plain(child(link.target.body, "count"))
    yield "pairs", "Matched pairs", {"node": [name, "$node_index"]}
    yield "turns", "Round robin", {"node": [name, {"$remainder": ["$node_index", count]}]}
    if not link.is_hosting:
        yield "mesh", "Full mesh", {"node": name, "count": count}
    for index in range(min(count, 4) if type(count) is int else 1):
        yield f"index {index}", f"Only instance {index}", {"node": [name, index]}
    offer = link.target.capability(link.capability)
    for word, schema in offer.shape.properties.items() if offer else ():
        if (
            schema.base == "integer"
            and offer
            and offer.origin("properties", word)
            and word != "port"
        ):
            yield (
                f"allocate {word}",
                f"Allocate one of {word}",
                {"node": name, "allocation": {word: 1}},
            )


def _has_patterns(link: Link) -> bool:
    return (
        link.source.module.major == 2
        and link.named
        and plain(child(link.target.body if link.target else None, "count")) not in (None, 1)
    )


def pair(context: Context, source: str, target: str, way: str) -> None:
    links = [
        own
        for own in context.node(source).links
        if own.target is context.node(target) and _has_patterns(own)
    ]
    options = {id: keys for own in links for id, _, keys in _patterns(own)}
    if way not in options:
        raise InputError(f"{source} and {target} cannot be paired in that way.")
    for path, is_long in [(_path(context, own), isinstance(own.body, Map)) for own in links]:
        context.put([*path, "node"], options[way]["node"])
        for key in ("count", "allocation"):
            if key in options[way]:
                context.put([*path, key], options[way][key])
            elif is_long:
                context.editor.remove(path, [key])


def _guests(topology: Topology, machine: NodeTemplate) -> list[NodeTemplate]:
    return [
        own
        for own in topology.nodes.values()
        if own.host and own.host.named and own.host.target is machine
    ]


def choices(topology: Topology, node: NodeTemplate) -> Iterator[Choice]:
    for link in filter(_has_patterns, node.links):
        assert link.target
        body = plain(link.body) if isinstance(link.body, Map) else {"node": plain(link.body)}
        now = {key: body[key] for key in ("node", "count", "allocation") if key in body}
        for id, title, keys in _patterns(link):
            operation = {"op": "pair", "source": node.name, "target": link.target.name, "way": id}
            yield Choice(f"Which {link.target} for {link.name}", title, operation, keys == now)
    machine = node.host.target if node.host and node.host.named else None
    if machine is None or graph.category(machine.type) != "server":
        return
    others = [own.name for own in _guests(topology, machine) if own is not node]

    near: list[NodeTemplate] = []

    def choice(title: str, way: str, chosen: bool = False, **more: str) -> Choice:
        return Choice(
            "Machines", title, {"op": "place", "name": node.name, "way": way, **more}, chosen
        )

    if others:
        assert node.host
        matched = not _has_patterns(node.host) or plain(node.host.index) == "$node_index"
        yield choice(
            f"Together with {listing(others, 'and', 2)}", "together", matched, target=machine.name
        )
    else:
        used = dict.fromkeys(
            own.host.target for own in topology.nodes.values() if own.host and own.host.named
        )
        near = [own for own in used if own and own is not machine and own.type is machine.type]
        for other in near[:4]:
            yield choice(
                f"Together with {_guests(topology, other)[0]}", "together", target=other.name
            )
    if others or near:
        yield choice("On separate machines", "separate", not others)


def place(context: Context, name: str, way: str, target: str | None = None) -> None:
    """Together is on every instance of one machine. Separate is on a copy of that machine."""
    node = context.node(name)
    if (
        node.host is None
        or node.host.target is None
        or not node.host.named
        or way not in ("together", "separate")
    ):
        raise InputError(f"{name} is not hosted on a machine.")
    machine, host = context.node(target) if target else node.host.target, _path(context, node.host)
    count, major = plain(child(machine.body, "count")), context.module.major
    guests = [
        node.name,
        *(own.name for own in _guests(context.topology, machine) if way == "together"),
    ]
    if way == "separate" and len(_guests(context.topology, machine)) == 1:
        return
    to = machine.name
    if machine is not node.host.target or way == "separate":
        context.warn_recreated([name], "Another machine")
    if way == "separate":
        to, body = (
            context.fresh_name(f"{name}_{machine.name}"),
            context.editor.value(*context.path("node_templates", machine.name)),
        )
        context.put(
            context.path("node_templates", to),
            {key: own for key, own in body.items() if key != "requirements"},
        )
    context.put([*host, "node"], to)
    for own in dict.fromkeys(guests) if major == 2 and count not in (None, 1) else ():
        context.put(context.path("node_templates", own, "count"), count)
        pair(context, own, to, "pairs")
