"""The value of a piece of YAML, as far as it can be known."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from designer.engine.model.diagnostics import Severity
from designer.engine.model.findings import Findings
from designer.engine.source.tree import Map, Node, Scalar, Seq, is_null, items
from designer.engine.tosca import budget, codes, fitting, queries
from designer.engine.tosca.functions import FUNCTIONS, QUERIES, ArgumentError, call_of
from designer.engine.tosca.measures import Number
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schema, Schemas
from designer.engine.tosca.things import (
    UNKNOWN,
    Deferred,
    Facet,
    Instance,
    Relation,
    Thing,
    is_known,
    owner_of,
)

if TYPE_CHECKING:
    from designer.engine.tosca.topology import Topology

_DEEPEST = 130
"""Nested values and calls, well within Python's stack."""
_HOP = 2
"""What reading another property adds to that depth."""
_LONG = 8
_BUSY = Deferred("circular")


class Evaluator:
    """Subclasses know more: the instances, and what a run has found out."""

    expanded = False
    """Instances are real ones, not samples."""

    def __init__(self, topology: Topology | None, values: Mapping[str, Any] | None = None) -> None:
        self.topology = topology
        self.values = values
        """Of the inputs, once there are any. Until then not even a default is relied on."""
        self.inputs: Schemas = topology.inputs if topology else {}
        self.in_type = topology is None
        self.subject: Any = UNKNOWN
        """What `$value` means."""
        self.by_node: dict[str, list[Instance]] = {}
        self.muted: Findings | None = None
        self.lists: dict[tuple[Any, ...], list[Any]] = {}
        """The answers to paths through ALL instances of a node."""
        self._known: dict[Any, Any] = {}
        self._constants: dict[Node, list[Any]] = {}
        self._depth = 0
        self.budget = budget.Budget(len(topology.module.source.document.text) if topology else 0)
        self._told_spent: Findings | None = None

    def found(self, module: Module) -> Findings:
        return self.muted or (Findings() if module.built_in else module.found)

    def forget(self) -> None:
        self._known.clear()
        self.lists.clear()

    def instances(self, name: str) -> list[Instance]:
        return self.by_node.get(name, [])

    def input(self, name: str) -> Any:
        schema = self.inputs[name]
        if self.values is not None and name in self.values and not schema.fixed:
            return self.values[name]
        written = schema.fixed or (schema.default if self.values is not None else None)
        if written:
            return self._once((name, id(schema)), schema, written, None, name)
        if self.values is not None and not schema.required:
            return None
        return Deferred("get_input", name, schema=schema)

    def attribute(self, thing: Thing, name: str) -> Any:
        return Deferred(
            "get_attribute", thing, name, schema=thing.entity.shape.attributes.get(name)
        )

    def property(self, thing: Thing, name: str, section: str = "properties") -> Any:
        """None if it has no value."""
        entity = thing.entity
        origin, schema = entity.origin(section, name), entity.schemas(section).get(name)
        if origin is None:
            owner = None if isinstance(thing, Relation) else owner_of(thing)
            return UNKNOWN if entity.type is None or (owner and owner.node.selected) else None
        # In a capability, SELF is the node.
        here = thing.owner if isinstance(thing, Facet) else thing
        return self._once((here, entity, section, name), schema, origin.written, here, name)

    def _once(
        self, key: Any, schema: Schema | None, written: Written, here: Thing | None, name: str
    ) -> Any:
        if key in self._known:
            if self._known[key] is _BUSY:
                return self.fail(*written, "This value depends on itself.")
            return self._known[key]
        self._known[key] = _BUSY
        self._depth += _HOP
        # Known before it is validated, as two properties may each be validated against the other.
        value = self._known[key] = self.value_of(written, here)
        value = self._known[key] = fitting.fitted(self, schema, written, here, name, value)
        self._depth -= _HOP
        return value

    def fail(self, module: Module, node: Node, message: str) -> Deferred:
        self.found(module).add(codes.FUNCTION, node, message)
        return UNKNOWN

    def _refuse_more(self, module: Module, node: Node) -> Deferred:
        """The budget is spent, which is said once."""
        if (found := self.found(module)) is not self._told_spent:
            self._told_spent = found
            found.add(codes.FUNCTION, node, budget.SPENT)
        return UNKNOWN

    def value_of(self, written: Written, here: Thing | None) -> Any:
        """A whole value. Each instance has its own, so there even a plain one counts."""
        if not self.expanded:
            return self.evaluate(*written, here)
        if self.budget.is_spent:
            return self._refuse_more(*written)
        value = self.evaluate(*written, here)
        if not call_of(written.node, written.module.major):
            self.budget.charge(value)
        return value

    def evaluate(self, module: Module, node: Node | None, here: Thing | None) -> Any:
        if node is None:
            return None
        if isinstance(node, Scalar):
            value = node.value
            if type(value) is float:
                number = Number(value)
                number.text = node.written
                return number
            if module.major == 1 or type(value) is not str or value[:1] != "$":
                return value
            if value[:2] == "$$":
                return value[1:]
        if self._depth > _DEEPEST:
            message = "This is read through too many other values, so it is not worked out."
            self.found(module).add(codes.FUNCTION, node, message, "warning")
            return UNKNOWN
        self._depth += 1
        value = self._compound(module, node, here)
        self._depth -= 1
        return value

    def _compound(self, module: Module, node: Node, here: Thing | None) -> Any:
        if call := call_of(node, module.major):
            if self.budget.is_spent:
                return self._refuse_more(module, node)
            value = self._call(module, node, *call, here)
            if call[0] == "value":  # what is validated may be as large as it was written
                self.budget.charge(value)
                return value
            problem = self.budget.charge_result(value)
            return self.fail(module, node, problem) if problem else value
        if isinstance(node, Map):
            return {
                self._key(module, pair.key, name, here): self.evaluate(module, pair.value, here)
                for name, pair in node.entries.items()
            }
        if (known := self._constants.get(node)) is not None:
            return known
        values = [self.evaluate(module, item, here) for item in items(node)]
        # A long list of valid values would be built again for each value that it tests.
        if len(values) > _LONG and all(
            isinstance(own, Scalar) and not call_of(own, module.major) for own in items(node)
        ):
            self._constants[node] = values
        return values

    def _key(self, module: Module, key: Node, name: str, here: Thing | None) -> str:
        if module.major == 2 and name[:1] == "$":
            if name[:2] != "$$":
                message = f"A function is alone in its map. For a plain key, write ${name}."
                self.found(module).add(codes.FUNCTION, key, message)
            return name[1:]
        if isinstance(key, Map) and isinstance(made := self.evaluate(module, key, here), str):
            return made
        return name

    def _call(
        self, module: Module, node: Node, name: str, written: Node | None, here: Thing | None
    ) -> Any:
        nodes = items(written)
        if written and not (isinstance(written, Seq) or is_null(written)):
            nodes = [written]
        arguments = [self.evaluate(module, own, here) for own in nodes]
        try:
            if module.major == 2 and (declared := module.find("function", name)):
                return queries.declared(declared, arguments)
            if name in QUERIES[module.major]:
                return queries.Query(self, module, node, nodes, here).answer(name, arguments)
            if name in FUNCTIONS:
                return self.apply(name, arguments)
        except ArgumentError as error:
            return self.fail(module, node, f"{module.call(name)} {error}.")
        # The specification lets a processor supply functions that no file defines.
        known = [*FUNCTIONS, *QUERIES[2], *module.names("function")]
        key = next(iter(node.entries.values())).key if isinstance(node, Map) else node
        message = f"No file defines the function ${name}. For plain text, start with $$."
        if not module.incomplete:
            severity: Severity = "error" if self.expanded else "warning"
            self.found(module).unknown(codes.FUNCTION, key, name, known, message, severity)
        return UNKNOWN

    def apply(self, name: str, arguments: list[Any]) -> Any:
        fewest, most, function = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            raise ArgumentError(f"takes {_arguments(fewest, most)}")
        if name == "token" and not isinstance(arguments[2], int | Deferred):
            raise ArgumentError("needs a whole number as its index")
        if name in ("and", "or") and any(own is (name == "or") for own in arguments):
            return name == "or"
        if name == "length" and isinstance(arguments[0], list | dict):
            return len(arguments[0])
        if any(own is UNKNOWN for own in arguments):
            return UNKNOWN
        if not is_known(arguments) or (None in arguments and not self.expanded and name != "equal"):
            return Deferred(name, *arguments)
        return self.budget.apply(name, function, *arguments)


def _arguments(fewest: int, most: float) -> str:
    if most == math.inf:
        return f"at least {fewest} argument{'s' * (fewest > 1)}"
    return (
        f"{fewest} or {most} arguments" if most > fewest else f"{most} argument{'s' * (most > 1)}"
    )
