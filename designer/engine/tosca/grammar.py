"""Which keys each construct has in each version, from `grammar.txt`."""

from __future__ import annotations

import os
from functools import cache
from typing import NamedTuple

from designer.engine.source.tree import Map, Node, Path, child, entries

DEFINITIONS = ("property", "attribute", "parameter", "output")
"""Where a map may be either a definition or a value."""
_CLAUSES = ("node_filter", "substitution_filter")


class Construct(NamedTuple):
    keys: dict[str, str]
    """The shape of each."""
    help: dict[str, str]
    required: list[str]
    short: str
    other: str


@cache
def constructs(major: int) -> dict[str, Construct]:
    found: dict[str, Construct] = {}
    with open(os.path.join(os.path.dirname(__file__), "grammar.txt"), encoding="utf-8") as stream:
        lines = [line for line in stream.read().splitlines() if line[:1] not in ("", "#")]
    for line in lines:
        if line[0] == "[":
            name, *words = line.split()
            options = dict(word.split("=") for word in words)
            other = options.get("other", "") * (major == 1)
            own = found[name[1:-1]] = Construct({}, {}, [], options.get("short", ""), other)
            for base in filter(None, options.get("like", "").split(",")):
                own.keys.update(found[base].keys)
                own.help.update(found[base].help)
            continue
        word, shape, help = line.split("  ")
        key, _, only = word.rstrip("!").partition("/")
        if only in ("", str(major)):
            own.keys[key] = "value" if major == 2 and shape in _CLAUSES else shape
            own.help[key] = help
            own.required.extend([key] * word.endswith("!"))
    return found


def is_definition(node: Node | None, major: int) -> bool:
    keys = constructs(major)["parameter"].keys
    return isinstance(node, Map) and not keys.keys().isdisjoint(node.entries)


def below(shape: str, step: str | int, node: Node | None, major: int) -> str:
    """The shape one step into `node`."""
    if shape[0] in "[{":
        return shape[1:-1]
    if shape[0] == "<":
        return f"{{{shape[1:-1]}}}"
    own = constructs(major).get(shape)
    if own is None or (shape in DEFINITIONS and entries(node) and not is_definition(node, major)):
        return "value" if own or shape == "value" else "any"
    return own.keys.get(str(step), own.other or "any")


def shape_at(root: Node | None, path: Path, major: int) -> str:
    shape = "file"
    for step in path:
        shape, root = below(shape, step, root, major), child(root, step)
    return shape
