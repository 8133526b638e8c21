"""Tell a rename from a deletion and an addition."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from designer.engine.source.tree import Pair, child, plain, string

Nodes = Mapping[str, Pair]
Renames = Mapping[str, Mapping[str, str]]
"""For each template, each old name with its new one."""


def between(old: Nodes, new: Nodes, known: Mapping[str, str]) -> dict[str, str]:
    """`known` is what the editor saw. It holds where the type stayed the same."""
    gone = {name: _type(old, name) for name in old if name not in new}
    fresh = {name: _type(new, name) for name in new if name not in old}
    if not gone or not fresh:
        return {}
    moving = {*gone, *fresh}
    found = {
        was: name for was, name in known.items() if was in gone and gone[was] == fresh.get(name)
    }
    for was, name in found.items():
        del gone[was], fresh[name]
    before = {name: _masked(plain(old[name].value), moving) for name in gone}
    after = {name: _masked(plain(new[name].value), moving) for name in fresh}
    twins = defaultdict(list)
    for name in reversed(fresh):
        twins[repr(after[name])].append(name)
    for name in gone:
        if same := twins[repr(before[name])]:
            found[name] = same.pop()
    # What is left pairs up if it is the only one of its type, and mostly the same.
    sides: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    paired = {*found, *found.values()}
    for side, names in enumerate((gone, fresh)):
        for name, kind in names.items():
            if kind and name not in paired:
                sides[kind][side].append(name)
    for olds, news in sides.values():
        if len(olds) == len(news) == 1 and _alike(before[olds[0]], after[news[0]]):
            found[olds[0]] = news[0]
    return found


def _type(nodes: Nodes, name: str) -> str:
    return string(child(nodes[name].value, "type") or child(nodes[name].value, "Type")) or ""


def _masked(value: Any, names: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(value[key], names) for key in sorted(value)}
    if isinstance(value, list):
        return [_masked(own, names) for own in value]
    return "" if isinstance(value, str) and value in names else value


def _alike(old: dict[str, Any], new: dict[str, Any]) -> bool:
    first, second = (own.get("properties") or own.get("Properties") for own in (old, new))
    if not isinstance(first, dict) or not isinstance(second, dict):
        return False
    shared = sum(key in second and second[key] == own for key, own in first.items())
    return 2 * shared >= len(first | second)
