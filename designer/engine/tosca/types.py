"""A type of any kind, with all that it inherits. Each part is worked out when first needed."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from designer.engine.model.findings import Findings
from designer.engine.source.bundle import Source
from designer.engine.source.tree import Document, Pair, Part, Scalar, child, entries, plain, string
from designer.engine.tosca import codes, definitions, interfaces, measures, schemas
from designer.engine.tosca.definitions import Capability, Requirement
from designer.engine.tosca.interfaces import Interface
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schema, Schemas

DEEPEST = 60


class Type:
    def __init__(self, kind: str, module: Module, pair: Pair) -> None:
        self.kind = kind
        self.module = module
        self.name, self.key, self.body, _ = pair
        self._allowed: dict[tuple[str, str], list[Type] | None] = {}

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def written_parent(self) -> Type | None:
        name = string(child(self.body, "derived_from") or child(self.body, "type"))
        if self.kind == "data":
            return data_type(self.module, name)
        found: Type | None = self.module.find(f"{self.kind}_type", name)
        if found is None and self.module.major == 1 and not self.module.built_in:
            found = self.module.find(f"{self.kind}_type", "tosca:Root")
        return found

    @cached_property
    def parent(self) -> Type | None:
        above: Type | None = self
        for _ in range(DEEPEST + 1):
            above = above.written_parent if above else None
            if above is None:
                return self.written_parent
        message = f"{self.name} derives from itself, or through more than {DEEPEST} types."
        self.module.found.add(codes.DERIVATION, self.key, message)
        return None

    @cached_property
    def lineage(self) -> tuple[Type, ...]:
        return (self, *self.parent.lineage) if self.parent else (self,)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(own.name for own in self.lineage)

    def is_a(self, other: Type) -> bool:
        # Files of 1.x often carry their own copies of the normative types.
        return other in self.lineage or (other.module.major == 1 and other.name in self.names)

    @cached_property
    def words(self) -> frozenset[str]:
        """The last word of each name in its lineage, by which any profile's HostedOn is known."""
        return frozenset(own.rpartition(".")[2].lower().replace("_", "") for own in self.names)

    @cached_property
    def help(self) -> str:
        own = " ".join((string(child(self.body, "description")) or "").split())
        return own or (self.parent.help if self.parent and self.parent.parent else "")

    @cached_property
    def properties(self) -> Schemas:
        inherited = self.parent.properties if self.parent else {}
        return schemas.refine_all(
            inherited, self.module, child(self.body, "properties"), "property"
        )

    @cached_property
    def attributes(self) -> Schemas:
        inherited = self.parent.attributes if self.parent else {}
        node = child(self.body, "attributes")
        return schemas.refine_all(inherited, self.module, node, "attribute")

    @cached_property
    def capabilities(self) -> dict[str, Capability]:
        found = dict(self.parent.capabilities) if self.parent else {}
        for name, pair in entries(child(self.body, "capabilities")).items():
            found[name] = definitions.capability(found.get(name), self.module, pair)
        return found

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        found, seen = dict(self.parent.requirements) if self.parent else {}, set()
        for pair in definitions.named(child(self.body, "requirements")):
            if pair.name in seen and self.module.major == 2:
                self.module.found.add(codes.REDEFINED, pair.key, f"{pair.name} is defined twice.")
            seen.add(pair.name)
            found[pair.name] = definitions.requirement(found.get(pair.name), self.module, pair)
        return found

    @cached_property
    def interfaces(self) -> dict[str, Interface]:
        inherited = self.parent.interfaces if self.parent else {}
        return interfaces.refine_each(inherited, self.module, child(self.body, "interfaces"))

    @cached_property
    def interface(self) -> Interface:
        """Of an interface type."""
        base = self.parent.interface if self.parent else Interface()
        return interfaces.refine(base._replace(type=self), self.module, self.body)

    @cached_property
    def artifacts(self) -> dict[str, Written]:
        listed = entries(child(self.body, "artifacts")).items()
        own = {name: Written(self.module, pair.value) for name, pair in listed}
        return (self.parent.artifacts if self.parent else {}) | own

    def allowed(self, old_key: str, new_key: str, *kinds: str) -> list[Type] | None:
        """A list of types such as `members`, or None if it takes any."""
        key = old_key, new_key
        if key not in self._allowed:
            inherited = self.parent.allowed(old_key, new_key, *kinds) if self.parent else None
            node = child(self.body, new_key if self.module.major == 2 else old_key)
            wanted = [f"{own}_type" for own in kinds]
            self._allowed[key] = definitions.narrowed(inherited, self.module, node, *wanted)
        return self._allowed[key]

    def offered(self, wanted: Type | None = None) -> list[str]:
        """The names of its capabilities that are of a type."""
        return [
            name
            for name, own in self.capabilities.items()
            if wanted is None or own.type is None or own.type.is_a(wanted)
        ]

    @cached_property
    def base(self) -> str:
        """The primitive type that a data type is, or `complex`."""
        top = self.lineage[-1]
        return top.name if top.module is _BUILT_IN else "complex"

    @cached_property
    def schema(self) -> Schema:
        """A data type's own tests, and those of its entries."""
        own = Schema()
        if self.parent:
            above = self.parent.schema
            own.clauses, own.entry, own.key = above.clauses, above.entry, above.key
        schemas.read(own, self.module, self.body, self.name)
        own.type = self
        return own

    @cached_property
    def units(self) -> dict[str, float]:
        if self.base != "scalar":
            return measures.UNITS.get(self.base, {})
        units, prefixes = self.multipliers("units"), self.multipliers("prefixes") or {"": 1}
        return {
            p + name: own * factor for name, own in units.items() for p, factor in prefixes.items()
        }

    def multipliers(self, key: str) -> dict[str, Any]:
        return {
            name: value
            for own in reversed(self.lineage)
            for name, pair in entries(child(own.body, key)).items()
            if type(value := plain(pair.value)) in (int, float) and abs(value) < 1e100
        }

    @cached_property
    def number_type(self) -> Type | None:
        """Of a scalar."""
        own = data_type(self.module, string(child(self.body, "data_type")))
        return own or (self.parent.number_type if self.parent else None)


_BUILT_IN = Module(Source("", Document("", None, {})), (2, 0), Findings())
_BUILT_IN.built_in = True
_NOTHING = Scalar(Part(""), 0, 0, None, "")
_SHARED = ("string", "integer", "float", "boolean", "timestamp", "version", "list", "map")
_ALL = {
    name: Type("data", _BUILT_IN, Pair(name, _NOTHING, _NOTHING, _NOTHING))
    for name in (*_SHARED, "null", "range", "any", *measures.UNITS, "nil", "bytes", "scalar")
}
PRIMITIVES = {
    1: {name: _ALL[name] for name in (*_SHARED, "null", "range", "any", *measures.UNITS)},
    2: {name: _ALL[name] for name in (*_SHARED, "nil", "bytes", "scalar")},
}


INTEGER = schemas.of_type(_ALL["integer"])


def data_type(module: Module, name: str | None) -> Type | None:
    return PRIMITIVES[module.major].get(name or "") or module.find("data_type", name)
