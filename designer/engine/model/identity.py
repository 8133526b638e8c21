"""Ids that stay with a node when its name changes. They live outside the template."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from typing import TypedDict

_REMEMBERED = 500


class Identities(TypedDict):
    present: dict[str, str]
    """Name to id."""
    order: list[str]
    """The names in the order of the text. Not every database keeps the order of a map."""
    gone: dict[str, str]
    """So that undoing a deletion brings the node back as it was."""


def follow(
    known: Identities | None, names: Sequence[str], renamed: Mapping[str, str]
) -> Identities:
    """A name that takes the place of another, between the same neighbours, is a typed rename."""
    if known is not None and known["order"] == names:
        return known
    old, order, gone = (
        (known["present"], known["order"], dict(known["gone"])) if known else ({}, [], {})
    )
    kept = old.keys() & set(names)
    before, after = _gaps(order, kept), _gaps(names, kept)
    moved = {new: name for name, new in renamed.items() if name in old}
    for neighbour, lost in before.items():
        if len(lost) == len(found := after.get(neighbour, [])):
            moved = dict(zip(found, lost, strict=True)) | moved
    moved = {
        new: name for new, name in moved.items() if name not in renamed or renamed[name] == new
    }
    present = {
        name: old[name]
        if name in kept
        else old[moved[name]]
        if name in moved
        else gone.pop(name, "") or secrets.token_hex(5)
        for name in names
    }
    in_use = set(present.values())
    gone |= {name: id for name, id in old.items() if id not in in_use}
    return {
        "present": present,
        "order": list(names),
        "gone": dict(list(gone.items())[-_REMEMBERED:]),
    }


def _gaps(names: Sequence[str], kept: set[str]) -> dict[str | None, list[str]]:
    gaps: dict[str | None, list[str]] = {}
    neighbour = None
    for name in names:
        if name in kept:
            neighbour = name
        else:
            gaps.setdefault(neighbour, []).append(name)
    return gaps
