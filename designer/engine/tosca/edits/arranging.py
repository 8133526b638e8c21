"""Choose which instances a requirement pairs, and which nodes share a machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.model.views import Choice
from designer.engine.model.words import listing
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, child, entries, plain
from designer.engine.tosca import graph
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.topology import Topology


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
    if (offer := link.target.capability(link.capability)) is None:
        return
    for word, schema in offer.shape.properties.items():
        if schema.base == "integer" and word != "port" and offer.origin("properties", word):
            keys = {"node": name, "allocation": {word: 1}}
            yield f"allocate {word}", f"Allocate one of {word}", keys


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
    places = [(context.link_path(own), isinstance(own.body, Map)) for own in links]
    context.write_out_requirements(links[0].source)
    for path, is_long in places:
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
    node, is_separate = context.node(name), way == "separate"
    if way not in ("together", "separate"):
        raise InputError("The way is together or separate.")
    if node.host is None or node.host.target is None or not node.host.named:
        raise InputError(f"{name} is not hosted on a machine.")
    machine = context.node(target) if target else node.host.target
    if machine is node:
        raise InputError(f"{name} cannot be its own machine.")
    guests = [own.name for own in _guests(context.topology, machine)]
    if is_separate and guests == [name]:
        return
    if is_separate or machine is not node.host.target:
        context.warn_recreated([name], "Another machine")
    count, host, to = (
        plain(child(machine.body, "count")),
        context.link_path(node.host),
        machine.name,
    )
    if is_separate:
        to, guests = context.fresh_name(f"{name}_{machine.name}"), []
        # A volume or a port belongs to the first machine.
        kept = [
            own
            for own in entries(machine.body).values()
            if own.name not in ("requirements", "copy")
        ]
        context.put(
            context.path("node_templates", to), {own.name: plain(own.value) for own in kept}
        )
    context.write_out_requirements(node)
    context.put([*host, "node"], to)
    if node.module.major == 2 and count not in (None, 1):
        for own in dict.fromkeys([name, *guests]):
            context.put(context.path("node_templates", own, "count"), count)
            pair(context, own, to, "pairs")
