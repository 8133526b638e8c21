"""The work that one check may do beyond reading its text. `docs/limits.md` states the figures.

A limit on each value is not enough, since a template can ask for the largest a thousand times.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Kind = Literal["values", "nested", "yaql", "patterns", "guesses"]
Cost = list[tuple[Kind, int]]
ALLOWED: dict[Kind, int] = {
    "values": 300_000,  # that functions give or go through, with 256 characters as one
    "nested": 200_000,  # values of nested templates, from the second use of each
    "yaql": 6000,  # steps
    "patterns": 300_000,  # microseconds
    "guesses": 300_000,  # names compared for "did you mean"
}


class Budget:
    def __init__(self, scale: int) -> None:
        self.left = {kind: amount * scale for kind, amount in ALLOWED.items()}
        self.spent: Cost = []
        self.refused: list[Kind] = []

    def charge(self, cost: Cost) -> bool:
        """Pay again for a remembered result, so that a warm check stops where a cold one does."""
        total: Counter[Kind] = Counter()
        for kind, amount in cost:
            total[kind] += amount
        if any(amount > self.left[kind] for kind, amount in total.items()):
            return False
        for kind, amount in total.items():
            self.left[kind] -= amount
        return True


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def fresh(scale: int = 1) -> Iterator[Budget]:
    """Outside such a block, as when a form evaluates one value, only its own limits hold."""
    token = _current.set(budget := Budget(scale))
    try:
        yield budget
    finally:
        _current.reset(token)


def current() -> Budget:
    return _current.get() or Budget(1)


def spend(kind: Kind, amount: int) -> bool:
    """After one refusal nothing is left, so that asking cannot itself become the work."""
    budget = current()
    if amount > budget.left[kind]:
        budget.left[kind] = 0
        budget.refused.append(kind)
        return False
    budget.left[kind] -= amount
    budget.spent.append((kind, amount))
    return True
