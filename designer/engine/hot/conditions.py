"""Conditions as formulas, to tell whether one guarantees another for every set of values."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

from designer.engine.hot.values import affords
from designer.engine.source.tree import Node, Pair, plain

Formula = Any
"""True, False, a condition's name, or a tuple that starts with not, and, or, is or atom."""
_MOST_ATOMS = 10
_MOST_NAMES = 100


def formula(node: Node | None) -> Formula:
    return True if node is None else _formula(plain(node))


def _formula(value: Any) -> Formula:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, dict) and len(value) == 1:
        ((name, arguments),) = value.items()
        name = name.removeprefix("Fn::").lower()
        if name == "not":
            return "not", _formula(
                arguments[0] if isinstance(arguments, list) and arguments else arguments
            )
        if name in ("and", "or") and isinstance(arguments, list):
            return name, *map(_formula, arguments)
        if name == "equals" and isinstance(arguments, list) and len(arguments) == 2:
            call, constant = sorted(arguments, key=lambda own: not isinstance(own, dict))
            if isinstance(constant, bool) and isinstance(call, dict):
                return _formula(call) if constant else ("not", _formula(call))
            if not isinstance(constant, dict):
                return "is", repr(call), repr(constant)
    return True if value is None else ("atom", repr(value))


def guarantees(premises: Iterable[Formula], goal: Formula, defined: dict[str, Pair]) -> bool:
    """False only if some values make every premise true and the goal false."""
    premises = list(premises)
    if goal is True or goal in premises:
        return True
    named: dict[str, Formula] = {}
    atoms: set[Formula] = set()
    pending = [goal, *premises]
    size = 0
    while pending:
        current, size = pending.pop(), size + 1
        if isinstance(current, str) and current not in named:
            named[current] = _defined(defined[current]) if current in defined else True
            pending.append(named[current])
        elif isinstance(current, tuple):
            pending += current[1:] if current[0] in ("not", "and", "or") else ()
            atoms |= {current} if current[0] in ("is", "atom") else set()
        if len(atoms) > _MOST_ATOMS or len(named) > _MOST_NAMES:
            return True
    if not affords(size * 2 ** len(atoms) // 4):
        return True
    for choice in product((False, True), repeat=len(atoms)):
        world = dict(zip(atoms, choice, strict=True))
        equal = [atom[1] for atom, true in world.items() if true and atom[0] == "is"]
        possible = len(equal) == len(set(equal))  # one value cannot equal two constants
        if possible and _holds(("and", *premises, ("not", goal)), world, named):
            return False
    return True


def _defined(pair: Pair) -> Formula:
    memo, key = pair.value.part.memo, (formula, pair.value)
    if key not in memo:
        memo[key] = formula(pair.value)
    return memo[key]


def _holds(current: Formula, world: dict[Formula, bool], named: dict[str, Formula]) -> bool:
    if isinstance(current, bool):
        return current
    if current in world:
        return world[current]
    if isinstance(current, str):
        world[current] = True  # ends a circular definition, which is reported elsewhere
        world[current] = _holds(named[current], world, named)
        return world[current]
    results = [_holds(own, world, named) for own in current[1:]]
    return not results[0] if current[0] == "not" else (all if current[0] == "and" else any)(results)
