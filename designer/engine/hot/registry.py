"""Which type or template a resource's `type` stands for."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from fnmatch import fnmatchcase
from typing import NamedTuple

from designer.engine.hot import catalogue

TEMPLATE_SUFFIXES = (".yaml", ".template")
Key = tuple[str, ...]
_LONGEST_CHAIN = 20


class Mapping(NamedTuple):
    key: Key
    """`(type,)`, or `("resources", name, …, type)` for one resource."""
    value: str
    referrer: str = ""
    """The file that a template's path is relative to."""


_BUILT_IN = tuple(Mapping((name,), value) for name, value in catalogue.ALIASES.items())


class Registry:
    """Those of nested stacks share the root's tables, since there may be thousands of each."""

    def __init__(self, mappings: tuple[Mapping, ...] = ()) -> None:
        self._general = {own.key[0]: own for own in mappings if len(own.key) == 1}
        self._prefixes = {len(name) - 1 for name in self._general if name.endswith("*")}
        self._lapsed: frozenset[str] = frozenset()
        self._hold([own for own in mappings if len(own.key) > 2])
        self.types = {*catalogue.TYPE_NAMES, *(own.key[-1] for own in mappings)}
        """Every name that a misspelt type may have been meant as."""

    def _hold(self, particular: list[Mapping]) -> None:
        self._particular = {own.key: own for own in particular}
        self._deeper = [own for own in particular if len(own.key) > 3]
        self.named = {own.key[1] for own in particular}
        """The resources, or patterns, that have mappings of their own."""

    @property
    def mappings(self) -> list[Mapping]:
        general = [own for name, own in self._general.items() if name not in self._lapsed]
        return [*general, *self._particular.values()]

    @property
    def identity(self) -> Hashable:
        """Equal for two registries of one design that map everything alike."""
        return self._lapsed, tuple(self._particular.values())

    def follow(self, name: str, resource: str) -> str | Mapping:
        """The type's final name, or the mapping that gives it a template."""
        seen: set[str] = set()
        # `A::*: A::B::*` makes a new name each time round.
        while name not in seen and len(seen) < _LONGEST_CHAIN:
            seen.add(name)
            mapping = self._first(name, resource)
            if mapping is None:
                break
            if mapping.value.endswith(TEMPLATE_SUFFIXES):
                return mapping
            name = _apply(mapping, name)
        return name

    def _first(self, name: str, resource: str) -> Mapping | None:
        """Heat sorts the matches by key, so a wildcard comes before an exact name."""
        if own := self._particular.get(("resources", resource, name)):
            return own
        keys = {name, *(name[:length] + "*" for length in self._prefixes)} - self._lapsed
        matches = [own for key in keys if (own := self._general.get(key)) and _matches(own, name)]
        return min(matches or [m for m in _BUILT_IN if _matches(m, name)], default=None)

    def below(self, resource: str, used: Mapping | None = None) -> Registry:
        """The registry inside a resource's nested stack, where its own mapping no longer holds."""
        if not self.named and used is None:
            return self
        inner = copy.copy(self)
        if used and len(used.key) == 1:
            inner._lapsed |= {used.key[0]}
        inner._hold(
            [
                own._replace(key=("resources", *own.key[2:]))
                for own in self._deeper
                if fnmatchcase(resource, own.key[1])
            ]
        )
        return inner


def _matches(mapping: Mapping, name: str) -> bool:
    key = mapping.key[-1]
    return name != mapping.value and name.startswith(key[:-1]) if key.endswith("*") else key == name


def _apply(mapping: Mapping, name: str) -> str:
    key = mapping.key[-1]
    if key.endswith("*") and mapping.value.endswith("*"):
        return mapping.value[:-1] + name[len(key) - 1 :]
    return mapping.value
