"""Connect two nodes where a requirement fits a capability."""

from __future__ import annotations

from typing import Any

from designer.engine.model.views import Connections, Neighbour, Way
from designer.engine.source.limits import InputError
from designer.engine.tosca import matching
from designer.engine.tosca.edits.add import add_resource
from designer.engine.tosca.edits.context import Context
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


def connect(context: Context, source: str, target: str, way: str | None = None) -> None:
    node, other = context.node(source), context.node(target)
    ways = [own.id for own in _ways(node.type, other.type) if way in (None, own.id)]
    if not ways or node is other:
        raise InputError(f"{source} has no requirement that {target} fits in that way.")
    name = ways[0].removeprefix(_BACK)
    node, other = (node, other) if name == ways[0] else (other, node)
    assert node.type
    rule = node.type.requirements[name]
    present = [own for own in node.links if own.name == name and own.position >= 0]
    if any(own.target is other and own.named for own in present):
        return
    context.write_out_requirements(node)
    is_single = rule.high == 1 or any(own.is_hosting for own in present[:1])
    if moved := next((own for own in present if is_single or not own.named), None):
        context.put([*context.link_path(moved), "node"], other.name)
        return
    body: Any = other.name
    location = rule.relationship.properties.get("location")
    if location and location.required:
        kind = _spelled(context, rule.relationship.type)
        relationship = {"type": kind, "properties": {"location": f"/mnt/{other.name}"}}
        body = {"node": other.name, "relationship": relationship}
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
    node, other = context.node(source), context.node(target)
    if paths := [
        context.link_path(own)[:-1] for own in node.links if own.named and own.target is other
    ]:
        context.write_out_requirements(node)
        context.drop(*paths)
