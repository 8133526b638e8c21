"""A checked service as a graph: of its nodes, its types, its instances, or the steps of a plan."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from designer.engine.model.graph import Edge, Graph, GraphNode
from designer.engine.source.tree import child, string
from designer.engine.tosca import loading, versions
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.running import counts
from designer.engine.tosca.things import Deferred, Instance, Relation, Thing, facet
from designer.engine.tosca.types import Type

if TYPE_CHECKING:
    from designer.engine.tosca.running.plan import Plan
    from designer.engine.tosca.running.world import World

# By the words of a type's lineage. The first match wins.
_CATEGORIES = {
    "signal": ("metric",),
    "idea": ("logical",),
    "server": ("compute", "server", "machine", "vm"),
    "balancer": ("loadbalancer",),
    "database": ("dbms", "database"),
    "storage": ("storage", "blockstorage", "virtualblockstorage"),
    "network": ("network", "vnfvirtuallink"),
    "port": ("port", "cp", "vducp"),
    "address": ("webserver", "floatingip"),
    "software": ("softwarecomponent", "webapplication", "application", "software"),
}
_OF_KINDS = {
    "relationship": "link",
    "capability": "port",
    "group": "group",
    "policy": "placement",
    "interface": "signal",
    "artifact": "software",
    "data": "database",
}
_LOOKED_AT = 50
"""Of a step's predecessors. Past that, an edge that is implied may still be drawn."""
Paths = dict[str, list[str | int]]


def category(kind: Type | None) -> str:
    if kind and kind.kind != "node":
        return _OF_KINDS[kind.kind]
    return next(
        (name for name, own in _CATEGORIES.items() if kind and not kind.words.isdisjoint(own)),
        "other",
    )


def _substitutions(analysis: Analysis) -> dict[str, str]:
    """The file that can stand for each node type, by the type's name without its prefix."""
    found = {}
    for path, root in loading.candidates(
        analysis.run.files, analysis.root, "substitution_mappings"
    ):
        name = string(child(versions.service_in(root), "substitution_mappings", "node_type"))
        if name and path != analysis.root:
            found[name.rpartition(":")[2]] = path
    return found


def _node(node: NodeTemplate, name: str = "") -> GraphNode:
    written = string(child(node.body, "type")) or ""
    return GraphNode(name or node.name, written, category(node.type), logical=node.logical)


def _detail(analysis: Analysis, sample: Instance) -> str:
    def written(thing: Thing | None, name: str) -> Any:
        if thing is None or not child(thing.entity.body, "properties", name):
            return None
        value = analysis.ev.property(thing, name)
        return value if isinstance(value, str | int) else None

    if not child(sample.node.body, "properties") and not child(sample.node.body, "capabilities"):
        return ""
    for name, lead in (("cidr", ""), ("size", ""), ("port", "port ")):
        if (value := written(sample, name)) is not None:
            return f"{lead}{value}"[:40]
    cpus = written(facet(sample, "host"), "num_cpus")
    return "" if cpus is None else f"{cpus} CPU{'s' * (cpus != 1)}"[:40]


def _size(world: World | None, node: NodeTemplate) -> str:
    if world is None:
        return ""
    written = child(node.body, "count") or child(node.body, "instance_count")
    if world.is_cut or type(world.evaluate(node.module, written, Instance(node, 0))) is Deferred:
        return "?" if counts.is_written(node) else ""
    size = len(world.instances(node.name))
    return "" if size == 1 else str(size)


def _edges(node: NodeTemplate) -> Iterator[Edge]:
    """One for each target, with the names of all requirements that lead there."""
    by_target: dict[NodeTemplate, list[Link]] = defaultdict(list)
    for link in node.links:
        if link.target:
            by_target[link.target].append(link)
    for target, links in by_target.items():
        kind: Literal["reference", "depends_on", "implicit"] = "reference"
        named = [own for own in links if own.named]
        if not named:
            kind = "implicit"
        elif all(own.name == "dependency" or own.relationship.is_a("extends") for own in named):
            kind = "depends_on"
        label = ", ".join(dict.fromkeys(own.name for own in links))
        yield Edge(node.name, target.name, kind, label, all(own.optional for own in links))


