"""Check values against a schema, and convert them as Heat does."""

from __future__ import annotations

import json
from itertools import islice
from typing import Any

from designer.engine.hot import bindings, codes, kinds
from designer.engine.hot.constraints import to_number, unmet
from designer.engine.hot.evaluator import Evaluator, Spot
from designer.engine.hot.values import NOUNS, UNKNOWN, Unknown
from designer.engine.model.diagnostics import Rule, Severity
from designer.engine.model.fields import Field
from designer.engine.model.findings import Rewrite
from designer.engine.source.tree import Node, Scalar

Steps = tuple[str | int, ...]
_MOST_MISSING = 25
_EMPTY: dict[str, Any] = {
    "string": "", "integer": 0, "number": 0, "boolean": False, "list": [], "map": {}, "any": None,
}  # fmt: skip
_UNKNOWN_FITS = {
    "string": ("string", "number", "boolean"),
    "integer": ("string", "number", "boolean"),
    "number": ("string", "number", "boolean"),
    "boolean": ("string", "boolean"),
    "list": ("list",),
    "map": ("map",),
}


class Checker:
    """Paths start at `body`, the resource's definition. Places are looked up only for findings."""

    def __init__(self, ev: Evaluator, name: Node, body: Node) -> None:
        self.ev = ev
        self.name = name
        self.body = body
        self.owner = ""
        """The type in hand as it was written, and `kind` as it was resolved."""
        self.kind = ""
        self.update_policy: dict[str, Any] = {}

    def spot(self, path: Steps) -> Spot:
        return self.ev.locate(self.body, path)

    def report(
        self, rule: Rule, path: Steps, message: str, severity: Severity | None = None, **more: Any
    ) -> None:
        spot = self.spot(path)
        if spot.node is self.body:
            spot = spot._replace(key=self.name)
        self.ev.report(rule, spot, message, severity, **more)

    def report_whole(
        self, rule: Rule, path: Steps, message: str, severity: Severity | None = None
    ) -> None:
        """About a map as a whole: shown on the resource's name, if it is the resource's."""
        self.report(rule, path if len(path) > 1 else (), message, severity)

    def show(self, value: Any, path: Steps) -> str:
        return self.ev.show(value, self.spot(path).node)

    def check(self, field: Field, value: Any, path: Steps) -> Any:
        kind, given = field.kind, type(value)
        if given is Unknown:
            return self._check_unknown(field, value, path)
        if value is None:
            value = _EMPTY[kind] if field.default is None else field.default
            given = type(value)
        if not (given is str and kind == "string"):
            try:
                value = self._convert(field, value, path)
            except (ValueError, TypeError, OverflowError):
                self._wrong_kind(field, value, path)
                return UNKNOWN
        if field.constraints:
            self._check_constraints(field, value, path)
        if field.refers_to and value and isinstance(value, str):
            kinds.check_name(self, field.refers_to, value, path)
            if cloud := self.ev.ask("cloud"):
                cloud.check_name(self, field.refers_to, value, path)
        return value

    def _convert(self, field: Field, value: Any, path: Steps) -> Any:
        match field.kind:
            case "map" if isinstance(value, dict):
                return value if field.fields is None else self.check_map(field, value, path)
            case "map" if field.converts and isinstance(value, str | list):
                return value if isinstance(value, list) else _json(value)
            case "list" if isinstance(value, list):
                item = field.item
                if item is None:
                    return value
                return [self.check(item, own, (*path, n)) for n, own in enumerate(value)]
            case "list" if field.converts and isinstance(value, str):
                return value.split(",") if value else []
            case "string" if isinstance(value, int):
                spot = self.spot(path)
                if spot.exact and isinstance(spot.node, Scalar):
                    bindings.check_text(spot.node, self.ev.found)
                return str(value)
            case "integer" if not isinstance(value, list | dict):
                return int(value)
            case "number":
                return to_number(value)
            case "boolean" if str(value).lower() in ("true", "false"):
                return str(value).lower() == "true"
            case "any":
                return value
        raise TypeError

    def _wrong_kind(self, field: Field, value: Any, path: Steps) -> None:
        message = f"{_name(path)} must be {NOUNS[field.kind]}, not {self.show(value, path)}."
        fix, spot = None, self.spot(path)
        if type(value) is Unknown and value.parameter:
            message = f"{message[:-1]}: that is the type of parameter {value.parameter}."
        elif spot.exact and isinstance(spot.node, Scalar) and "\n" not in spot.node.written:
            written = spot.node.written
            if field.kind == "string":
                fix = Rewrite("Put it in quotes", spot.node, f'"{written}"')
            elif (
                field.kind == "list"
                and not (field.item and field.item.fields)
                and "," not in written
            ):
                fix = Rewrite("Make it a list", spot.node, f"[{written}]")
        self.report(codes.PROPERTY_TYPE, path, message, fix=fix)

    def _check_unknown(self, field: Field, value: Unknown, path: Steps) -> Any:
        fits = _UNKNOWN_FITS.get(field.kind)
        converted = field.converts and value.kind in ("string", "list")
        if fits and value.kind != "any" and value.kind not in fits and not converted:
            self._wrong_kind(field, value, path)
            return UNKNOWN
        if value.options:
            with self.ev.guarded(True, taken=value.presence == "late" or None):
                for option in value.options:
                    if option is not None:
                        self.check(field, option, path)
        elif field.refers_to and value.resource and not value.attribute:
            kinds.check_reference(self, field.refers_to, value.resource, path)
        return value

    def _check_constraints(self, field: Field, value: Any, path: Steps) -> None:
        broken = unmet(field, value)
        if broken is None:
            return
        rule, wanted = broken
        message = (
            f"{_name(path)} must be {wanted}, not {self.show(value, path)}. {rule.description}"
        )
        spot = self.spot(path)
        if rule.kind == "allowed_values" and isinstance(spot.node, Scalar) and spot.exact:
            names = [own for own in rule.argument if isinstance(own, str)]
            self.ev.found.unknown(
                codes.PROPERTY_VALUE, spot.node, str(value), names, message.strip()
            )
        else:
            self.report(codes.PROPERTY_VALUE, path, message.strip())

    def check_map(self, field: Field, value: dict[str, Any], path: Steps) -> dict[str, Any]:
        """The result has defaults filled in, and retired names read as their successors."""
        fields = field.fields or {}
        result = dict(field.defaults)
        strangers = []
        for name, given in value.items():
            own = fields.get(name)
            if own is None:
                strangers.append(name)
            elif own.status == "supported" and own.successor is None:
                result[name] = self.check(own, given, (*path, name))
            else:
                self._check_retired(own, name, value, result, path)
        lacking = (name for name in field.needs if name not in result)
        missing = list(islice(lacking, _MOST_MISSING))
        for name in strangers:
            self._unknown_key(name, fields, missing, path)
        for name in missing:
            self.report_whole(codes.MISSING_PROPERTY, path, f"{self._whose(path)} needs {name}.")
        return result

    def _whose(self, path: Steps) -> str:
        return self.owner if path[-1] in ("properties", "Properties") else _name(path)

    def _unknown_key(
        self, name: str, fields: dict[str, Field], missing: list[str], path: Steps
    ) -> None:
        message = f"{self._whose(path)} has no property {name}."
        spot = self.spot((*path, name))
        if not spot.exact or spot.key is None or self.spot(path).node in self.ev.suspects:
            self.report(codes.UNKNOWN_PROPERTY, path, message)
            return
        names = (own for own, field in fields.items() if field.status == "supported")
        self.ev.found.unknown(codes.UNKNOWN_PROPERTY, spot.key, name, names, message)
        # One slip is one mistake, not also a missing property.
        told = self.ev.found.items[-1].message
        missing[:] = [own for own in missing if not told.endswith(f"mean {own}?")]

    def _check_retired(
        self, field: Field, name: str, given: dict[str, Any], result: dict[str, Any], path: Steps
    ) -> None:
        here, new = (*path, name), field.successor
        if field.status == "unimplemented":
            self.report(codes.UNKNOWN_PROPERTY, here, f"Heat does not implement {name}.")
            return
        spot = self.spot(here)
        key = spot.key if spot.exact and spot.key else spot.node
        if field.status == "ignored":
            self.ev.found.add(codes.OLD_PROPERTY, key, f"{name} is retired. Remove it.")
            return
        value = self.check(field, given[name], here)
        if new is None:
            result[name] = value
            self.ev.found.add(codes.OLD_PROPERTY, key, f"{name} is on its way out of Heat.")
        elif new not in given or not given[new]:
            result[new] = value
            fix = None
            if key is spot.key and isinstance(key, Scalar) and new not in given:
                fix = Rewrite(f"Change to {new}", key, key.written.replace(name, new))
            self.ev.found.add(codes.OLD_PROPERTY, key, f"{name} is now called {new}.", fix=fix)
        elif value:
            message = f"{name} is the old name of {new}. Set only one of them."
            self.ev.found.add(codes.COMBINATION, key, message)


def _json(text: str) -> Any:
    try:
        return json.loads(text) if text else text
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _name(path: Steps) -> str:
    start = max(
        (n for n, step in enumerate(path) if step in ("properties", "Properties")), default=-1
    )
    steps = path[start + 1 :] or path[-1:]
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps).lstrip(".")
