"""What a service is made of: nodes, their capabilities and links, groups and policies."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from designer.engine.source.tree import Node, child, entries, items, plain, string
from designer.engine.tosca import interfaces
from designer.engine.tosca.definitions import Capability, Relationship, Requirement
from designer.engine.tosca.interfaces import Interface
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schemas
from designer.engine.tosca.types import Type

LOGICAL = "hotplate.nodes.Logical"
_NO_SHAPE = Relationship()


class Origin(NamedTuple):
    """The value in effect, and who gave it."""

    written: Written
    by: str


class Entity:
    """Anything that has a type and assigns values to its properties."""

    shared: dict[str, Origin] = {}
    """Values that policies give it."""

    def __init__(
        self,
        name: str,
        module: Module,
        key: Node,
        body: Node | None,
        shape: Type | Capability | Relationship | None,
    ) -> None:
        self.name, self.module, self.key, self.body = name, module, key, body
        self.shape = shape or _NO_SHAPE
        self.type = self.shape if isinstance(self.shape, Type) else self.shape.type

    def __repr__(self) -> str:
        return self.name

    def schemas(self, section: str) -> Schemas:
        return self.shape.properties if section == "properties" else self.shape.attributes

    def origin(self, section: str, name: str) -> Origin | None:
        """Its own value goes over a policy's, which goes over the type's default."""
        schema = self.schemas(section).get(name)
        if schema and schema.fixed:
            return Origin(schema.fixed, "its type, where it is fixed")
        if node := child(self.body, section, name):
            return Origin(Written(self.module, node), "")
        if section == "properties" and name in self.shared:
            return self.shared[name]
        return Origin(schema.default, "its type's default") if schema and schema.default else None

    @property
    def declared_interfaces(self) -> dict[str, Interface]:
        return {} if isinstance(self.shape, Capability) else self.shape.interfaces

    @cached_property
    def interfaces(self) -> dict[str, Interface]:
        node = child(self.body, "interfaces")
        return interfaces.refine_each(self.declared_interfaces, self.module, node, assigning=True)

    def is_a(self, word: str) -> bool:
        """By the last word of a type's name, in lower case."""
        return self.type is not None and word in self.type.words


class NodeTemplate(Entity):
    links: list[Link]

    @cached_property
    def directives(self) -> set[str]:
        spellings = {"selectable": "select", "substitutable": "substitute"}
        words = (str(plain(own)) for own in items(child(self.body, "directives")))
        return {spellings.get(own, own) for own in words}

    @property
    def selected(self) -> bool:
        keys = entries(self.body)
        return "node_filter" in keys or ("directives" in keys and "select" in self.directives)

    @property
    def logical(self) -> bool:
        return self.type is not None and LOGICAL in self.type.names

    @cached_property
    def _capabilities(self) -> dict[str, Entity]:
        return {}

    def capability(self, name: str) -> Entity | None:
        if name not in self._capabilities:
            shape = self.type.capabilities.get(name) if self.type else None
            if shape is None:
                return None
            pair = entries(child(self.body, "capabilities")).get(name)
            key, body = (pair.key, pair.value) if pair else (self.key, None)
            self._capabilities[name] = Entity(name, self.module, key, body, shape)
        return self._capabilities[name]

    @cached_property
    def artifacts(self) -> dict[str, Written]:
        listed = entries(child(self.body, "artifacts")).items()
        own = {name: Written(self.module, pair.value) for name, pair in listed}
        return (self.type.artifacts if self.type else {}) | own

    @cached_property
    def host(self) -> Link | None:
        return next((own for own in self.links if own.is_hosting), None)


class Link:
    """One requirement assignment."""

    target: NodeTemplate | None = None
    """The one that is named, or else the first that fits."""
    named = False
    node_type: Type | None = None
    index: Node | None = None
    capability = ""
    """Its name on the target."""
    repeat = 0
    """How many earlier ones have the same name and target."""
    position = -1
    """In the list of requirements; -1 for one that only the type asks for."""

    def __init__(
        self,
        source: NodeTemplate,
        name: str,
        key: Node,
        body: Node | None,
        rule: Requirement,
        relationship: Entity,
    ) -> None:
        self.source, self.name, self.key, self.body = source, name, key, body
        self.rule, self.relationship = rule, relationship

    @property
    def label(self) -> str:
        """With its target, this tells it from the node's other links."""
        return f"{self.name}~{self.repeat + 1}" if self.repeat else self.name

    @property
    def is_hosting(self) -> bool:
        own = self.relationship
        return own.is_a("hostedon") if own.type else self.name == "host"

    @property
    def optional(self) -> bool:
        return plain(child(self.body, "optional")) is True

    @property
    def filters(self) -> tuple[Written, ...]:
        own = child(self.body, "node_filter")
        return (*self.rule.filters, Written(self.source.module, own)) if own else self.rule.filters


class Collection(Entity):
    """A group or a policy."""

    members: list[NodeTemplate]
    """For a policy, those of its groups too."""
    path: list[str | int]

    @property
    def listed(self) -> list[tuple[str, Node]]:
        nodes = items(child(self.body, "members") or child(self.body, "targets"))
        return [(name, own) for own in nodes if (name := string(own))]
