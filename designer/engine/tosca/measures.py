"""Text that has an order: versions, times, and numbers with a unit."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from designer.engine.source.scalars import resolve_core
from designer.engine.source.tree import Node, Scalar, plain

OLD_FLAGS = {
    spelling: value
    for words, value in (("yes on", True), ("no off", False))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
"""Booleans in YAML 1.1, which most processors of 1.x read."""
_VERSION = re.compile(r"(\d{1,20})(?:\.(\d{1,20})(?:\.(\d{1,20})(?:\.(\w+)(?:-(\d{1,20}))?)?)?)?")
_TIME = r"\d{4}-\d\d-\d\d([Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[-+]\d\d:\d\d))?"
_LOOSE_AMOUNT = r"\s*([-+]?[\d.]{1,40}(?:[eE][-+]?\d{1,3})?)\s*([A-Za-z]+)\s*"


def _scaled(unit: str, prefixes: str, step: int) -> dict[str, float]:
    return {prefix + unit: step**n for n, prefix in enumerate(["", *prefixes.split()])}


UNITS = {
    "scalar-unit.size": _scaled("B", "k M G T", 1000) | _scaled("B", "Ki Mi Gi Ti", 1024),
    "scalar-unit.frequency": _scaled("Hz", "k M G", 1000),
    "scalar-unit.time": {
        "d": 86400,
        "h": 3600,
        "m": 60,
        "s": 1,
        "ms": 1e-3,
        "us": 1e-6,
        "ns": 1e-9,
    },
    "scalar-unit.bitrate": {
        name: factor * bits
        for unit, bits in (("bps", 1), ("Bps", 8))
        for name, factor in (
            _scaled(unit, "K M G T", 1000) | _scaled(unit, "Ki Mi Gi Ti", 1024)
        ).items()
    },
}
"""Those that 1.x has built in."""


class Number(float):
    """Remembers its text, so that the version 1.10 does not become 1.1."""

    __slots__ = ("text",)
    text: str


class Measured(str):
    """`key` orders it, and `read` makes another of its kind."""

    key: Any
    read: Callable[[Any], Measured | None]
    number: Any = None
    unit = ""


def _measured(text: str, key: Any, read: Callable[[Any], Measured | None]) -> Measured:
    own = Measured(text)
    own.key, own.read = key, read
    return own


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.text if isinstance(value, Number) else str(value)


def as_written(node: Node) -> Any:
    """For a version, which would lose digits as a number."""
    return node.written if isinstance(node, Scalar) and type(node.value) is float else plain(node)


def version(value: Any) -> Measured | None:
    found = _VERSION.fullmatch(text_of(value))
    if found is None:
        return None
    major, minor, fix, qualifier, build = found.groups()
    # A version with a qualifier comes before the same one without.
    key = (
        int(major),
        int(minor or 0),
        int(fix or 0),
        not qualifier,
        qualifier or "",
        int(build or 0),
    )
    return _measured(found[0], key, version)


def timestamp(value: Any, *, strict: bool = False) -> Measured | None:
    from datetime import UTC, datetime

    if not isinstance(value, str) or (strict and not re.fullmatch(_TIME, value)):
        return None
    text = re.sub(r"(\d\d:\d\d):60", r"\1:59", value.upper())  # a leap second
    text = re.sub(r" *([-+])(\d)$", r"\g<1>0\2", text).replace(" Z", "Z")
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return _measured(value, time if time.tzinfo else time.replace(tzinfo=UTC), timestamp)


def amount(value: Any, units: dict[str, float], *, strict: bool) -> Measured | None:
    """In 1.x the space is optional, and case matters only where it tells units apart."""
    pattern = r"\s*(\S{1,40})\s+(\S+)\s*" if strict else _LOOSE_AMOUNT
    found = re.fullmatch(pattern, value) if isinstance(value, str) else None
    if found is None:
        return None
    number, factor = resolve_core(found[1]), units.get(found[2])
    if factor is None and not strict:
        factor = next(
            (own for name, own in units.items() if name.lower() == found[2].lower()), None
        )
    if factor is None or type(number) not in (int, float):
        return None
    # Rounded, so that 0.1 m and 10 cm are equal.
    key = float(f"{number * float(factor):.15g}")
    if not math.isfinite(key):
        return None
    own = _measured(value, key, lambda other: amount(other, units, strict=strict))
    own.number, own.unit = number, found[2]
    return own


def bounds(node: Node | None) -> tuple[int, float] | None:
    match plain(node):
        case [int(low), "UNBOUNDED"] if low >= 0:
            return low, math.inf
        case [int(low), int(high)] if 0 <= low <= high:
            return low, high
    return None
