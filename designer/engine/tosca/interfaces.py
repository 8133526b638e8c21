"""Interfaces and operations, as each type and template refines them in turn."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from designer.engine.source.tree import Map, Node, Pair, child, entries, is_null, string
from designer.engine.tosca import codes, grammar
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schema, Schemas, refine_all

if TYPE_CHECKING:
    from designer.engine.tosca.types import Type

_KEYS = {*grammar.constructs(1)["interface_type"].keys, "type"}


class Operation(NamedTuple):
    inputs: Schemas = {}
    outputs: Schemas = {}
    implementation: Written | None = None
    help: str = ""


class Interface(NamedTuple):
    type: Type | None = None
    inputs: Schemas = {}
    operations: dict[str, Operation] = {}
    notifications: dict[str, Operation] = {}


def operations_in(node: Node | None, major: int) -> dict[str, Pair]:
    """Up to 1.2 they stand directly in the interface, and later files still do that."""
    listed = entries(child(node, "operations"))
    if major == 2:
        return listed
    return {name: own for name, own in entries(node).items() if name not in _KEYS} | listed


def refine(
    base: Interface, module: Module, node: Node | None, *, assigning: bool = False
) -> Interface:
    def some(inherited: dict[str, Operation], written: dict[str, Pair]) -> dict[str, Operation]:
        return inherited | {
            name: _operation(inherited.get(name, Operation()), module, pair.value, assigning)
            for name, pair in written.items()
        }

    return Interface(
        base.type,
        _inputs(base.inputs, module, child(node, "inputs"), assigning),
        some(base.operations, operations_in(node, module.major)),
        some(base.notifications, entries(child(node, "notifications"))),
    )


def script_of(operation: Node) -> Node | None:
    script = child(operation, "implementation") if isinstance(operation, Map) else operation
    return None if is_null(script) else script


def _operation(base: Operation, module: Module, node: Node, assigning: bool) -> Operation:
    script = script_of(node)
    return Operation(
        _inputs(base.inputs, module, child(node, "inputs"), assigning),
        refine_all(base.outputs, module, child(node, "outputs"), "output"),
        Written(module, script) if script else base.implementation,
        string(child(node, "description")) or base.help,
    )


def given_value(node: Node, major: int) -> Node | None:
    """Templates in 1.x often write a definition where a value belongs."""
    keys = entries(node).keys()
    if major == 1 and "type" in keys and keys <= grammar.constructs(1)["property"].keys.keys():
        return child(node, "value") or child(node, "default")
    return node


def _inputs(base: Schemas, module: Module, node: Node | None, assigning: bool) -> Schemas:
    if not assigning:
        return refine_all(base, module, node, "input")
    found = dict(base)
    for name, pair in entries(node).items():
        if value := given_value(pair.value, module.major):
            found[name] = copy(base.get(name) or Schema())
            found[name].fixed = Written(module, value)
    return found


def refine_each(
    inherited: dict[str, Interface], module: Module, node: Node | None, *, assigning: bool = False
) -> dict[str, Interface]:
    found = dict(inherited)
    for name, key, body, _ in entries(node).values():
        base = inherited.get(name)
        written = child(body, "type")
        kind: Type | None = module.find("interface_type", string(written))
        if base is None and written is None and module.major == 1:
            kind = module.find("interface_type", name)
            name = next((n for n, own in inherited.items() if kind and own.type is kind), name)
            base = inherited.get(name)
        if base is None and not (kind or written or assigning):
            severity = module.strictly
            module.found.add(codes.DEFINITION, key, f"{name} needs a type.", severity)
        if base and base.type and kind and written and not kind.is_a(base.type):
            message = f"{kind.name} does not derive from {base.type.name}, which is inherited."
            module.found.add(codes.DERIVATION, written, message, module.strictly)
        base = base or Interface()
        if kind and kind is not base.type:
            own = kind.interface
            operations = own.operations | base.operations
            base = Interface(
                kind, own.inputs | base.inputs, operations, own.notifications | base.notifications
            )
        found[name] = refine(base, module, body, assigning=assigning)
        if base.type and not assigning and module.major == 2:
            for word, pair in operations_in(body, 2).items():
                if word not in base.operations:
                    message = f"{base.type.name} has no operation {word}."
                    module.found.unknown(
                        codes.UNKNOWN_PROPERTY, pair.key, word, base.operations, message
                    )
    return found
