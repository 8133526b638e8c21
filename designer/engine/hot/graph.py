"""A checked stack as a graph."""

from __future__ import annotations

from typing import Any

from designer.engine.hot.categories import category
from designer.engine.hot.placing import ANSWER
from designer.engine.hot.resources import Resource
from designer.engine.hot.stack import Stack
from designer.engine.hot.values import Unknown
from designer.engine.model.graph import Edge, Graph, GraphNode

# The one property that tells most about a resource at a glance.
_DETAILS = {
    "OS::Nova::Server": ("flavor", "{}"),
    "OS::Neutron::Subnet": ("cidr", "{}"),
    "OS::Cinder::Volume": ("size", "{} GB"),
    "OS::Octavia::Listener": ("protocol_port", "port {}"),
    "OS::Octavia::Pool": ("protocol", "{}"),
}


def build(stack: Stack) -> Graph:
    nodes: list[GraphNode] = []
    edges: list[Edge] = []
    for resource in stack.resources.values():
        memo, key = resource.pair.key.part.memo, (Graph, resource.pair.key)
        drawn = memo.get(key)
        if drawn is None or drawn[0] is not resource:
            drawn = memo[key] = resource, _node(resource), _edges(resource)
        nodes.append(drawn[1])
        edges += drawn[2]
    return Graph(_banded(stack, nodes, edges), edges, stack.waits)


def _banded(stack: Stack, nodes: list[GraphNode], edges: list[Edge]) -> list[GraphNode]:
    """A placement policy is drawn around what refers to it."""
    policies = {own.name for own in stack.built("OS::Nova::ServerGroup")}
    policies |= {
        own.instance.names[0] for own in stack.nested if ANSWER in own.stack.template.parameters
    }
    bands: dict[str, tuple[str, ...]] = {}
    for edge in edges if policies else ():
        if edge.target in policies:
            bands[edge.source] = (*bands.get(edge.source, ()), edge.target)
    return [own._replace(bands=bands[own.name]) if own.name in bands else own for own in nodes]


def _node(resource: Resource) -> GraphNode:
    header, instances = resource.header, resource.instances
    kind = header.type.name if header.type else resource.written_type
    detail, count = "", ""
    if kind in _DETAILS and not resource.secrets:
        name, pattern = _DETAILS[kind]
        value: Any = resource.properties.get(name)
        detail = "" if value is None or type(value) is Unknown else pattern.format(value)[:40]
    if len(instances) > 1:
        detail = instances[-1].type.name.rpartition("::")[2].rpartition("/")[2]
        sizes = [own.copies for own in instances[1:] if len(own.names) == 2]
        count = "?" if None in sizes else str(sum(filter(None, sizes)))
    condition = header.condition if isinstance(header.condition, str) else "condition"
    return GraphNode(
        resource.name,
        resource.written_type,
        category(kind),
        detail,
        "" if header.condition is True else condition,
        header.enabled is not False,
        count,
        next((own.type.template for own in instances if own.type.template), ""),
        instances[-1].type.name if len(instances) > 1 else "",
    )


def _edges(resource: Resource) -> list[Edge]:
    """One edge to each resource that is needed, labelled with every property that needs it."""
    own_guards = resource.header.condition is not True
    by_target: dict[str, list[Any]] = {}
    for use in resource.uses:
        by_target.setdefault(use.name, []).append(use)
    return [
        Edge(
            resource.name,
            target,
            next((use.kind for use in uses if use.kind != "depends_on"), "depends_on"),
            ", ".join(dict.fromkeys(use.label for use in uses if use.label)),
            all(len(use.guards) > own_guards for use in uses),
        )
        for target, uses in by_target.items()
    ]
