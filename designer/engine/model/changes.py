"""What a change does to the things that are running."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

Impact = Literal["none", "create", "update", "unknown", "delete", "replace"]
Disruption = Literal["none", "unknown", "downtime", "data-loss"]
Kind = Literal["added", "removed", "renamed", "changed"]
_IMPACTS = ("none", "create", "update", "unknown", "delete", "replace")
_DISRUPTIONS = ("none", "unknown", "downtime", "data-loss")


class Effect(NamedTuple):
    impact: Impact = "none"
    disruption: Disruption = "none"
    reason: str = ""


class FieldChange(NamedTuple):
    """Each side is the text as written or, where that is the same, the value that it gives."""

    name: str
    old: str
    new: str
    impact: Impact


class Change(NamedTuple):
    node: str
    """Inside a nested template or a group, the names down to it, parted by slashes."""
    change: Kind
    impact: Impact
    disruption: Disruption
    reasons: list[str]
    type: str
    file: str
    line: int
    old_node: str
    fields: list[FieldChange]


class EntryChange(NamedTuple):
    """A parameter, an output, or anything else that is not itself built."""

    file: str
    name: str
    change: Kind


class Comparison(NamedTuple):
    changes: list[Change]
    """Data loss first, then downtime."""
    entries: list[EntryChange]


def worst(effects: Iterable[Effect]) -> Effect:
    listed = [Effect(), *effects]
    return Effect(
        max((own.impact for own in listed), key=_IMPACTS.index),
        max((own.disruption for own in listed), key=_DISRUPTIONS.index),
        max(listed, key=gravity).reason,
    )


def gravity(own: Effect | Change) -> tuple[int, int]:
    return _DISRUPTIONS.index(own.disruption), _IMPACTS.index(own.impact)
