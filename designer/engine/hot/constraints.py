"""Whether a known value meets a constraint, as Heat decides it."""

from __future__ import annotations

from typing import Any

from designer.engine.hot import catalogue, formats
from designer.engine.hot.values import Unknown, is_known
from designer.engine.model.fields import Constraint, Field
from designer.engine.model.patterns import matches
from designer.engine.model.words import listing

_TRUE, _FALSE = ("1", "t", "true", "on", "y", "yes"), ("0", "f", "false", "off", "n", "no")


def to_number(value: Any) -> int | float:
    """Raises ValueError."""
    if isinstance(value, int | float):
        return value
    if not isinstance(value, str):
        raise ValueError("not a number")
    try:
        return int(value)
    except ValueError:
        return float(value)


def to_boolean(value: Any) -> bool:
    """The spellings that a parameter accepts. Raises ValueError."""
    text = str(value).strip().lower()
    if text not in _TRUE + _FALSE:
        raise ValueError("not a boolean")
    return text in _TRUE


def unmet(field: Field, value: Any, *, custom: bool = True) -> tuple[Constraint, str] | None:
    """The first constraint that the value breaks, and what it must be instead."""
    for rule in field.constraints:
        if (custom or rule.kind != "custom") and not _meets(rule, field.kind, value):
            return rule, describe(rule)
    return None


def _meets(rule: Constraint, kind: str, value: Any) -> bool:
    argument = rule.argument
    try:
        match rule.kind:
            case "range" | "length":
                amount = len(value) if rule.kind == "length" else to_number(value)
                low, high = argument
                return (low is None or amount >= low) and (high is None or amount <= high)
            case "modulo":
                return bool(to_number(value) % argument[0] == argument[1])
            case "allowed_values" if isinstance(value, list):
                return all(type(item) is Unknown or item in argument for item in value)
            case "allowed_values":
                return _convert(kind, value) in [_convert(kind, own) for own in argument]
            case "allowed_pattern":
                return matches(argument, value) is not False
    except (TypeError, ValueError):
        return False
    if argument in formats.FORMATS:
        return not is_known(value) or formats.fits(argument, value)
    return argument in catalogue.CUSTOM_CONSTRAINTS or "." in argument


def _convert(kind: str, value: Any) -> Any:
    if kind in ("integer", "number"):
        return to_number(value)
    return to_boolean(value) if kind == "boolean" else str(value)


def describe(rule: Constraint) -> str:
    """Completes "must be"."""
    argument = rule.argument
    match rule.kind:
        case "range" | "length":
            low, high = argument
            bounds = f"from {low} to {high}" if low != high else f"{low}"
            if low is None or high is None:
                bounds = f"at least {low}" if high is None else f"at most {high}"
            return f"{bounds} in length" if rule.kind == "length" else bounds
        case "modulo":
            return f"a multiple of {argument[0]}" + (f", plus {argument[1]}" if argument[1] else "")
        case "allowed_values":
            return listing(['""' if own == "" else own for own in argument]) or "one of no values"
        case "allowed_pattern":
            return f"text that matches {argument}"
    return formats.FORMATS[argument][2] if argument in formats.FORMATS else f"a {argument}"
