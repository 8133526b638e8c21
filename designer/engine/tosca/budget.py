"""How much a service's functions may compute. `docs/limits.md` states the same figures."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from designer.engine.tosca.things import UNKNOWN, Deferred

LARGEST = 100_000
DEEPEST = 30
TOTAL = 2_000_000
"""Values in all. A large service gets more, in step with its size."""
SPENT = f"This service computes too much: over {TOTAL:,} values, with what its size adds."
_CHARACTERS = 20
"""This much text counts as one value."""
_QUICK_MATCH, _SLOW_MATCHES = 0.001, 0.25
"""In seconds."""

Attribute = Callable[..., Any]


def extent(value: Any, most: float, attribute: Attribute | None = None) -> tuple[int, int]:
    """Its size and depth, as if nothing in it were shared. Counting stops past `most`."""
    size, depth, level = 1, 0, [value]
    while level and size <= most and not (attribute and depth > DEEPEST):
        below: list[Any] = []
        for own in level:
            if isinstance(own, str):
                size += len(own) // _CHARACTERS
            elif isinstance(own, list):
                below += own
            elif isinstance(own, dict):
                below += own.values()
                size += sum(map(len, own)) // _CHARACTERS
            elif type(own) is Deferred and own.function != "get_attribute":
                below += own.arguments
            elif type(own) is Deferred and attribute:
                below.append(attribute(*own.arguments))
            if size + len(below) > most:
                break
        size, depth, level = size + len(below), depth + 1, below
    return size, depth


class Budget:
    def __init__(self, more: int) -> None:
        self.room = TOTAL + more
        self._matching = 0.0

    @property
    def is_spent(self) -> bool:
        return self.room < 0

    def charge(self, value: Any) -> None:
        self.room -= extent(value, math.inf)[0]

    def charge_result(self, value: Any, attribute: Attribute | None = None) -> str:
        """Returns why a function may not give this value, if it may not."""
        size, depth = extent(value, LARGEST, attribute)
        self.room -= size
        if size > LARGEST:
            return f"This grows to more than {LARGEST:,} values."
        if depth > DEEPEST:
            return f"This reads itself, or grows to more than {DEEPEST} levels."
        return ""

    def apply(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Each match has a time limit, but many slow ones would add up."""
        if name not in ("matches", "pattern"):
            return function(*arguments)
        if self._matching > _SLOW_MATCHES:
            return UNKNOWN
        start = time.thread_time()
        verdict = function(*arguments)
        if (spent := time.thread_time() - start) > _QUICK_MATCH:
            self._matching += spent
        return verdict
