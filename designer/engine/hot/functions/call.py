"""One call of a function, with the argument checks that all functions share."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NoReturn

from designer.engine.hot import codes
from designer.engine.hot.values import NOUNS, is_late, may_be, noun
from designer.engine.model.diagnostics import Severity
from designer.engine.model.words import listing
from designer.engine.source.tree import Map, Node, Pair, Seq, child

if TYPE_CHECKING:
    from designer.engine.hot.evaluator import Evaluator


class CallError(Exception):
    def __init__(self, message: str, node: Node, *, static: bool) -> None:
        super().__init__(message)
        self.node = node
        self.static = static


class Call:
    __slots__ = ("argument", "ev", "key", "name", "node")

    def __init__(self, ev: Evaluator, node: Map, pair: Pair) -> None:
        self.ev = ev
        self.node = node
        self.name, self.key, self.argument, _ = pair

    def refuse(self, problem: str, *path: str | int) -> NoReturn:
        """Heat sees this when it reads the template."""
        raise CallError(f"{self.name} {problem}.", self._at(path), static=True)

    def fail(self, problem: str, *path: str | int) -> NoReturn:
        """Heat sees this only when it needs the result."""
        raise CallError(f"{self.name} {problem}.", self._at(path), static=False)

    def _at(self, path: tuple[str | int, ...]) -> Node:
        return (child(self.argument, *path) if path else None) or self.key

    def positional(self, usage: str, least: int, most: int | None = None) -> list[Any]:
        """The arguments of a function that takes a list written out in place."""
        values = self.ev.value(self.argument)
        if not isinstance(self.argument, Seq) or not least <= len(values) <= (most or len(values)):
            self.refuse(f"takes a list: {usage}")
        return values  # type: ignore[no-any-return]

    def named(
        self, required: Collection[str], optional: Collection[str] = (), *, strict: bool = False
    ) -> dict[str, Any]:
        values = self.ev.value(self.argument)
        allowed = [*required, *optional]
        if not isinstance(self.argument, Map) or self.ev.is_call(self.argument):
            self.refuse(f"takes a map with {listing(allowed, 'and')}")
        missing = [name for name in required if name not in values]
        for name, pair in self.argument.entries.items():
            if name not in allowed:
                message = f"{self.name} has no argument {name}."
                severity: Severity | None = None if strict or missing else "warning"
                self.ev.found.unknown(
                    codes.ARGUMENTS, pair.key, name, missing or allowed, message, severity
                )
        if missing:
            self.refuse(f"needs {listing(missing, 'and')}")
        return values  # type: ignore[no-any-return]

    def expect(self, value: Any, what: str, kinds: tuple[str, ...], *path: str | int) -> None:
        if not may_be(value, *kinds):
            wanted = listing([NOUNS[kind] for kind in kinds if kind != "null"])
            self.fail(f"needs {wanted} as {what}, not {noun(value)}", *path)
        if "null" not in kinds and self.ev.early and is_late(value):
            self.fail(
                f"cannot take this as {what}: Heat checks it before the resource exists", *path
            )
