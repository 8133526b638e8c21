"""One TOSCA file, and the names that can be used in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from designer.engine.model.diagnostics import Severity
from designer.engine.model.findings import Findings
from designer.engine.source.bundle import Source
from designer.engine.source.tree import Node, Pair, child, entries
from designer.engine.tosca.shapes import Reference

_MOST_PREFIXES = 50


class Written(NamedTuple):
    """A value, with the file that gives its names and functions their meaning."""

    module: Module
    node: Node


class Declared(NamedTuple):
    """A repository or a function."""

    module: Module
    pair: Pair


class Vocabulary(NamedTuple):
    """All that a design defines, so that a name is not sought in each file in turn."""

    owners: dict[tuple[str, str], set[Module]]
    """By kind and name."""
    prefixes: tuple[str, ...]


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
        self._vocabulary: Vocabulary | None = None
        self._unreached = self.namespace()
        self._distances: dict[Module, int] = {}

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

    def namespace(self) -> Iterator[Module]:
        """This file, and all that it imports without a prefix, the nearest first."""
        found, seen = [self], {self}
        for module in found:
            yield module
            for prefix, own in module.imports:
                if not prefix and own not in seen:
                    seen.add(own)
                    found.append(own)

    def settle(self, vocabulary: Vocabulary) -> None:
        """All imports are read, so what was sought before may now be found."""
        self._known.clear()
        self._vocabulary = vocabulary

    def find(self, kind: str, name: str | None) -> Any:
        if name is None:
            return None
        if (kind, name) not in self._known:
            self._known[kind, name] = None
            self._known[kind, name] = self._find(kind, name)
        return self._known[kind, name]

    def _owner(self, kind: str, name: str) -> Module | None:
        """The nearest file of the namespace that defines it."""
        if self._vocabulary is None or name in self.own.get(kind, ()):
            return next((own for own in self.namespace() if name in own.own.get(kind, ())), None)
        owners = self._vocabulary.owners.get((kind, name), set())
        if reached := self._distances.keys() & owners:
            return min(reached, key=self._distances.__getitem__)
        for module in self._unreached if owners else ():  # it goes on from the last search
            self._distances[module] = len(self._distances)
            if module in owners:
                return module
        return None

    def _find(self, kind: str, name: str) -> Any:
        known = self._vocabulary
        if owner := self._owner(kind, name):
            return owner.own[kind][name]
        may_be_prefixed = known is None or name.startswith(known.prefixes)
        if may_be_prefixed and name.count(":") + name.count(".") < _MOST_PREFIXES:
            marks = ":" if self.major == 2 else ":."
            for prefix, module in (own for each in self.namespace() for own in each.imports):
                fits = prefix and name.startswith(tuple(prefix + mark for mark in marks))
                if fits and (found := module.find(kind, name[len(prefix) + 1 :])):
                    return found
        return next(filter(None, (own.find(kind, name) for own in self.fallbacks)), None)

    def names(self, kind: str) -> dict[str, Any]:
        """One name for each thing of a kind that can be used here, the nearest first."""
        first: dict[int, tuple[str, Any]] = {}
        for name, thing in self._names(kind):
            if id(thing) not in first and self.find(kind, name) is thing:
                first[id(thing)] = name, thing
        return dict(first.values())

    def _names(self, kind: str) -> Iterator[tuple[str, Any]]:
        pending, seen = [("", self)], set[Module]()
        while pending:
            lead, top = pending.pop()
            modules = [] if top in seen else [own for own in top.namespace() if own not in seen]
            seen.update(modules)
            for module in modules:
                yield from ((lead + name, own) for name, own in module.own.get(kind, {}).items())
            prefixed = [own for each in modules for own in each.imports if own[0]]
            pending += [(lead, own) for own in reversed(top.fallbacks) if modules]
            pending += [(f"{lead}{prefix}:", own) for prefix, own in reversed(prefixed)]
