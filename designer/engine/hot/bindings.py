"""Give each parameter its value, and check that the value fits."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from designer.engine.hot import codes
from designer.engine.hot.constraints import to_boolean, to_number, unmet
from designer.engine.hot.parameters import Parameter
from designer.engine.hot.values import NOUNS, Unknown, is_known, show
from designer.engine.model.findings import Findings, Rewrite
from designer.engine.source.bundle import Source
from designer.engine.source.tree import Node, Scalar


class Given(NamedTuple):
    """A value from an environment, a parent template or a deployment."""

    value: Any
    source: Source | None = None
    node: Node | None = None
    secret: bool = False
    from_default: bool = False


class Binding(NamedTuple):
    value: Any
    secret: bool = False
    given: Given | None = None

    @property
    def from_default(self) -> bool:
        """A deployment may still give another value."""
        return self.given is None or self.given.from_default


def unset(parameter: Parameter, *, certain: bool = True) -> Unknown:
    # A json parameter may hold any JSON value, not only a map.
    kind = "any" if parameter.field.kind == "map" else parameter.field.kind
    return Unknown(kind, "set" if certain else "maybe", parameter=parameter.name)


def convert(parameter: Parameter, value: Any) -> Any:
    """What `get_param` gives. Raises ValueError."""
    kind = parameter.field.kind
    if type(value) is Unknown:
        return unset(parameter, certain=value.presence == "set")
    if kind == "string":
        return str(value) if is_known(value) else Unknown("string")
    if kind == "number":
        return to_number(value)
    if kind == "boolean":
        return to_boolean(value)
    if kind == "list":
        if isinstance(value, list):
            return [Unknown("string") if type(own) is Unknown else str(own) for own in value]
        if not isinstance(value, str):
            raise ValueError("not a list")
        return value.split(",") if value else []
    if kind == "map" and value and isinstance(value, str):
        try:
            return json.loads(value)
        except RecursionError as error:
            raise ValueError("nested too deeply") from error
    return value if kind == "map" else Unknown()


def problem(
    parameter: Parameter, value: Any, *, secret: bool = False, custom: bool = True
) -> str | None:
    """Why a value does not fit, as the rest of a sentence about the parameter."""
    field, shown = parameter.field, show(value, secret=secret or parameter.hidden)
    try:
        converted = convert(parameter, value)
    except ValueError:
        wanted = {"map": "valid JSON", "list": "a list, or text with commas"}
        return f"must be {wanted.get(field.kind) or NOUNS[field.kind]}, not {shown}."
    if type(converted) is Unknown:
        return None
    # Heat measures and matches a string's value before it turns it into text.
    broken = unmet(field, value if field.kind == "string" else converted, custom=custom)
    if broken is None:
        return None
    rule, wanted_text = broken
    if field.kind == "string" and not isinstance(value, str) and rule.kind != "allowed_values":
        return f"must be text for its {rule.kind} constraint. Put quotes around {shown}."
    return f"must be {wanted_text}, not {shown}. {rule.description}".rstrip()


def check_default(parameter: Parameter, found: Findings, *, used: bool, replaced: bool) -> None:
    """Heat tests a default against the constraints even when a value is given."""
    node = parameter.default
    if node is None:
        return
    if why := problem(parameter, parameter.field.default, custom=used):
        constrained = any(rule.kind != "custom" for rule in parameter.field.constraints)
        refused = used or (not replaced and (constrained or parameter.field.kind == "list"))
        message = f"The default of {parameter.name} {why}"
        found.add(codes.PARAMETER_VALUE, node, message, None if refused else "warning")
    elif parameter.field.kind == "string":
        check_text(node, found, secret=parameter.hidden)


def check_text(node: Node, found: Findings, *, secret: bool = False) -> None:
    """Where text is wanted: does it arrive as it was written?"""
    if not isinstance(node, Scalar):
        message = "Text is wanted here, so this arrives in Python's notation, which is not JSON."
        found.add(codes.ALTERED_TEXT, node, message)
        return
    arrives, written = str(node.value), node.written
    if node.value is None or isinstance(node.value, str) or arrives == written:
        return
    fix = None if secret else Rewrite("Put it in quotes", node, f'"{written}"')
    what = "this" if secret else written
    becomes = "changed" if secret else f'as "{arrives}"'
    kind = "a boolean" if isinstance(node.value, bool) else "a number"
    message = f"YAML reads {what} as {kind}, so it arrives {becomes}. Put it in quotes."
    found.add(codes.ALTERED_TEXT, node, message, fix=fix)
