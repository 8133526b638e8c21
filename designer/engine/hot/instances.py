"""One use of a type, with its checked properties, as the rules about types see it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from designer.engine.hot import codes
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.properties import Checker, Steps
from designer.engine.hot.registry import Mapping
from designer.engine.hot.values import Unknown, is_late
from designer.engine.model.diagnostics import Rule, Severity
from designer.engine.model.words import listing


class Instance(NamedTuple):
    """A resource, or the member of a group."""

    type: ResourceType
    properties: dict[str, Any] | None
    """None if a function that cannot be evaluated gives all of them."""
    path: Steps
    names: tuple[str, ...]
    """The resource's name, then each member's down to this one."""
    copies: int | None = 1
    dormant: bool = False
    mapping: Mapping | None = None


class Props:
    """A map of properties. Each test is true only if it is certain, so unknowns stay quiet."""

    __slots__ = ("checker", "path", "values")

    def __init__(self, checker: Checker, values: dict[str, Any], path: Steps) -> None:
        self.checker = checker
        self.values = values
        self.path = path

    def __getitem__(self, name: str) -> Any:
        """The value; None if it is absent or not known."""
        value = self.values.get(name)
        return None if type(value) is Unknown else value

    def given(self, name: str) -> bool:
        value = self.values.get(name)
        return value.presence != "maybe" if type(value) is Unknown else value is not None

    def absent(self, name: str) -> bool:
        return self.values.get(name) is None

    def has(self, name: str) -> bool:
        """Given, and not empty, false or zero."""
        value = self.values.get(name)
        return value.presence == "set" if type(value) is Unknown else bool(value)

    def lacks(self, name: str) -> bool:
        value = self.values.get(name)
        return is_late(value) if type(value) is Unknown else not value

    def each(self, name: str) -> Iterator[Props]:
        for index, item in enumerate(self[name] or ()):
            if isinstance(item, dict):
                yield Props(self.checker, item, (*self.path, name, index))

    def inside(self, name: str) -> Props | None:
        value = self[name]
        return Props(self.checker, value, (*self.path, name)) if isinstance(value, dict) else None

    def refuse(
        self,
        name: str | None,
        message: str,
        rule: Rule = codes.COMBINATION,
        severity: Severity | None = None,
    ) -> None:
        if name is None or name not in self.values:
            self.checker.report_whole(rule, self.path, message, severity)
            return
        if is_late(self.values[name]) and rule is codes.COMBINATION:
            message += " Heat checks this before the resource that it reads exists."
        self.checker.report(rule, (*self.path, name), message, severity)

    def exclusive(self, *names: str, strictly: bool = False) -> None:
        """At most one. `strictly` counts an empty value too."""
        present = [name for name in names if (self.given(name) if strictly else self.has(name))]
        if len(present) > 1:
            self.refuse(present[-1], f"{listing(present, 'and')} cannot be used together.")

    def one_of(self, *names: str, strictly: bool = False) -> None:
        """At least one. `strictly` counts an empty value too."""
        if all(self.absent(name) if strictly else self.lacks(name) for name in names):
            empty = next((name for name in names if name in self.values), None)
            self.refuse(empty, f"{self.checker.owner} needs {listing(names)}.")

    def needs(self, name: str, other: str) -> None:
        if self.has(name) and self.lacks(other):
            self.refuse(other if other in self.values else name, f"{name} needs {other} too.")

    def when(
        self, name: str, *values: Any, needs: str | None = None, forbids: str | None = None
    ) -> None:
        if self[name] is None or self[name] not in values:
            return
        if needs and self.absent(needs):
            self.refuse(name, f"When {name} is {self[name]}, {needs} is needed.")
        if forbids and self.given(forbids):
            self.refuse(forbids, f"When {name} is {self[name]}, {forbids} cannot be set.")

    def only_with(self, name: str, other: str, value: Any) -> None:
        if (
            self.given(name)
            and type(self.values.get(other)) is not Unknown
            and self[other] != value
        ):
            self.refuse(name, f"{name} can be set only when {other} is {value}.")

    def ordered(self, low: str, high: str) -> None:
        if self[low] is not None and self[high] is not None and self[low] > self[high]:
            self.refuse(high, f"{high} cannot be less than {low}.")
