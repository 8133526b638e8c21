"""Definitions of properties, attributes and parameters, and how one refines another."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING

from designer.engine.source.tree import Node, Pair, child, entries, items, plain, string
from designer.engine.tosca import codes, grammar, measures
from designer.engine.tosca.modules import Module, Written

if TYPE_CHECKING:
    from designer.engine.tosca.types import Type


class Schema:
    """What is not set here is read from the class."""

    type: Type | None = None
    required = True
    default: Written | None = None
    fixed: Written | None = None
    mapping: Written | None = None
    """For an output, the path of the attribute that takes it."""
    clauses: tuple[Written, ...] = ()
    entry: Schema | None = None
    key: Schema | None = None
    help = ""
    at: Written | None = None
    """Its name, where it was last defined or refined."""

    @property
    def base(self) -> str:
        return self.type.base if self.type else "any"

    @property
    def entries(self) -> Schema | None:
        return self.entry or (self.type.schema.entry if self.type else None)


Schemas = dict[str, Schema]


def of_type(kind: Type | None) -> Schema:
    own = Schema()
    own.type = kind
    return own


def refine_all(inherited: Schemas, module: Module, node: Node | None, what: str) -> Schemas:
    """`what` is `property`, `attribute`, `input` or `output`."""
    fresh = {
        name: refine(inherited.get(name), module, pair, what)
        for name, pair in entries(node).items()
    }
    return inherited | fresh if fresh else inherited


def refine(parent: Schema | None, module: Module, pair: Pair, what: str) -> Schema:
    own, (name, key, node, _) = copy(parent) if parent else Schema(), pair
    own.at = Written(module, key)
    if what == "schema" and string(node):
        _set_type(own, module, node, name)
    elif grammar.is_definition(node, module.major) or what == "schema":
        read(own, module, node, name)
    elif what == "output":
        own.mapping = Written(module, node)
    elif plain(node) not in (None, {}):
        # In 1.x, files use this form for what 2.0 would call a default.
        setattr(own, "fixed" if module.major == 2 else "default", Written(module, node))
    if parent and parent.fixed and (own.fixed, own.default) != (parent.fixed, parent.default):
        module.found.add(codes.DERIVATION, key, f"{name} already has a fixed value.")
    if parent and parent.required and not own.required and module.major == 2:
        module.found.add(codes.DERIVATION, key, f"{name} is required, and cannot become optional.")
    if parent is None and what in ("property", "attribute", "schema") and not own.type:
        if not (child(node, "type") or (what == "schema" and string(node))):
            module.found.add(codes.DEFINITION, key, f"{name} needs a type.")
    elif own.type and (parent is None or parent.type is not own.type):
        check_parts(own, module, key, name)
    return own


def read(own: Schema, module: Module, node: Node | None, name: str) -> None:
    for word, key, value, _ in entries(node).values():
        match word:
            case "type":
                _set_type(own, module, value, name)
            case "description":
                own.help = (string(value) or "").strip()
            case "required":
                own.required = bool(measures.OLD_FLAGS.get(string(value) or "", plain(value)))
            case "default" if module.major == 2 or plain(value) is not None:
                own.default = Written(module, value)
            case "value":
                own.fixed = Written(module, value)
            case "mapping":
                own.mapping = Written(module, value)
            case "validation" if module.major == 2:
                own.clauses += (Written(module, value),)
            case "constraints" if module.major == 1:
                own.clauses += tuple(Written(module, item) for item in items(value))
            case "entry_schema":
                own.entry = refine(own.entry, module, Pair(word, key, value, value), "schema")
            case "key_schema":
                own.key = refine(own.key, module, Pair(word, key, value, value), "schema")


def _set_type(own: Schema, module: Module, node: Node, name: str) -> None:
    from designer.engine.tosca.types import data_type

    kind = data_type(module, string(node))
    if kind and kind.name == "scalar":
        message = "scalar has no units. Use a data type that derives from it."
        module.found.add(codes.DEFINITION, node, message)
    if kind and own.type and not kind.is_a(own.type):
        message = (
            f"{name} is inherited as {own.type.name}, and {kind.name} does not derive from it."
        )
        module.found.add(codes.DERIVATION, node, message, module.strictly)
    own.type = kind


def check_parts(own: Schema, module: Module, key: Node, name: str) -> None:
    severity, base = module.strictly, own.base
    if own.entry and base not in ("list", "map"):
        message = f"{name} is not a list or a map, so it has no entry_schema."
        module.found.add(codes.DEFINITION, key, message, severity)
    if own.key and (base != "map" or own.key.base not in ("string", "any")):
        message = f"Only a map has a key_schema, and the keys of {name} must be strings."
        module.found.add(codes.DEFINITION, key, message, severity)
    if (
        module.major == 2
        and base in ("list", "map")
        and not own.entry
        and own.type
        and not own.type.parent
    ):
        module.found.add(codes.PORTABILITY, key, f"TOSCA 2.0 wants an entry_schema for {name}.")
