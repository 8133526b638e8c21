"""Work out each type in full, which reports what does not fit, and check its default values."""

from __future__ import annotations

from collections.abc import Iterator

from designer.engine.model import codes as common
from designer.engine.source.tree import child, entries, is_null, string
from designer.engine.tosca import codes, definitions, fitting, interfaces, schemas, versions
from designer.engine.tosca.definitions import Capability, Relationship
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.rules import artifacts
from designer.engine.tosca.schemas import Schema, Schemas, of_type
from designer.engine.tosca.things import UNKNOWN
from designer.engine.tosca.types import Type

_SCALAR_KEYS = ("units", "prefixes", "canonical_unit", "data_type")
_LISTS: dict[str, list[tuple[str, ...]]] = {
    "capability": [definitions.SOURCES, definitions.RELATIONSHIPS],
    "relationship": [
        definitions.TARGET_CAPABILITIES,
        definitions.TARGET_NODES,
        definitions.SOURCE_NODES,
    ],
    "group": [definitions.MEMBERS],
    "policy": [definitions.TARGETS],
}


def check(ev: Evaluator, module: Module) -> None:
    seen: set[int] = set()
    for kind in (own for name in versions.KINDS for own in module.own[f"{name}_type"].values()):
        for table in _schemas(kind):
            for name, schema in table.items():
                if schema.at and schema.at.module is module and id(schema) not in seen:
                    seen.add(id(schema))
                    check_schema(ev, schema, name)
        for keys in _LISTS.get(kind.kind, ()):
            kind.allowed(*keys)
        if kind.kind == "data":
            _check_data(ev, kind)
        elif kind.kind == "interface":
            _check_interface(kind)
        for name, pair in entries(child(kind.body, "artifacts")).items():
            artifacts.check(ev, Written(module, pair.value), None, name)
        for pair in entries(child(kind.body, "interfaces")).values():
            for own in interfaces.operations_in(pair.value, module.major).values():
                artifacts.check_implementation(ev, module, own.value, None)
    if "profile" in entries(module.root) and (
        service := entries(module.root).get("service_template")
    ):
        module.found.add(
            common.STRUCTURE, service.key, "A file that defines a profile has no service."
        )


def _schemas(kind: Type) -> Iterator[Schemas]:
    shapes: list[Type | Capability | Relationship] = [
        kind,
        *kind.capabilities.values(),
        *(own.relationship for own in kind.requirements.values()),
    ]
    for shape in shapes:
        yield from (shape.properties, shape.attributes)
    for interface in [kind.interface] if kind.kind == "interface" else kind.interfaces.values():
        yield interface.inputs
        yield from (own.inputs for own in interface.operations.values())


def check_schema(ev: Evaluator, schema: Schema, name: str) -> None:
    for written in filter(None, (schema.default, schema.fixed)):
        fitting.read(ev, schema, written, None, name)
    inner: Schema | None = schema
    while inner:
        for module, node in (*inner.clauses, *(inner.key.clauses if inner.key else ())):
            if module.major == 2 and not call_of(node, 2):
                module.found.add(codes.DEFINITION, node, "A validation is a call, such as $equal.")
            elif module.major == 2:
                fitting.Fitter(ev, module, None).holds(Written(module, node), UNKNOWN)
        inner = inner.entry


def _check_data(ev: Evaluator, kind: Type) -> None:
    found, keys = kind.module.found, entries(kind.body)
    check_schema(ev, kind.schema, kind.name)
    if not (child(kind.body, "derived_from") and not kind.parent):
        schemas.check_parts(kind.schema, kind.module, kind.key, kind.name)
    if kind.base != "complex" and (pair := keys.get("properties")) and not is_null(pair.value):
        found.add(
            codes.DEFINITION, pair.key, f"A type that derives from {kind.base} has no properties."
        )
    if kind.base == "scalar":
        _check_scalar(ev, kind)
    elif stray := next((keys[own] for own in _SCALAR_KEYS if own in keys), None):
        found.add(
            codes.DEFINITION, stray.key, f"Only a type that derives from scalar has {stray.name}."
        )


def _check_scalar(ev: Evaluator, kind: Type) -> None:
    def report(key: str, message: str) -> None:
        pair = entries(kind.body).get(key)
        kind.module.found.add(codes.DEFINITION, pair.key if pair else kind.key, message)

    units, prefixes, number = (
        kind.multipliers("units"),
        kind.multipliers("prefixes"),
        kind.number_type,
    )
    ones = [name for name, own in kind.units.items() if own == 1]
    canonical = next(
        filter(None, (string(child(own.body, "canonical_unit")) for own in kind.lineage)), None
    )
    if prefixes and list(units.values()) != [1]:
        report("prefixes", "With prefixes, there is one unit, and its multiplier is 1.")
    elif not ones:
        report("prefixes" if prefixes else "units", f"{kind} needs a unit whose multiplier is 1.")
    elif canonical not in ones and (canonical or len(ones) > 1):
        report("canonical_unit", f"The canonical_unit must be one of {', '.join(ones)}.")
    if number and number.base not in ("integer", "float"):
        report("data_type", "A scalar's number is an integer or a float.")
    elif kind.parent and kind.parent.parent and number is not kind.parent.number_type:
        inherited = kind.parent.number_type
        if not (number and (number.is_a(inherited) if inherited else number.base == "float")):
            report("data_type", "The data_type must derive from the inherited one.")
    for key in ("units", "prefixes") if number else ():
        for name, _, value, _ in entries(child(kind.body, key)).values():
            fitting.read(
                ev, of_type(number), Written(kind.module, value), None, f"The multiplier of {name}"
            )


def _check_interface(kind: Type) -> None:
    written = interfaces.operations_in(kind.body, kind.module.major)
    for pair in (written | entries(child(kind.body, "notifications"))).values():
        if script := interfaces.script_of(pair.value):
            message = "An interface type has no implementations. Give it in a node or relationship."
            kind.module.found.add(codes.DEFINITION, script, message)
    inputs = entries(child(kind.body, "inputs"))
    for name, key, body, _ in inputs.values():
        if not child(body, "type") and not (kind.parent and name in kind.parent.interface.inputs):
            kind.module.found.add(codes.DEFINITION, key, f"{name} needs a type.")
