"""The functions that look something up: inputs, properties, attributes and artifacts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from designer.engine.source.tree import Node, child, items, plain, string
from designer.engine.tosca import codes, paths
from designer.engine.tosca.functions import ArgumentError
from designer.engine.tosca.modules import Declared, Module
from designer.engine.tosca.paths import PathError, Reached
from designer.engine.tosca.schemas import Schema
from designer.engine.tosca.things import UNKNOWN, Deferred, Facet, Instance, Relation, Thing

if TYPE_CHECKING:
    from designer.engine.tosca.evaluator import Evaluator


def declared(function: Declared, arguments: list[Any]) -> Any:
    """One of the user's own, whose artifact Hotplate does not run."""
    for signature in items(child(function.pair.value, "signatures")):
        fewest = len(items(child(signature, "arguments")))
        most = fewest + len(items(child(signature, "optional_arguments")))
        if plain(child(signature, "variadic")) is True:
            fewest, most = fewest - 1, len(arguments)
        if fewest <= len(arguments) <= most:
            return Deferred(function.pair.name, *arguments)
    raise ArgumentError(f"has no signature with {len(arguments)} arguments")


class Query:
    def __init__(
        self, ev: Evaluator, module: Module, node: Node, nodes: list[Node], here: Thing | None
    ) -> None:
        self.ev, self.module, self.node, self.nodes, self.here = ev, module, node, nodes, here

    def answer(self, name: str, arguments: list[Any]) -> Any:
        fewest = {"get_input": 1, "get_nodes_of_type": 1, "get_operation_output": 4}.get(name, 2)
        if len(arguments) < fewest and name[:4] in ("get_", "avai"):
            raise ArgumentError(f"takes at least {fewest} argument{'s' * (fewest > 1)}")
        if any(isinstance(own, dict | list) for own in arguments):
            raise ArgumentError("takes only names and indexes")
        try:
            return getattr(self, f"_{name}")(arguments)
        except PathError as error:
            found = self.ev.found(self.module)
            place = next((own for own in self.nodes if string(own) == error.word), self.node)
            if error.word is None:
                found.add(codes.FUNCTION, self.node, str(error))
            else:
                found.unknown(codes.FUNCTION, place, str(error.word), error.names, str(error))
            return UNKNOWN

    def _get_input(self, arguments: list[Any]) -> Any:
        name, *rest = arguments
        if self.ev.in_type or type(name) is Deferred:
            return UNKNOWN
        if name not in self.ev.inputs:
            raise PathError(f"There is no input {name}.", name, self.ev.inputs)
        if self.module.major == 1:
            rest = [self._node_index([]) if own == "INDEX" else own for own in rest]
        return _dig(self.ev.input(name), self.ev.inputs[name], name, rest)

    def _reach(self, arguments: list[Any], section: str) -> Reached:
        reached = paths.reach(self.ev, self.module, arguments, self.here, section)
        if reached.doubt:
            advice = " Give an index, or ALL." * (self.module.major == 2)
            self.ev.found(self.module).add(codes.AMBIGUOUS, self.node, reached.doubt + advice)
        if reached.things and not reached.rest:
            raise PathError("The path needs a name at its end.")
        return reached

    def _get_property(self, arguments: list[Any], section: str = "properties") -> Any:
        # Every instance may ask for all of another node's, and each gets the same list.
        is_common = arguments[1] == "ALL" and not {"SELF", "RELATIONSHIP"} & {*arguments}
        question = section, *arguments
        if is_common and question in self.ev.lists:
            return self.ev.lists[question]
        things, rest, many, _ = self._reach(arguments, section)
        values = [self._read(own, rest, section) for own in things]
        if not (many and self.ev.expanded):
            return values[0] if values and not many else UNKNOWN
        if is_common:
            self.ev.lists[question] = values
        return values

    def _get_attribute(self, arguments: list[Any]) -> Any:
        return self._get_property(arguments, "attributes")

    def _available_allocation(self, arguments: list[Any]) -> Any:
        self._get_property(arguments)
        return UNKNOWN

    def _read(self, thing: Thing, rest: list[Any], section: str) -> Any:
        name, entity = rest[0], thing.entity
        if entity.type is None or not isinstance(name, str):
            return UNKNOWN
        shape = entity.shape
        if section == "attributes" and name in shape.attributes:
            return _dig(self.ev.attribute(thing, name), shape.attributes[name], name, rest[1:])
        if name not in shape.properties and not child(entity.body, "properties", name):
            known = [*shape.properties, *(shape.attributes if section == "attributes" else ())]
            noun = "property" if section == "properties" else "attribute"
            hint = " It is an attribute." * (name in shape.attributes)
            raise PathError(f"{entity} has no {noun} {name}.{hint}", name, known)
        value = self.ev.property(thing, name)
        if value is None and section == "attributes":  # a property is an attribute too
            value = self.ev.attribute(thing, name)
        return _dig(value, shape.properties.get(name), name, rest[1:])

    def _get_artifact(self, arguments: list[Any]) -> Any:
        if self.module.major == 1:
            arguments = arguments[:2]
        things, rest, _, _ = self._reach(arguments, "artifacts")
        owner = next((own.owner if isinstance(own, Facet) else own for own in things), None)
        if not isinstance(owner, Instance) or owner.node.type is None:
            return UNKNOWN
        if rest[0] not in owner.node.artifacts:
            raise PathError(
                f"{owner.node} has no artifact {rest[0]}.", rest[0], owner.node.artifacts
            )
        return Deferred("get_artifact", owner, rest[0])

    def _get_operation_output(self, arguments: list[Any]) -> Any:
        things = paths.follow_old(self.ev, [arguments[0], UNKNOWN], self.here, "attributes").things
        interface, operation, name = map(str, arguments[1:4])
        if not things or things[0].entity.type is None:
            return UNKNOWN
        known = things[0].entity.interfaces
        if interface not in known:
            raise PathError(f"{things[0].entity} has no interface {interface}.", interface, known)
        if operation not in (offered := known[interface].operations):
            raise PathError(f"{interface} has no operation {operation}.", operation, offered)
        return self.ev.attribute(things[0], f"{interface}.{operation}.{name}")

    def _get_nodes_of_type(self, arguments: list[Any]) -> Any:
        kind = self.module.find("node_type", str(arguments[0]))
        if kind is None and not self.module.incomplete:
            raise PathError(
                f"There is no node type {arguments[0]}.",
                arguments[0],
                self.module.names("node_type"),
            )
        nodes = self.ev.topology.nodes.values() if self.ev.topology and kind else ()
        return [own.name for own in nodes if own.type and own.type.is_a(kind)]

    def _value(self, arguments: list[Any]) -> Any:
        return _dig(self.ev.subject, None, "$value", arguments)

    def _node_index(self, _arguments: list[Any]) -> Any:
        here = self.here.source if isinstance(self.here, Relation) else self.here
        if here is None and not self.ev.in_type:
            raise PathError("A node's index is known only inside that node.")
        return here.index if isinstance(here, Instance) else UNKNOWN

    def _relationship_index(self, _arguments: list[Any]) -> Any:
        return self.here.index if isinstance(self.here, Relation) else UNKNOWN


def _dig(value: Any, schema: Schema | None, name: str, steps: list[Any]) -> Any:
    for step in steps:
        schema = _below(schema, name, step)
        if type(value) is Deferred or type(step) is Deferred:
            value = Deferred("index", value, step, schema=schema)
        elif isinstance(value, dict):
            value = value.get(str(step))
        elif isinstance(value, list) and type(step) is int and 0 <= step < len(value):
            value = value[step]
        elif value is not None:
            raise PathError(f"{name} has no entry {step}.")
    return value


def _below(schema: Schema | None, name: str, step: Any) -> Schema | None:
    if schema is None or schema.type is None or schema.base in ("any", "range"):
        return None
    if schema.base in ("list", "map"):
        return schema.entries
    if schema.base != "complex":
        raise PathError(f"{name} is of type {schema.type}, which has no entries.")
    fields = schema.type.properties
    if isinstance(step, str) and fields and step not in fields:
        raise PathError(f"{schema.type} has no property {step}.", step, fields)
    return fields.get(step)
