"""The value of a piece of YAML, as far as it can be known."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from designer.engine.model.findings import Findings
from designer.engine.source.tree import Map, Node, Scalar, Seq, is_null, items, plain, string
from designer.engine.tosca import codes, fitting, queries
from designer.engine.tosca.functions import FUNCTIONS, OLD_FUNCTIONS, QUERIES, ArgumentError
from designer.engine.tosca.measures import Number
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schemas
from designer.engine.tosca.things import UNKNOWN, Deferred, Facet, Instance, Thing, is_known

if TYPE_CHECKING:
    from designer.engine.tosca.topology import Topology

_DEEPEST = 40
_LARGEST = 100_000
_BUSY = Deferred("circular")


def call_of(node: Node | None, major: int) -> tuple[str, Node | None] | None:
    """The function's name, and its arguments."""
    if type(node) is Map and len(node.entries) == 1:
        ((name, pair),) = node.entries.items()
        if major == 1:
            return (name, pair.value) if name in OLD_FUNCTIONS else None
        if name[:1] == "$" and name[:2] != "$$":
            return name[1:].partition("$")[0], pair.value
    elif major == 2 and (text := string(node)) and text[0] == "$" and text[:2] != "$$":
        return text[1:], None
    return None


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
        self._known: dict[Any, Any] = {}
        self._depth = 0

    def found(self, module: Module) -> Findings:
        return self.muted or (Findings() if module.built_in else module.found)

    def forget(self) -> None:
        self._known.clear()

    def instances(self, name: str) -> list[Instance]:
        return self.by_node.get(name, [])

    def input(self, name: str) -> Any:
        schema = self.inputs[name]
        if self.values is not None and name in self.values and not schema.fixed:
            return self.values[name]
        written = schema.fixed or (schema.default if self.values is not None else None)
        if written:
            return self._once(
                (name, id(schema)), written, lambda: fitting.read(self, schema, written, None, name)
            )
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
            node = thing.owner.node if isinstance(thing, Facet) else getattr(thing, "node", None)
            return UNKNOWN if entity.type is None or (node and node.selected) else None
        # In a capability, SELF is the node.
        here = thing.owner if isinstance(thing, Facet) else thing
        written = origin.written
        return self._once(
            (here, entity, section, name), written,
            lambda: fitting.read(self, schema, written, here, name),
        )  # fmt: skip

    def _once(self, key: Any, written: Written, work: Any) -> Any:
        if key in self._known:
            if self._known[key] is _BUSY:
                self.found(written.module).add(
                    codes.FUNCTION, written.node, "This value depends on itself."
                )
                return UNKNOWN
            return self._known[key]
        if self._depth > _DEEPEST:
            return UNKNOWN
        self._known[key], self._depth = _BUSY, self._depth + 1
        value = work()
        if isinstance(value, dict | list) and _is_large(value):
            message = f"This grows to more than {_LARGEST:,} values."
            self.found(written.module).add(codes.FUNCTION, written.node, message)
            value = UNKNOWN
        self._known[key], self._depth = value, self._depth - 1
        return value

    def evaluate(self, module: Module, node: Node | None, here: Thing | None) -> Any:
        if (
            type(node) is Scalar
            and type(own := node.value) is not float
            and (module.major == 1 or type(own) is not str or own[:1] != "$")
        ):
            return own
        if call := call_of(node, module.major):
            assert node
            return self._call(module, node, *call, here)
        if isinstance(node, Map):
            return {
                self._key(module, pair.key, name, here): self.evaluate(module, pair.value, here)
                for name, pair in node.entries.items()
            }
        if isinstance(node, Seq):
            return [self.evaluate(module, item, here) for item in node.items]
        value = plain(node)
        if type(value) is float:
            value = Number(value)
            value.text = node.written  # type: ignore[union-attr]
        return value[1:] if module.major == 2 and str(value)[:2] == "$$" else value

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
        nodes = (
            items(written)
            if isinstance(written, Seq)
            else [written]
            if written and not is_null(written)
            else []
        )
        arguments = [self.evaluate(module, own, here) for own in nodes]
        try:
            if module.major == 2 and (declared := module.find("function", name)):
                return queries.declared(declared, arguments)
            if name in QUERIES[module.major]:
                return queries.Query(self, module, node, nodes, here).answer(name, arguments)
            if name in FUNCTIONS:
                return self.apply(name, arguments)
        except ArgumentError as error:
            self.found(module).add(codes.FUNCTION, node, f"{module.call(name)} {error}.")
            return UNKNOWN
        # The specification lets a processor supply functions that no file defines.
        known = [*FUNCTIONS, *QUERIES[2], *module.names("function")]
        key = next(iter(node.entries.values())).key if isinstance(node, Map) else node
        message = f"No file defines the function ${name}. For plain text, start with $$."
        if not module.incomplete:
            severity = None if self.expanded else "warning"
            self.found(module).unknown(codes.FUNCTION, key, name, known, message, severity)  # type: ignore[arg-type]
        return UNKNOWN

    def apply(self, name: str, arguments: list[Any]) -> Any:
        fewest, most, function = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            wanted = (
                f"at least {fewest}"
                if most > 9
                else f"{fewest} or {most}"
                if most > fewest
                else fewest
            )
            raise ArgumentError(
                f"takes {wanted} argument{'s' * (min(most, 9) > 1 and wanted != 'at least 1')}"
            )
        if name == "token" and not isinstance(arguments[2], int | Deferred):
            raise ArgumentError("needs a whole number as its index")
        if name in ("and", "or") and any(own is (name == "or") for own in arguments):
            return name == "or"
        if name == "length" and isinstance(arguments[0], list | dict):
            return len(arguments[0])
        if not is_known(arguments) or (None in arguments and not self.expanded and name != "equal"):
            return Deferred(name, *arguments)
        return function(*arguments)


def _is_large(value: Any) -> bool:
    pending = [value]
    for own in pending:
        if isinstance(own, dict | list):
            pending.extend(own.values() if isinstance(own, dict) else own)
            if len(pending) > _LARGEST:
                return True
    return False
