"""Every name that a file uses is defined, and none twice."""

from __future__ import annotations

from typing import Any

from designer.engine.source.tree import string
from designer.engine.tosca import codes
from designer.engine.tosca.modules import Module
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import PRIMITIVES, data_type


def meaning(module: Module, topology: Topology | None, kinds: str, name: str) -> tuple[str, Any]:
    """The first of the kinds that has such a name, and what it names."""
    for kind in kinds.split("|"):
        if topology and topology.knows(kind, name):
            return kind, topology.named(kind)[name]
        if found := data_type(module, name) if kind == "data_type" else module.find(kind, name):
            return kind, found
    return "", None


def choices(module: Module, topology: Topology | None, kinds: str) -> list[str]:
    found = [*PRIMITIVES[module.major]] if kinds == "data_type" else []
    for kind in kinds.split("|"):
        found += [*(topology.named(kind) if topology else ()), *module.names(kind)]
    return found


def check_uses(module: Module, topology: Topology | None) -> None:
    verdicts: dict[tuple[str, str], bool] = {}
    for kinds, node in module.references:
        name = node.value
        if (kinds, name) not in verdicts:
            excused = kinds.endswith("|word") or (
                module.incomplete and kinds not in ("node", "node|group")
            )
            verdicts[kinds, name] = excused or bool(meaning(module, topology, kinds, name)[0])
        if verdicts[kinds, name]:
            continue
        if name[:1] == "$" and name[1:].isupper():
            message = f"{name} has no value. Declare it under keyword_variables in the settings."
            module.found.add(codes.VARIABLE, node, message)
            continue
        message = f"There is no {kinds.replace('_', ' ').replace('|', ' or ')} {name}."
        known = choices(module, topology, kinds) if len(module.found.items) < 200 else []
        module.found.unknown(codes.UNKNOWN_NAME, node, name, known, message)


def check_clashes(root: Module) -> None:
    """In 2.0 a namespace holds each name once. Files of 1.x often repeat what they import."""
    seen: dict[tuple[str, str], Module] = {}
    for module in reversed(list(root.namespace())) if root.major == 2 else ():
        for kind, things in () if module.built_in else module.own.items():
            for name, thing in things.items():
                if (first := seen.setdefault((kind, name), module)) is not module:
                    key = thing.pair.key if kind in ("repository", "function") else thing.key
                    message = (
                        f"{string(key)} is also defined in {first.path}. "
                        "Import it with a namespace."
                    )
                    module.found.add(codes.REDEFINED, key, message)
