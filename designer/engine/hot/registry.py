"""Which type or template a resource's `type` stands for."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import NamedTuple

from designer.engine.hot import catalogue

TEMPLATE_SUFFIXES = (".yaml", ".template")
Key = tuple[str, ...]


class Mapping(NamedTuple):
    key: Key
    """`(type,)`, or `("resources", name, …, type)` for one resource."""
    value: str
    referrer: str = ""
    """The file that a template's path is relative to."""


_BUILT_IN = tuple(Mapping((name,), value) for name, value in catalogue.ALIASES.items())


class Registry:
    def __init__(self, mappings: tuple[Mapping, ...] = ()) -> None:
        self.mappings = mappings
        self._exact = {mapping.key: mapping for mapping in mappings}
        self._globs = [m for m in mappings if len(m.key) == 1 and m.key[0].endswith("*")]
        self.named = {mapping.key[1] for mapping in mappings if len(mapping.key) > 2}
        """The resources, or patterns, that have mappings of their own."""

    def follow(self, name: str, resource: str) -> str | Mapping:
        """The type's final name, or the mapping that gives it a template."""
        seen = set()
        while name not in seen:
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
        if own := self._exact.get(("resources", resource, name)):
            return own
        matches = [mapping for mapping in self._globs if _matches(mapping, name)]
        matches += [self._exact[(name,)]] if (name,) in self._exact else []
        return min(matches or [m for m in _BUILT_IN if _matches(m, name)], default=None)

    def below(self, resource: str, used: Mapping | None = None) -> Registry:
        """The registry inside a resource's nested stack, where its own mapping no longer holds."""
        if not self.named and used is None:
            return self
        kept = []
        for mapping in self.mappings:
            if mapping == used:
                continue
            if len(mapping.key) == 1:
                kept.append(mapping)
            elif len(mapping.key) > 3 and fnmatchcase(resource, mapping.key[1]):
                kept.append(mapping._replace(key=("resources", *mapping.key[2:])))
        return Registry(tuple(kept))


def _matches(mapping: Mapping, name: str) -> bool:
    key = mapping.key[-1]
    return name != mapping.value and name.startswith(key[:-1]) if key.endswith("*") else key == name


def _apply(mapping: Mapping, name: str) -> str:
    key = mapping.key[-1]
    if key.endswith("*") and mapping.value.endswith("*"):
        return mapping.value[:-1] + name[len(key) - 1 :]
    return mapping.value