def of_nodes(analysis: Analysis) -> Graph:
    topology, bands = analysis.service, defaultdict(list)
    for own in (*topology.groups.values(), *topology.policies):
        for node in own.members:
            bands[node].append(own.name)
    nodes, is_old = topology.nodes.values(), topology.module.major == 1
    abstract = {own for own in nodes if is_old or "substitute" in own.directives}
    inside = _substitutions(analysis) if abstract else {}
    world = analysis.by_default.world if topology.policies or counts.may_vary(topology) else None
    drawn = [
        _node(node)._replace(
            detail=_detail(analysis, analysis.ev.instances(node.name)[0]),
            size=_size(world, node),
            opens=inside.get(node.type.name, "") if node.type and node in abstract else "",
            bands=tuple(bands.get(node, ())),
        )
        for node in nodes
    ]
    homes = {
        node.name: node.host.target.name
        for node in nodes
        if node.host and node.host.named and node.host.target
    }
    return Graph(
        drawn, [own for node in nodes for own in _edges(node)], [], _without_circles(homes)
    )


def _without_circles(homes: dict[str, str]) -> dict[str, str]:
    def depth(name: str) -> int:
        for count in range(12):
            if name not in homes:
                return count
            name = homes[name]
        return -1

    return {name: home for name, home in homes.items() if depth(name) > 0}


def type_label(kind: Type) -> str:
    name = kind.name.split(".", 2)[-1] if kind.module.built_in else kind.name
    return name if kind.kind == "node" and not kind.module.built_in else f"{name} ({kind.kind})"


def shown_types(analysis: Analysis) -> dict[str, Type]:
    """Those that the design defines or its nodes have, and all that they derive from."""
    modules = analysis.run.modules.values()
    own = [
        kind
        for module in modules
        for name in versions.KINDS
        for kind in module.own[f"{name}_type"].values()
    ]
    own += [node.type for node in analysis.service.nodes.values() if node.type]
    return {
        type_label(each): each
        for kind in reversed(own)
        for each in kind.lineage
        if each.module.path
    }


def of_types(analysis: Analysis) -> Graph:
    nodes, edges, paths = [], [], Paths()
    for name, kind in reversed((known := shown_types(analysis)).items()):
        here = kind.module is analysis.module
        elsewhere = "built in" if kind.module.built_in else kind.module.path.rpartition("/")[2]
        where = "this file" if here else elsewhere
        nodes.append(GraphNode(name, f"{kind.kind} type · {where}", category(kind), enabled=here))
        paths[name] = [f"{kind.kind}_types", kind.name] if here else ["#types", name]
        if kind.parent and type_label(kind.parent) in known:
            edges.append(Edge(name, type_label(kind.parent), "reference", "derived from"))
    return Graph(nodes, edges, [], {}, paths)


def of_instances(world: World, made: Iterable[str] | None = None) -> Graph:
    """`made` names the relations that a run has made. The others are drawn as only designed."""
    real = None if made is None else set(made)
    nodes = [_node(own.node, str(own)) for own in world.all]
    edges = {
        (own.source, own.target): Edge(str(own.source), str(own.target), "reference", own.link.name)
        if real is None or str(own) in real or own.source.node.logical
        else Edge(str(own.source), str(own.target), "implicit", f"{own.link.name} (not made)")
        for each in world.all
        for own in each.out
    }
    homes = {str(own): str(own.host) for own in world.all if own.host}
    paths: Paths = {own.name: ["#instances", own.name] for own in nodes}
    return Graph(nodes, list(edges.values()), [], _without_circles(homes), paths)


def of_plan(plan: Plan) -> Graph:
    """Each step's predecessors, without those that another one already implies."""
    nodes, edges = [], []
    for number, step in enumerate(plan.steps, 1):
        script = step.scripts[0].name.rpartition("/")[2] if step.scripts else "no script"
        if isinstance(step.thing, Relation):
            script = f"{step.thing.source} → {step.thing.target}"
        title = f"{number}. {step.instance} {step.name}"
        nodes.append(
            GraphNode(title, script, category(step.instance.node.type), enabled=bool(step.scripts))
        )
    names = {step: node.name for step, node in zip(plan.steps, nodes, strict=True)}
    after = {step: step.after for step in plan.steps}
    for step, name in names.items():
        needs = set(step.needs)
        implied = {each for own in after[step][:_LOOKED_AT] for each in after[own][:_LOOKED_AT]}
        edges += [
            Edge(name, names[own], "reference", "after")
            if own in needs
            else Edge(name, names[own], "implicit", "same machine")
            for own in after[step]
            if own not in implied
        ]
    return Graph(
        nodes, edges, [], {}, {name: [f"#{plan.name}", step.id] for step, name in names.items()}
    )
