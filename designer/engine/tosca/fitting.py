"""Check a value against its schema, and give it the form that its type implies."""

from __future__ import annotations

import base64
import binascii
from typing import TYPE_CHECKING, Any

from designer.engine.model.diagnostics import Fix, Rule
from designer.engine.model.findings import Rewrite
from designer.engine.source.tree import Map, Node, Scalar, child, entries
from designer.engine.tosca import codes, functions, measures
from designer.engine.tosca.functions import ArgumentError, call_of
from designer.engine.tosca.measures import text_of
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.schemas import Schema, of_type
from designer.engine.tosca.things import Deferred, Thing, is_known
from designer.engine.tosca.types import Type
from designer.engine.tosca.wording import in_words, noun

if TYPE_CHECKING:
    from designer.engine.tosca.evaluator import Evaluator


_PLAIN = {"string": str, "integer": int}
_WRONG: Any = object()


def read(
    ev: Evaluator, schema: Schema | None, written: Written, here: Thing | None, name: str
) -> Any:
    return fitted(ev, schema, written, here, name, ev.value_of(written, here))


def fitted(
    ev: Evaluator,
    schema: Schema | None,
    written: Written,
    here: Thing | None,
    name: str,
    value: Any,
) -> Any:
    if schema is None:
        return value
    kind = schema.type
    if kind and not (schema.clauses or kind.parent) and type(value) is _PLAIN.get(kind.name):
        return value
    return Fitter(ev, written.module, here).fit(schema, value, written.node, name)


