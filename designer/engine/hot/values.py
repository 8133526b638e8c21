"""Values while checking: plain data, with `Unknown` wherever only a deployment can tell."""

from __future__ import annotations

import json
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal

from designer.engine.model import budget

MOST_VALUES = 20_000
MOST_TEXT = 1_000_000
"""A function whose result would be larger than these is left unevaluated."""
_FREE = 32
"""A result no larger than this is worked out whatever is left of the budget."""


@dataclass(frozen=True, slots=True)
class Unknown:
    kind: str = "any"
    presence: Literal["set", "late", "maybe"] = "maybe"
    """`late` is an attribute, or some ids: still null when Heat makes its checks."""
    resource: str = ""
    attribute: str = ""
    parameter: str = ""
    options: tuple[Any, ...] = ()
    """The arms of an `if` whose condition is not known."""


UNKNOWN = Unknown()
OMITTED = Unknown("omitted")
"""The result of an `if` with no second arm: its key or item is left out."""

_KINDS = {str: "string", bool: "boolean", int: "number", float: "number", list: "list", dict: "map"}
NOUNS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "list": "a list",
    "map": "a map",
    "null": "empty",
    "any": "a value",
}


def kind_of(value: Any) -> str:
    return value.kind if type(value) is Unknown else _KINDS.get(type(value), "null")


def noun(value: Any) -> str:
    return NOUNS.get(kind_of(value), "a value")


def may_be(value: Any, *kinds: str) -> bool:
    return (kind := kind_of(value)) == "any" or kind in kinds


def is_late(value: Any) -> bool:
    return type(value) is Unknown and value.presence == "late"


def resource_of(value: Any) -> str:
    """The resource whose id this value is, if it is one."""
    return value.resource if type(value) is Unknown and not value.attribute else ""


def identity(value: Any) -> Hashable:
    """Equal for values that are surely the same. Empty for an attribute."""
    if type(value) is not Unknown:
        return value if isinstance(value, Hashable) else object()
    if value.attribute:
        return ""
    return value.resource or (("parameter", value.parameter) if value.parameter else object())


def maps(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def weigh(value: Any, most: int = MOST_VALUES) -> tuple[bool, int]:
    """Whether all of a value is known, and its size. Gives up past `most`."""
    pending, known, size = [value], True, 0
    while pending and size <= most:
        current = pending.pop()
        kind = type(current)
        if kind is str:
            size += len(current) // 64
        elif kind is dict or kind is list:
            size += len(current)
            if size <= most:
                size += sum(map(len, current)) // 64 if kind is dict else 0
                pending.extend(current.values() if kind is dict else current)
        elif kind is Unknown:
            known = False
            size += len(current.options)
            pending.extend(current.options)
    return known and size <= most, size + 1


def affords(values: int) -> bool:
    """Whether to make or go through this many values. If so, they are paid for."""
    return values <= _FREE or (values <= MOST_VALUES and budget.spend("values", values))


def affords_text(length: int) -> bool:
    return length <= MOST_TEXT and affords(length // 256)


def afforded(value: Any) -> Any:
    """A function's result, or only its kind if the check cannot afford to pass it on."""
    kind = type(value)
    if kind is str:
        return value if affords_text(len(value)) else Unknown("string")
    if kind is list or kind is dict or (kind is Unknown and value.options):
        size = weigh(value, _FREE)[1]
        if size > _FREE and (room := budget.current().left["values"]):
            size = weigh(value, min(room, MOST_VALUES))[1]
        # The weighing is paid for, also of a value that proves too large.
        if not affords(min(size, MOST_VALUES)) or size > MOST_VALUES:
            return replace(value, options=()) if kind is Unknown else Unknown(kind_of(value))
    return value


def is_known(value: Any) -> bool:
    return weigh(value)[0]


def detached(value: Any) -> Any:
    """A value fit to be used elsewhere: bounded in size, and naming nothing of its own stack."""

    def strip(own: Any, depth: int) -> Any:
        if type(own) is Unknown:
            return Unknown(own.kind, "set" if own.presence == "set" else "maybe")
        if depth > 50:
            return Unknown(kind_of(own))
        if type(own) is dict:
            return {key: strip(item, depth + 1) for key, item in own.items()}
        return [strip(item, depth + 1) for item in own] if type(own) is list else own

    return Unknown(kind_of(value)) if weigh(value)[1] > MOST_VALUES else strip(value, 0)


def show(value: Any, *, secret: bool = False) -> str:
    """A value as a message names it."""
    if secret:
        return "the hidden value"
    if isinstance(value, list | dict | Unknown) or value is None:
        return noun(value)
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:56] + '…"'
