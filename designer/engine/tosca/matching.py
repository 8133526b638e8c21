"""Whether a requirement fits a node, and which node fulfils one that names none."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.model.findings import Findings
from designer.engine.source.tree import Node, child, entries, items, string
from designer.engine.tosca import functions, grammar
from designer.engine.tosca.definitions import Requirement, named
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.modules import Module
from designer.engine.tosca.things import UNKNOWN, Instance, Relation, Thing, facet, is_known
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import Type


def fit(
    source: Type, rule: Requirement, way: Type | None, target: Type, wanted: str | Type = ""
) -> tuple[str, str]:
    """The name of the capability that is used, and why the two do not fit, if they do not."""
    names = target.offered(rule.capability)
    if isinstance(wanted, Type):
        names = [own for own in names if own in target.offered(wanted)]
    elif word := wanted or rule.capability_name:
        names = [own for own in names if own == word]
    if not names:
        return "", f"{target} offers no {wanted or rule.capability_name or rule.capability}"
    if rule.node and not target.is_a(rule.node):
        return names[0], f"it needs a {rule.node}, and {target} is not one"
    reasons = [_refusal(source, way, target, name) for name in names]
    return (names[reasons.index("")], "") if "" in reasons else (names[0], reasons[0])


def _refusal(source: Type, way: Type | None, target: Type, name: str) -> str:
    offer = target.capabilities[name]
    if offer.sources and not any(map(source.is_a, offer.sources)):
        return f"{name} of {target} takes only {', '.join(map(str, offer.sources))}"
    if way is None:
        return ""
    if offer.relationships and not any(map(way.is_a, offer.relationships)):
        return f"{name} of {target} does not take {way}"
    for own, allowed in (
        (offer.type, way.allowed("valid_target_types", "valid_capability_types", "capability")),
        (target, way.allowed("", "valid_target_node_types", "node")),
        (source, way.allowed("", "valid_source_node_types", "node")),
    ):
        if own and allowed and not any(map(own.is_a, allowed)):
            return f"{way} is not for {own}"
    return ""


class Matcher:
    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self._fits: dict[Any, tuple[str, str]] = {}
        self._candidates: dict[Any, list[NodeTemplate]] = {}

    def _question(self, link: Link) -> tuple[Any, ...]:
        word = string(child(link.body, "capability")) or ""
        return link.source.type, id(link.rule), link.relationship.type, word

    def fit(self, link: Link, target: Type | None) -> tuple[str, str]:
        source, _, way, word = question = self._question(link)
        if source is None or target is None:
            return "", ""
        if (question, target) not in self._fits:
            kind = word not in target.capabilities and link.source.module.find(
                "capability_type", word
            )
            self._fits[question, target] = fit(source, link.rule, way, target, kind or word)
        return self._fits[question, target]

    def candidates(self, link: Link) -> Iterator[NodeTemplate]:
        """By type alone. Filters are tried on instances."""
        if link.named and link.target:
            yield link.target
            return
        question = self._question(link), link.node_type
        if question not in self._candidates:
            self._candidates[question] = [
                node
                for node in self.topology.nodes.values()
                if node.type and not self.fit(link, node.type)[1]
                if link.node_type is None or node.type.is_a(link.node_type)
            ]
        yield from (own for own in self._candidates[question] if own is not link.source)

    def sample(self, ev: Evaluator) -> None:
        """Give the evaluator one instance of each node, and each link its likeliest target."""
        nodes = self.topology.nodes
        ev.by_node = {name: [Instance(node)] for name, node in nodes.items()}
        links = [link for node in nodes.values() for link in node.links]
        for link in sorted(links, key=lambda own: not own.named):
            source = ev.by_node[link.source.name][0]
            # A target is not guessed for a requirement that is not even written.
            for node in self.candidates(link) if link.body or link.is_hosting else ():
                capability = self.fit(link, node.type)[0]
                own = Relation(link, source, ev.by_node[node.name][0], capability, UNKNOWN)
                if link.named or passes(ev, own):
                    link.target, link.capability = node, capability
                    break
            else:
                own = Relation(link, source, None, "", UNKNOWN)
            own.make()


def passes(ev: Evaluator, relation: Relation) -> bool:
    """False only if a filter is known to fail."""
    filters = relation.link.filters
    if not filters or relation.target is None:
        return True
    before, ev.muted = ev.muted, Findings()
    verdict = all(
        ev.evaluate(module, node, relation) is not False
        if module.major == 2
        else _passes_old(ev, module, node, relation.target)
        for module, node in filters
    )
    ev.muted = before
    return verdict


def _passes_old(ev: Evaluator, module: Module, test: Node, target: Instance) -> bool:
    subjects: list[tuple[Thing | None, Node]] = [(target, test)]
    for name, _, body, _ in named(child(test, "capabilities")):
        kind = module.find("capability_type", name)
        offered = target.node.type.offered(kind) if kind and target.node.type else []
        subjects.append((facet(target, name) or facet(target, next(iter(offered), "")), body))
    return all(
        thing is not None and _meets(ev, module, ev.property(thing, name), clauses)
        for thing, body in subjects
        for name, _, clauses, _ in named(child(body, "properties"))
    )


def _meets(ev: Evaluator, module: Module, value: Any, clauses: Node) -> bool:
    operators = grammar.constructs(1)["constraint"].keys
    for clause in items(clauses) or [clauses]:
        tests = [(n, own.value) for n, own in entries(clause).items() if n in operators]
        for name, node in tests or [("equal", clause)]:
            operand = ev.evaluate(module, node, None)
            try:
                if is_known([value, operand]) and functions.meets(name, value, operand) is False:
                    return False
            except functions.ArgumentError:
                return False
    return True