class Fitter:
    def __init__(self, ev: Evaluator, module: Module, here: Thing | None) -> None:
        self.ev, self.module, self.here = ev, module, here
        self.computed = False
        """The value came from a function, so the node is that call."""

    def report(self, rule: Rule, node: Node, message: str, **more: Any) -> None:
        # Processors of 1.x convert what a function returns.
        lenient = self.computed and self.module.major == 1 and rule is codes.VALUE
        self.ev.found(self.module).add(rule, node, message, "warning" if lenient else None, **more)

    def fit(self, schema: Schema, value: Any, node: Node, name: str) -> Any:
        kind, was = schema.type, self.computed
        if type(value) is Deferred:
            return value
        self.computed = was or call_of(node, self.module.major) is not None
        lenient = self.computed or self.module.major == 1
        if value is None and lenient and (not schema.required or self.computed):
            self.computed = was
            return None
        fitted = self._convert(schema, kind, value, node, name) if kind else value
        if fitted is _WRONG:
            assert kind
            fix = None
            if (
                kind.base == "string"
                and isinstance(node, Scalar)
                and not (value is None or self.computed)
            ):
                fix = Rewrite("Quote it", node, f'"{node.written}"')
            self.report(codes.VALUE, node, f"{name} must be {noun(kind)}.", fix=fix)
            fitted = value
        elif is_known(fitted):
            for clause in (*(kind.schema.clauses if kind else ()), *schema.clauses):
                if self.holds(clause, fitted) is False:
                    self.report(codes.CONSTRAINT, node, f"{name} must be {in_words(clause)}.")
        self.computed = was
        return fitted

    def holds(self, clause: Written, value: Any) -> Any:
        ev, (module, node) = self.ev, clause
        if module.major == 2:
            before = ev.subject, ev.in_type
            ev.subject, ev.in_type = value, ev.in_type or self.here is None
            verdict = ev.evaluate(module, node, self.here)
            ev.subject, ev.in_type = before
            return verdict
        try:
            return all(
                ev.budget.apply(name, functions.meets, name, value, operand) is not False
                for name, pair in entries(node).items()
                if is_known(operand := ev.evaluate(module, pair.value, self.here))
            )
        except ArgumentError as error:
            ev.found(module).add(codes.DEFINITION, node, f"This constraint {error}.")
            return None

    def _convert(self, schema: Schema, kind: Type, value: Any, node: Node, name: str) -> Any:
        old, fits = self.module.major == 1, True
        match kind.base:
            case "string":
                fits = isinstance(value, str)
            case "integer":
                fits = type(value) is int and abs(value) <= 2**63
            case "float":
                fits = isinstance(value, int | float) and type(value) is not bool
            case "boolean":
                if old and isinstance(value, str):
                    value = measures.OLD_FLAGS.get(value, value)
                exact = old or self.computed or getattr(node, "written", "") in ("true", "false")
                fits = type(value) is bool and exact
            case "nil" | "null":
                fits = value is None
            case "bytes":
                fits = isinstance(value, str) and _is_base64(value)
            case "timestamp":
                return measures.timestamp(value, strict=not old) or _WRONG
            case "version":
                return measures.version(value) or _WRONG
            case "range":
                fits = isinstance(value, list) and (not is_known(value) or _is_range(value))
            case "list" | "map":
                return self._collection(schema, kind, value, node, name)
            case "complex":
                return self._fields(kind, value, node, name) if isinstance(value, dict) else _WRONG
            case "any":
                pass
            case _:
                own = measures.amount(value, kind.units, strict=kind.base == "scalar")
                if own and kind.number_type:
                    self.fit(of_type(kind.number_type), own.number, node, f"The number in {name}")
                return own or _WRONG
        return value if fits else _WRONG

    def _collection(self, schema: Schema, kind: Type, value: Any, node: Node, name: str) -> Any:
        if not isinstance(value, list if kind.base == "list" else dict):
            return _WRONG
        entry, key = schema.entries, schema.key or kind.schema.key

        def inner(step: Any) -> Any:
            place = child(node, step) or node
            return (
                self.fit(entry, value[step], place, f"Each entry of {name}")
                if entry
                else value[step]
            )

        if isinstance(value, list):
            return [inner(at) for at in range(len(value))]
        for word in value if key and key.base == "string" else ():
            pair = entries(node).get(word)
            if pair is None or isinstance(pair.key, Scalar):
                self.fit(key, word, pair.key if pair else node, f"Each key of {name}")  # type: ignore[arg-type]
        return {word: inner(word) for word in value}

    def _fields(self, kind: Type, value: dict[str, Any], node: Node, name: str) -> Any:
        fields, fitted = kind.properties, {}
        for word, own in value.items():
            pair = entries(node).get(word)
            if word in fields:
                own = self.fit(fields[word], own, pair.value if pair else node, word)
            elif fields or self.module.major == 2:
                message = f"{kind} has no property {word}."
                place = pair.key if pair else node
                self.ev.found(self.module).unknown(
                    codes.UNKNOWN_PROPERTY, place, word, fields, message
                )
            fitted[word] = own
        for word, field in fields.items():
            if word not in value and (written := field.fixed or field.default):
                fitted[word] = self.ev.value_of(written, self.here)
            elif word not in value and field.required:
                self.report(codes.MISSING_PROPERTY, node, f"{name} needs {word}.")
        if (
            kind.name == "tosca.datatypes.network.PortSpec"
            and isinstance(node, Map)
            and is_known(fitted)
        ):
            self._ports(fitted, node)
        return fitted

    def _ports(self, given: dict[str, Any], node: Node) -> None:
        """What the specification asks of a PortSpec in words."""
        if given.keys() <= {"protocol"}:
            self.report(
                codes.CONSTRAINT, node, "This needs a source or a target, or a range of them."
            )
        for end in ("source", "target"):
            port, bounds = given.get(end), given.get(f"{end}_range")
            if (
                type(port) is int
                and _is_range(bounds)
                and not functions.meets("in_range", port, bounds)
            ):
                self.report(
                    codes.CONSTRAINT, node, f"The {end} {text_of(port)} is outside its range."
                )


def _is_range(value: Any) -> bool:
    match value:
        case [int(), "UNBOUNDED"]:
            return True
        case [int(low), int(high)]:
            return low <= high
    return False


def _is_base64(text: str) -> bool:
    try:
        base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError):
        return False
    return True


def blank(schema: Schema | None, depth: int = 0) -> Any:
    """A value of the right kind, to start from."""
    kind = schema.type if schema else None
    if kind is None or depth > 5:
        return ""
    if kind.base == "complex":
        needed = [
            (n, own) for n, own in kind.properties.items() if own.required and not own.default
        ]
        return {name: blank(own, depth + 1) for name, own in needed}
    if kind.units:
        return f"1 {'GB' if 'GB' in kind.units else next(iter(kind.units))}"
    starters = {
        "integer": 1,
        "float": 1.0,
        "boolean": False,
        "list": [],
        "map": {},
        "range": [1, 1],
    }
    return (starters | {"version": "1.0.0", "timestamp": "2000-01-01"}).get(kind.base, "")


def fix_for(path: list[str | int], name: str, schema: Schema) -> Fix:
    return Fix(f"Add {name}", {"op": "set", "path": [*path, name], "value": blank(schema)})
