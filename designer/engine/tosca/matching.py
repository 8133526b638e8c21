"""Whether a requirement fits a node, and which node fulfils one that names none."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.model.findings import Findings
from designer.engine.source.tree import Node, child, entries, items, string
from designer.engine.tosca import codes, definitions, functions, grammar
from designer.engine.tosca.definitions import Requirement, named
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.modules import Module
from designer.engine.tosca.things import UNKNOWN, Instance, Relation, Thing, facet, is_known
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import Type

_MOST_MISSES = 50_000


def fit(
    source: Type, rule: Requirement, way: Type | None, target: Type, wanted: str | Type = ""
) -> tuple[str, str]:
    """The name of the capability that is used, and why the two do not fit, if they do not."""
    names = _offers(rule, target, wanted)
    if not names:
        return "", f"{target} offers no {wanted or rule.capability_name or rule.capability}"
    if rule.node and not target.is_a(rule.node):
        return names[0], f"it needs a {rule.node}, and {target} is not one"
    reasons = [_refusal(source, way, target, name) for name in names]
    return (names[reasons.index("")], "") if "" in reasons else (names[0], reasons[0])


def _offers(rule: Requirement, target: Type, wanted: str | Type) -> list[str]:
    names = target.offered(rule.capability)
    if isinstance(wanted, Type):
        return [own for own in names if own in target.offered(wanted)]
    word = wanted or rule.capability_name
    return [own for own in names if own == word] if word else names


def _refusal(source: Type, way: Type | None, target: Type, name: str) -> str:
    offer = target.capabilities[name]
    if offer.sources and not any(map(source.is_a, offer.sources)):
        return f"{name} of {target} takes only {', '.join(map(str, offer.sources))}"
    if way is None:
        return ""
    if offer.relationships and not any(map(way.is_a, offer.relationships)):
        return f"{name} of {target} does not take {way}"
    for own, allowed in (
        (offer.type, way.allowed(*definitions.TARGET_CAPABILITIES)),
        (target, way.allowed(*definitions.TARGET_NODES)),
        (source, way.allowed(*definitions.SOURCE_NODES)),
    ):
        if own and allowed and not any(map(own.is_a, allowed)):
            return f"{way} is not for {own}"
    return ""


class Matcher:
    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self._fits: dict[Any, tuple[str, str]] = {}
        self._offering: dict[Any, list[NodeTemplate]] = {}

    def question(self, link: Link) -> tuple[Any, ...]:
        """Links that ask the same one fit the same types."""
        word = string(child(link.body, "capability")) or ""
        return link.source.type, id(link.rule), link.relationship.type, word

    def fit(self, link: Link, target: Type | None) -> tuple[str, str]:
        source, _, way, word = question = self.question(link)
        if source is None or target is None:
            return "", ""
        if (question, target) not in self._fits:
            self._fits[question, target] = fit(
                source, link.rule, way, target, self._wanted(word, target)
            )
        return self._fits[question, target]

    def _wanted(self, word: str, target: Type) -> str | Type:
        """An assignment names a capability of its target, or else a type of capability."""
        if word in target.capabilities:
            return word
        return self.topology.module.find("capability_type", word) or word

    def takes(self, link: Link, node: NodeTemplate) -> bool:
        """By type alone. Filters are tried on instances."""
        if node.type is None or (link.node_type and not node.type.is_a(link.node_type)):
            return False
        return not self.fit(link, node.type)[1]

    def fitting(self, link: Link) -> Iterator[NodeTemplate]:
        """Many types of source ask for the same, so what does not offer that is left out once."""
        rule, word = link.rule, self.question(link)[-1]
        asked = rule.capability, rule.capability_name, rule.node, word, link.node_type
        if asked not in self._offering:
            kinds = [own for own in (rule.node, link.node_type) if own]
            self._offering[asked] = [
                node
                for node in self.topology.nodes.values()
                if node.type and all(map(node.type.is_a, kinds))
                if _offers(rule, node.type, self._wanted(word, node.type))
            ]
        return (node for node in self._offering[asked] if self.takes(link, node))

    def _candidates(self, link: Link) -> Iterator[NodeTemplate]:
        if link.named and link.target:
            yield link.target
        elif link.body or link.is_hosting:  # else it is not even written, and nothing is guessed
            yield from (own for own in self.fitting(link) if own is not link.source)

    def sample(self, ev: Evaluator) -> None:
        """Give the evaluator one instance of each node, and each link its likeliest target."""
        nodes = self.topology.nodes
        ev.by_node = {name: [Instance(node)] for name, node in nodes.items()}
        links, misses = [link for node in nodes.values() for link in node.links], 0
        for link in sorted(links, key=lambda own: not own.named):
            source = ev.by_node[link.source.name][0]
            for node in self._candidates(link) if link.named or misses <= _MOST_MISSES else ():
                capability = self.fit(link, node.type)[0]
                own = Relation(link, source, ev.by_node[node.name][0], capability, UNKNOWN)
                if link.named or passes(ev, own):
                    link.target, link.capability = node, capability
                    break
                misses += 1
                if misses == _MOST_MISSES + 1:
                    message = f"Filters have turned down {_MOST_MISSES:,} nodes. Name the targets."
                    self.topology.found.add(codes.REQUIREMENT, link.key, message)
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
                if not is_known([value, operand]):
                    continue
                if ev.budget.apply(name, functions.meets, name, value, operand) is False:
                    return False
            except functions.ArgumentError:
                return False
    return True
