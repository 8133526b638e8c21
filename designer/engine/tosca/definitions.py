"""What a node type offers and needs: its capability and requirement definitions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from designer.engine.source.tree import Node, Pair, child, entries, items, string
from designer.engine.tosca import codes, interfaces, measures
from designer.engine.tosca.interfaces import Interface
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schemas, refine_all

if TYPE_CHECKING:
    from designer.engine.tosca.types import Type


# Lists of types: the key in 1.x, the key in 2.0, and the kinds that are listed.
SOURCES = ("valid_source_types", "valid_source_node_types", "node")
RELATIONSHIPS = ("", "valid_relationship_types", "relationship")
TARGET_CAPABILITIES = ("valid_target_types", "valid_capability_types", "capability")
TARGET_NODES = ("", "valid_target_node_types", "node")
SOURCE_NODES = ("", "valid_source_node_types", "node")
MEMBERS = ("members", "members", "node")
TARGETS = ("targets", "targets", "node", "group")


class Capability(NamedTuple):
    type: Type | None = None
    properties: Schemas = {}
    attributes: Schemas = {}
    sources: list[Type] | None = None
    relationships: list[Type] | None = None


class Relationship(NamedTuple):
    """A relationship type as a requirement refines it."""

    type: Type | None = None
    properties: Schemas = {}
    attributes: Schemas = {}
    interfaces: dict[str, Interface] = {}


class Requirement(NamedTuple):
    capability: Type | None = None
    capability_name: str = ""
    node: Type | None = None
    relationship: Relationship = Relationship()
    low: int = 0
    high: float = math.inf
    filters: tuple[Written, ...] = ()


def named(node: Node | None) -> Iterator[Pair]:
    """The entries of a list of one-key maps."""
    for item in items(node):
        yield from entries(item).values()


def types_in(module: Module, node: Node | None, *kinds: str) -> list[Type] | None:
    if not items(node):
        return None
    found = (module.find(kind, string(own)) for own in items(node) for kind in kinds)
    return [own for own in found if own]


def narrowed(
    parent: list[Type] | None, module: Module, node: Node | None, *kinds: str
) -> list[Type] | None:
    """In 2.0, a list of allowed types may only shrink."""
    own = types_in(module, node, *kinds)
    for kind in own if own and parent and module.major == 2 else ():
        if node and not any(map(kind.is_a, parent or ())):
            message = f"{kind.name} does not derive from a type that the parent allows."
            module.found.add(codes.DERIVATION, node, message)
    return parent if own is None else own


def _narrower(old: Type | None, new: Type | None, module: Module, node: Node | None) -> Type | None:
    if old and new and node and not new.is_a(old):
        message = f"{new.name} does not derive from {old.name}, which is inherited."
        module.found.add(codes.DERIVATION, node, message, module.strictly)
    return new or old


def _only_refined(base: Schemas, module: Module, body: Node | None, what: str) -> Schemas:
    node = child(body, "properties" if what == "property" else "attributes")
    for name, key, _, _ in entries(node).values() if module.major == 2 else ():
        if name not in base:
            message = f"The type has no {what} {name}, and none can be added here."
            module.found.unknown(codes.UNKNOWN_PROPERTY, key, name, base, message)
    return refine_all(base, module, node, what)


def capability(parent: Capability | None, module: Module, pair: Pair) -> Capability:
    body, own = pair.value, parent or Capability()
    written = body if string(body) else child(body, "type")
    kind = _narrower(own.type, module.find("capability_type", string(written)), module, written)
    if parent is None and written is None:
        module.found.add(codes.DEFINITION, pair.key, f"{pair.name} needs a type.")
    if kind is None:
        return own
    if kind is not own.type:
        refined = {
            name: schema
            for name, schema in own.properties.items()
            if own.type and schema is not own.type.properties.get(name)
        }
        own = Capability(
            kind,
            kind.properties | refined,
            own.attributes | kind.attributes,
            kind.allowed(*SOURCES) or own.sources,
            kind.allowed(*RELATIONSHIPS) or own.relationships,
        )
    sources = child(body, "valid_source_types") or child(body, "valid_source_node_types")
    ways = child(body, "valid_relationship_types")
    return Capability(
        kind,
        _only_refined(own.properties, module, body, "property"),
        _only_refined(own.attributes, module, body, "attribute"),
        narrowed(own.sources, module, sources, "node_type"),
        narrowed(own.relationships, module, ways, "relationship_type"),
    )


def relationship_of(kind: Type | None, base: Relationship = Relationship()) -> Relationship:  # noqa: B008
    """A narrower type keeps what the requirement has refined."""
    if kind is None or kind is base.type:
        return base
    old = base.type
    kept = {
        n: own for n, own in base.properties.items() if old and own is not old.properties.get(n)
    }
    scripts = {n: own for n, own in base.interfaces.items() if old and own != old.interfaces.get(n)}
    return Relationship(kind, kind.properties | kept, kind.attributes, kind.interfaces | scripts)


def _relationship(base: Relationship, module: Module, node: Node | None) -> Relationship:
    written = node if string(node) else child(node, "type")
    kind = _narrower(base.type, module.find("relationship_type", string(written)), module, written)
    own = relationship_of(kind, base)
    if not entries(node) or kind is None:
        return own
    return Relationship(
        kind,
        _only_refined(own.properties, module, node, "property"),
        _only_refined(own.attributes, module, node, "attribute"),
        interfaces.refine_each(own.interfaces, module, child(node, "interfaces")),
    )


def requirement(parent: Requirement | None, module: Module, pair: Pair) -> Requirement:
    name, key, body, _ = pair
    own = parent or (Requirement() if module.major == 2 else Requirement(low=1, high=1))
    wanted, target = body if string(body) else child(body, "capability"), child(body, "node")
    kind, word = module.find("capability_type", string(wanted)), string(wanted) or ""
    node = _narrower(own.node, module.find("node_type", string(target)), module, target)
    if parent is None and wanted is None:
        severity = None if module.major == 2 or target is None else "warning"
        module.found.add(codes.DEFINITION, key, f"{name} needs a capability.", severity)  # type: ignore[arg-type]
    if (
        string(wanted)
        and wanted is not body
        and not kind
        and word not in (node.offered() if node else ())
    ):
        module.references.append(("capability_type", wanted))  # type: ignore[arg-type]
    if parent is None and not child(body, "relationship") and module.major == 2:
        module.found.add(codes.PORTABILITY, key, f"TOSCA 2.0 wants a relationship for {name}.")
    counts = child(body, "count_range") or child(body, "occurrences")
    low, high = measures.bounds(counts) or (own.low, own.high)
    if parent and counts and module.major == 2 and (low < own.low or high > own.high):
        module.found.add(codes.DERIVATION, counts, "This range must lie within the inherited one.")
    test = child(body, "node_filter")
    return Requirement(
        _narrower(own.capability, kind, module, wanted),
        word if word and not kind else own.capability_name,
        node,
        _relationship(own.relationship, module, child(body, "relationship")),
        low,
        high,
        (*own.filters, Written(module, test)) if test else own.filters,
    )
