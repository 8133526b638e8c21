"""A checked service as a graph: of its nodes, its types, its instances, or the steps of a plan."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from designer.engine.model.graph import Edge, Graph, GraphNode
from designer.engine.source.tree import child, string
from designer.engine.tosca import loading, versions
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.entities import NodeTemplate
from designer.engine.tosca.running import counts
from designer.engine.tosca.things import Deferred, Instance, Relation, facet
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
        body = child(root, "service_template") or child(root, "topology_template")
        if path != analysis.root and (
            name := string(child(body, "substitution_mappings", "node_type"))
        ):
            found[name.rpartition(":")[2]] = path
    return found


def _node(node: NodeTemplate, name: str = "", **more: object) -> GraphNode:
    written = string(child(node.body, "type")) or ""
    return GraphNode(name or node.name, written, category(node.type), logical=node.logical, **more)  # type: ignore[arg-type]


def _detail(analysis: Analysis, sample: Instance) -> str:
    ev, node = analysis.ev, sample.node
    if not child(node.body, "properties") and not child(node.body, "capabilities"):
        return ""
    for thing, name, pattern in (
        (sample, "cidr", "{}"),
        (sample, "size", "{}"),
        (sample, "port", "port {}"),
        (facet(sample, "host"), "num_cpus", "{} CPUs"),
    ):
        if (
            thing
            and child(thing.entity.body, "properties", name)
            and isinstance(value := ev.property(thing, name), str | int)
        ):
            return (
                pattern.format(value)[:40].replace("1 CPUs", "1 CPU")
                if value == 1
                else pattern.format(value)[:40]
            )
    return ""


def of_nodes(analysis: Analysis) -> Graph:
    topology, bands = analysis.service, defaultdict(list)
    for own in (*topology.groups.values(), *topology.policies):
        for node in own.members:
            bands[node].append(own.name)
    nodes = topology.nodes.values()
    abstract = analysis.service.module.major == 1 or any(
        "substitute" in own.directives for own in nodes if child(own.body, "directives")
    )
    inside = _substitutions(analysis) if abstract else {}
    world = (
        analysis.by_default.world
        if any(map(counts.is_written, nodes)) or topology.policies
        else None
    )
    drawn, edges, homes = [], dict[object, Edge](), {}
    for node in nodes:
        size = len(world.instances(node.name)) if world else 1
        written = child(node.body, "count") or child(node.body, "instance_count")
        unknown = (
            world
            and written
            and type(world.evaluate(node.module, written, Instance(node, 0))) is Deferred
        )
        opens = inside.get(node.type.name, "") if node.type and inside else ""
        opens *= node.module.major == 1 or "substitute" in node.directives
        detail = _detail(analysis, analysis.ev.instances(node.name)[0])
        drawn.append(
            _node(
                node,
                detail=detail,
                size="?" if unknown else str(size) * (size != 1),
                opens=opens,
                bands=tuple(bands.get(node, ())),
            )
        )
        for link in (own for own in node.links if own.target):
            assert link.target
            if link is node.host and link.named:
                homes[node.name] = link.target.name
            kind = (
                "implicit"
                if not link.named
                else "depends_on"
                if link.name == "dependency" or link.relationship.is_a("extends")
                else "reference"
            )
            known = edges.get((node, link.target))
            label = (
                f"{known.label}, {link.name}"
                if known and link.name not in known.label
                else link.name
            )
            edges[node, link.target] = Edge(node.name, link.target.name, kind, label, link.optional)  # type: ignore[arg-type]
    return Graph(drawn, list(edges.values()), [], _without_circles(homes))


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
        where = (
            "this file"
            if here
            else "built in"
            if kind.module.built_in
            else kind.module.path.rpartition("/")[2]
        )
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
    for step, name in names.items():
        implied = {each for own in step.after[:50] for each in own.after}
        edges += [
            Edge(name, names[own], "reference", "after")
            if own in step.needs
            else Edge(name, names[own], "implicit", "same machine")
            for own in step.after
            if own not in implied
        ]
    return Graph(
        nodes, edges, [], {}, {name: [f"#{plan.name}", step.id] for step, name in names.items()}
    )
