"""One TOSCA file, and the names that can be used in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from designer.engine.model.diagnostics import Severity
from designer.engine.model.findings import Findings
from designer.engine.source.bundle import Source
from designer.engine.source.tree import Node, Pair, child, entries
from designer.engine.tosca.shapes import Reference


class Written(NamedTuple):
    """A value, with the file that gives its names and functions their meaning."""

    module: Module
    node: Node


class Declared(NamedTuple):
    """A repository or a function."""

    module: Module
    pair: Pair


class Module:
    def __init__(self, source: Source, version: tuple[int, int], found: Findings) -> None:
        self.source = source
        self.path = source.path
        self.root = source.document.root
        self.version = version
        self.major = version[0]
        self.found = found
        self.own: dict[str, dict[str, Any]] = {}
        """By kind, such as `node_type` or `repository`, then by name."""
        self.imports: list[tuple[str, Module]] = []
        """Each with its prefix, which is empty for the root namespace."""
        self.fallbacks: list[Module] = []
        self.built_in = False
        self.incomplete = False
        """An import could not be read, so a name that is not found may still exist."""
        self.references: list[Reference] = []
        self.import_nodes: list[tuple[Node, str]] = []
        """Where each file is named, and its path."""
        self._known: dict[tuple[str, str], Any] = {}

    @property
    def topology_key(self) -> str:
        return "service_template" if self.major == 2 else "topology_template"

    @property
    def strictly(self) -> Severity | None:
        """For what 2.0 forbids, and processors of 1.x let pass."""
        return None if self.major == 2 else "warning"

    def section(self, *path: str) -> dict[str, Pair]:
        return entries(child(self.root, *path))

    def call(self, function: str) -> str:
        """How this file spells a function."""
        return "$" * (self.major == 2) + function

    def namespace(self) -> list[Module]:
        """This file, and all that it imports without a prefix."""
        found, seen = [self], {self}
        for module in found:
            fresh = [own for prefix, own in module.imports if not prefix and own not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def forget(self) -> None:
        """Names that were sought while imports were still being read."""
        self._known.clear()

    def find(self, kind: str, name: str | None) -> Any:
        if name is None:
            return None
        if (kind, name) not in self._known:
            self._known[kind, name] = None
            self._known[kind, name] = self._find(kind, name)
        return self._known[kind, name]

    def _find(self, kind: str, name: str) -> Any:
        modules = self.namespace()
        for module in modules:
            if found := module.own.get(kind, {}).get(name):
                return found
        marks = ":" if self.major == 2 else ":."
        for prefix, module in (own for each in modules for own in each.imports):
            fits = prefix and name.startswith(prefix) and name[len(prefix) :][:1] in marks
            if (
                fits
                and name.count(":") < 50
                and (found := module.find(kind, name[len(prefix) + 1 :]))
            ):
                return found
        return next(filter(None, (own.find(kind, name) for own in self.fallbacks)), None)

    def names(self, kind: str) -> dict[str, Any]:
        """One name for each thing of a kind that can be used here, the nearest first."""
        first: dict[int, tuple[str, Any]] = {}
        for name, thing in self._names(kind, set()):
            if id(thing) not in first and self.find(kind, name) is thing:
                first[id(thing)] = name, thing
        return dict(first.values())

    def _names(self, kind: str, seen: set[Module]) -> Iterator[tuple[str, Any]]:
        modules = [own for own in self.namespace() if own not in seen]
        seen.update(modules)
        for module in modules:
            yield from module.own.get(kind, {}).items()
        for prefix, module in (own for each in modules for own in each.imports if own[0]):
            yield from ((f"{prefix}:{name}", own) for name, own in module._names(kind, seen))
        for module in self.fallbacks if modules else ():
            yield from module._names(kind, seen)
