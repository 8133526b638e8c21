"""One-line help, from `types.txt` and `properties.txt`, then from a connected cloud."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.cloud import Cloud


@cache
def _read(name: str) -> dict[str, dict[str, str]]:
    sections: dict[str, dict[str, str]] = {"": {}}
    current = sections[""]
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith("["):
            current = sections[line[1:-1]] = {}
        else:
            key, _, text = line.partition("  ")
            current[key] = text
    return sections


def for_type(name: str) -> str:
    return _read("types.txt")[""].get(name, "")


def for_keyword(topic: str, key: str) -> str:
    return _read("properties.txt")[topic].get(key, "")


def for_property(kind: ResourceType, steps: Sequence[str], cloud: Cloud | None = None) -> str:
    sections, key = _read("properties.txt"), ".".join(steps)
    for name in kind.lineage:
        if text := sections.get(name, {}).get(key):
            return text
    theirs = cloud.help.get(kind.name, {}).get(key, "") if cloud else ""
    # The shared lines fit the types that we describe. Elsewhere a name may mean something else.
    described = any(name in sections for name in kind.lineage)
    return sections["*"].get(steps[-1], theirs) if described else theirs
