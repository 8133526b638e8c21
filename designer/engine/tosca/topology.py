"""Read a service template into entities."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from designer.engine.source.tree import Map, Node, Pair, Seq, child, entries, string
from designer.engine.tosca import codes, schemas
from designer.engine.tosca.definitions import Requirement, named, relationship_of
from designer.engine.tosca.entities import Collection, Entity, Link, NodeTemplate, Origin
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.types import Type

DEFAULTS_POLICY = "hotplate.policies.Defaults"
T = TypeVar("T")
_UNDEFINED = Requirement()


class Topology:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.found = module.found
        self.body = child(module.root, module.topology_key)
        self.inputs = schemas.refine_all({}, module, child(self.body, "inputs"), "input")
        self.outputs = self.section("outputs")
        self.workflows = self.section("workflows")
        self.relationships = self._templates("relationship", Entity)
        self.nodes = self._templates("node", NodeTemplate)
        self._plain: dict[int, Entity] = {}
        for node in self.nodes.values():
            node.links = self._links(node)
        self.groups: dict[str, Collection] = {}
        for pair in self.section("groups").values():
            self.groups[pair.name] = self._collection("group", pair, ["groups", pair.name])
        listed = child(self.body, "policies")
        self.policies = [
            self._collection("policy", pair, ["policies", at, pair.name])
            for at, item in enumerate(listed.items if isinstance(listed, Seq) else ())
            for pair in entries(item).values()
        ]
        self._share_values()

    def section(self, name: str) -> dict[str, Pair]:
        return entries(child(self.body, name))

    def knows(self, kind: str, name: str) -> bool:
        return name in self.named(kind)

    def named(self, kind: str) -> dict[str, Any]:
        tables = {"node": self.nodes, "group": self.groups, "relationship": self.relationships}
        return tables.get(kind) or {"input": self.inputs, "output": self.outputs}.get(kind, {})  # type: ignore[return-value]

    def _type(self, kind: str, body: Node | None) -> Type | None:
        return self.module.find(f"{kind}_type", string(child(body, "type")))  # type: ignore[no-any-return]

    def _templates(self, kind: str, make: Callable[..., T]) -> dict[str, T]:
        written, found = self.section(f"{kind}_templates"), {}
        for name, key, body, _ in written.values():
            if (copy := child(body, "copy")) and (base := written.get(string(copy) or "")):
                if child(base.value, "copy"):
                    message = f"{base.name} is itself a copy. Copy its original."
                    self.found.add(codes.DEFINITION, copy, message)
                body = _over(base.value, body)
            if child(body, "type") is None and copy is None:
                self.found.add(codes.DEFINITION, key, f"{name} needs a type.")
            found[name] = make(name, self.module, key, body, self._type(kind, body))
        return found

    def _links(self, node: NodeTemplate) -> list[Link]:
        rules, links = node.type.requirements if node.type else {}, []
        seen: dict[tuple[str, NodeTemplate | None], int] = {}
        for position, (name, key, body, _) in enumerate(named(child(node.body, "requirements"))):
            rule = rules.get(name, _UNDEFINED)
            link = Link(node, name, key, body, rule, self._relationship(name, key, body, rule))
            link.position = position
            target = child(body, "node") if type(body) is Map else body
            if isinstance(target, Seq) and len(target.items) == 2:
                target, link.index = target.items
            link.target = self.nodes.get(word := string(target) or "")
            link.named = link.target is not None
            if word and not link.named:
                link.node_type = self.module.find("node_type", word)
            link.repeat = seen.get(same := (name, link.target), 0)
            seen[same] = link.repeat + 1
            links.append(link)
        assigned = {link.name for link in links}
        for name, rule in rules.items():
            if rule.low and name not in assigned and not node.selected:
                relationship = self._relationship(name, node.key, None, rule)
                links.append(Link(node, name, node.key, None, rule, relationship))
        return links

    def _relationship(self, name: str, key: Node, body: Node | None, rule: Requirement) -> Entity:
        written = child(body, "relationship")
        if written is None:  # most are like this, and can share one
            if id(rule) not in self._plain:
                self._plain[id(rule)] = Entity(name, self.module, key, None, rule.relationship)
            return self._plain[id(rule)]
        word = string(written) or string(child(written, "type"))
        kind = self.module.find("relationship_type", word)
        own: Node | None = written if isinstance(written, Map) else None
        if kind is None and (template := self.relationships.get(word or "")):
            kind, own = template.type, _over(template.body, own) if own else template.body
        return Entity(name, self.module, key, own, relationship_of(kind, rule.relationship))

    def _collection(self, kind: str, pair: Pair, path: list[str | int]) -> Collection:
        own = Collection(pair.name, self.module, pair.key, pair.value, self._type(kind, pair.value))
        members: list[NodeTemplate] = []
        for name, _ in own.listed:
            if name in self.nodes:
                members.append(self.nodes[name])
            elif kind == "policy" and name in self.groups:
                members += self.groups[name].members
        own.members, own.path = list(dict.fromkeys(members)), [self.module.topology_key, *path]
        return own

    def _share_values(self) -> None:
        """Of two policies, the later one wins."""
        for policy in self.policies:
            if policy.type and DEFAULTS_POLICY in policy.type.names:
                given = {
                    name: Origin(Written(self.module, pair.value), f"the policy {policy.name}")
                    for name, pair in entries(child(policy.body, "properties", "values")).items()
                }
                for node in policy.members:
                    takes = node.shape.properties
                    node.shared = node.shared | {n: own for n, own in given.items() if n in takes}


def _over(base: Node | None, own: Node | None, depth: int = 5) -> Node:
    """What `copy` means: maps are merged down to each property, and the rest is replaced."""
    assert own
    if not (isinstance(base, Map) and isinstance(own, Map) and depth):
        return own
    merged = dict(base.entries)
    for name, pair in own.entries.items():
        below = 1 if name in ("properties", "attributes") else depth - 1
        inner = _over(child(base, name), pair.value, below if depth > 1 else 0)
        merged[name] = pair._replace(value=inner)
    return Map(own.part, own.start, own.end, own.pairs, merged, own.flow)
