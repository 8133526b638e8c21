"""What functions walk over: instances and the relations between them.

Before counts are known, each template stands as one sample, whose index is not known.
"""

from __future__ import annotations

from typing import Any

from designer.engine.tosca.entities import Entity, Link, NodeTemplate
from designer.engine.tosca.schemas import Schema


class Deferred:
    """A value that is not known yet: an input, an attribute, or a function of such."""

    __slots__ = ("arguments", "function", "schema")

    def __init__(self, function: str, *arguments: Any, schema: Schema | None = None) -> None:
        self.function, self.arguments, self.schema = function, arguments, schema

    def __repr__(self) -> str:
        if self.function == "get_attribute":
            return f"{'.'.join(map(str, self.arguments))} (once it runs)"
        return f"{self.function}({', '.join(map(repr, self.arguments))})"


UNKNOWN = Deferred("unknown")
_SIMPLE = {str, int, bool}


def is_known(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(is_known, value.values()))
    if isinstance(value, list):
        return {*map(type, value)} <= _SIMPLE or all(map(is_known, value))
    return type(value) is not Deferred


def dig(value: Any, *steps: Any) -> Any:
    """What is deferred stays so. None if there is no such entry."""
    for step in steps:
        if type(value) is Deferred:
            value = Deferred("index", value, step)
        elif isinstance(value, list) and type(step) is int and 0 <= step < len(value):
            value = value[step]
        else:
            value = value.get(str(step)) if isinstance(value, dict) else None
    return value


class Thing:
    __slots__ = ("entity",)

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    def __repr__(self) -> str:
        return self.entity.name


class Instance(Thing):
    __slots__ = ("host", "index", "into", "node", "out")

    def __init__(self, node: NodeTemplate, index: Any = UNKNOWN) -> None:
        self.entity = self.node = node
        self.index = index
        self.out: list[Relation] = []
        self.into: list[Relation] = []
        self.host: Instance | None = None

    def __repr__(self) -> str:
        return self.node.name if self.index is UNKNOWN else f"{self.node.name}[{self.index}]"

    def hosts(self) -> list[Instance]:
        """From the nearest to the machine."""
        found: list[Instance] = []
        above = self.host
        while above and len(found) < 100:
            found.append(above)
            above = above.host
        return found


class Relation(Thing):
    __slots__ = ("capability", "index", "link", "source", "target")

    def __init__(
        self, link: Link, source: Instance, target: Instance | None, capability: str, index: Any
    ) -> None:
        self.entity = link.relationship
        self.link, self.source, self.target = link, source, target
        self.capability, self.index = capability, index

    def __repr__(self) -> str:
        return f"{self.source}.{self.link.label}:{self.target}"

    def make(self) -> None:
        self.source.out.append(self)
        if self.target:
            self.target.into.append(self)
            if self.source.host is None and self.link is self.source.node.host:
                self.source.host = self.target


class Facet(Thing):
    """One capability of an instance."""

    __slots__ = ("owner",)

    def __init__(self, owner: Instance, entity: Entity) -> None:
        self.owner, self.entity = owner, entity

    def __repr__(self) -> str:
        return f"{self.owner}.{self.entity.name}"


def facet(owner: Instance | None, name: Any) -> Facet | None:
    entity = owner.node.capability(name) if owner and isinstance(name, str) else None
    return Facet(owner, entity) if owner and entity else None


def owner_of(thing: Thing) -> Instance | None:
    if isinstance(thing, Facet):
        return thing.owner
    if isinstance(thing, Relation):
        return thing.source
    return thing if isinstance(thing, Instance) else None
