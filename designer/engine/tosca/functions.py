"""The functions whose result follows from their arguments alone."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

from designer.engine.model.patterns import matches
from designer.engine.source.tree import Map, Node, string
from designer.engine.tosca.measures import Measured, text_of
from designer.engine.tosca.things import UNKNOWN

LONGEST = 1_000_000
QUERIES = {
    1: (
        *("get_input", "get_property", "get_attribute", "get_artifact"),
        *("get_operation_output", "get_nodes_of_type"),
    ),
    2: (
        *("get_input", "get_property", "get_attribute", "get_artifact"),
        *("value", "node_index", "relationship_index", "available_allocation"),
    ),
}


class ArgumentError(Exception):
    """The message completes "This function"."""


class Function(NamedTuple):
    fewest: int
    most: float
    apply: Callable[..., Any]


def _need(value: Any, kinds: Any, noun: str) -> Any:
    if not isinstance(value, kinds) or (type(value) is bool and kinds is not bool):
        raise ArgumentError(f"needs {noun}")
    return value


def _keys(first: Any, second: Any) -> tuple[Any, Any]:
    """A version, time or amount makes the other side one too."""
    model = next((own for own in (first, second) if isinstance(own, Measured)), None)
    if model is None:
        return first, second
    both = [own if isinstance(own, Measured) else model.read(own) for own in (first, second)]
    if both[0] is None or both[1] is None:
        raise ArgumentError("compares values of different kinds")
    return both[0].key, both[1].key


def equal(first: Any, second: Any) -> bool:
    try:
        one, other = _keys(first, second)
    except ArgumentError:
        return False
    return bool(one == other) and (type(one) is bool) == (type(other) is bool)


def _ordered(test: Callable[[Any, Any], Any]) -> Function:
    def compare(first: Any, second: Any) -> bool:
        try:
            return bool(test(*_keys(first, second)))
        except TypeError as error:
            raise ArgumentError("compares values of different kinds") from error

    return Function(2, 2, compare)


def _in_range(value: Any, bounds: Any) -> bool:
    if len(_need(bounds, list, "a list of two bounds")) != 2:
        raise ArgumentError("needs a list of two bounds")
    (low, high), at_most = bounds, _ordered(operator.le).apply

    def within(own: Any) -> bool:
        if own == "UNBOUNDED":
            return bool(high == own)
        return bool(at_most(low, own) and (high == "UNBOUNDED" or at_most(own, high)))

    return all(map(within, value if isinstance(value, list) else [value]))


def _text(value: Any) -> str:
    return _need(value, str, "text")  # type: ignore[no-any-return]


def _list(value: Any) -> list[Any]:
    return _need(value, list, "a list")  # type: ignore[no-any-return]


def _flags(values: tuple[Any, ...]) -> list[bool]:
    return [_need(own, bool, "true or false") for own in values]


def _holds(values: Any, wanted: Any) -> bool:
    if type(wanted) is str and isinstance(values, list) and wanted in values:
        return True
    return next(_each_held(values, [wanted]))


def _each_held(values: Any, wanted: Any) -> Iterator[bool]:
    """Text and numbers are looked up, so that two long lists are not compared pair by pair."""
    listed = list(values.values()) if isinstance(values, dict) else _list(values)
    simple = {own for own in listed if type(own) in (str, int)}
    others = [own for own in listed if type(own) not in (str, int)]
    for one in _list(wanted):
        if type(one) in (str, int):
            yield one in simple or any(equal(own, one) for own in others)
        else:
            yield any(equal(own, one) for own in listed)


def _sequences(whole: Any, part: Any) -> tuple[str, str]:
    """Two lists become two texts, with a character for each distinct entry."""
    if isinstance(whole, str):
        return whole, _text(part)
    letters: dict[str, str] = {}

    def spelled(entries: Any) -> str:
        listed = _need(entries, list, "two texts or two lists")
        return "".join(letters.setdefault(repr(own), chr(len(letters))) for own in listed)

    return spelled(whole), spelled(part)


def _of_sequences(test: Callable[[str, str], bool]) -> Function:
    return Function(2, 2, lambda whole, part: test(*_sequences(whole, part)))


def _has_key(mapping: Any, key: Any) -> bool:
    return text_of(key) in _need(mapping, dict, "a map")


def pattern(text: Any, expression: Any, how: str = "search") -> Any:
    found = matches(_text(expression), _text(text), how)
    return UNKNOWN if found is None else found


def _joined(parts: list[Any], glue: str) -> str:
    words = [
        text_of(_need(own, str | int | float, "text") if type(own) is not bool else own)
        for own in parts
    ]
    if sum(map(len, words)) + len(glue) * len(words) > LONGEST:
        raise ArgumentError(f"makes more than {LONGEST:,} characters")
    return glue.join(words)


def _concat(*parts: Any) -> Any:
    if all(isinstance(own, list) for own in parts):
        return [item for own in parts for item in own]
    return _joined(list(parts), "")


def _token(text: Any, marks: Any, index: Any) -> str:
    if not _text(marks):
        raise ArgumentError("needs a character to split at")
    parts = re.split(f"[{re.escape(marks)}]", _text(text))
    if not 0 <= _need(index, int, "a whole number as its index") < len(parts):
        raise ArgumentError(f"finds only {len(parts)} parts")
    return parts[index]  # type: ignore[no-any-return]


def _union(*lists: Any) -> list[Any]:
    return list({repr(item): item for own in lists for item in _list(own)}.values())


def _intersection(*lists: Any) -> list[Any]:
    others = [set(map(repr, _list(own))) for own in lists]
    return [item for item in _union(lists[0]) if all(repr(item) in own for own in others)]


def _arithmetic(combine: Callable[[Any, Any], Any], most: float = 2) -> Function:
    def apply(first: Any, *rest: Any) -> Any:
        if any(isinstance(own, str) for own in (first, *rest)):
            return _with_unit(combine, first, rest)
        numbers = [_need(own, int | float, "numbers") for own in (first, *rest)]
        try:
            result = reduce(combine, numbers)
        except (ZeroDivisionError, OverflowError) as error:
            raise ArgumentError("divides by zero, or overflows") from error
        if type(result) is int and abs(result) >= 2**63:
            raise ArgumentError("overflows")
        return result

    return Function(1 if most > 2 else 2, most, apply)


def _with_unit(combine: Callable[[Any, Any], Any], first: Any, rest: tuple[Any, ...]) -> Any:
    """The result is in the unit of the first amount. Bare text has no units to go by."""
    if not isinstance(first, Measured) or not first.unit:
        return UNKNOWN
    one, number = first.read(f"1 {first.unit}"), first.number
    if one is None or not one.key:
        return UNKNOWN
    for own in rest:
        if isinstance(own, str):
            if (other := first.read(own)) is None:
                raise ArgumentError("combines values of different kinds")
            own = other.key / one.key
        number = _arithmetic(combine).apply(number, own)
    return first.read(f"{number:.15g} {first.unit}") or UNKNOWN


def _rounding(how: Callable[[float], int]) -> Function:
    def apply(value: Any) -> int:
        if not abs(_need(value, int | float, "a number")) < 2**63:
            raise ArgumentError("overflows")
        return how(value)

    return Function(1, 1, apply)


_MANY = math.inf
FUNCTIONS = {
    "concat": Function(1, _MANY, _concat),
    "join": Function(1, 2, lambda parts, glue="": _joined(_list(parts), _text(glue))),
    "token": Function(3, 3, _token),
    "and": Function(2, _MANY, lambda *values: all(_flags(values))),
    "or": Function(2, _MANY, lambda *values: any(_flags(values))),
    "not": Function(1, 1, lambda *values: not _flags(values)[0]),
    "xor": Function(2, 2, lambda *values: sum(_flags(values)) == 1),
    "equal": Function(2, 2, equal),
    "greater_than": _ordered(operator.gt),
    "greater_or_equal": _ordered(operator.ge),
    "less_than": _ordered(operator.lt),
    "less_or_equal": _ordered(operator.le),
    "in_range": Function(2, 2, _in_range),
    "valid_values": Function(2, 2, lambda value, values: _holds(_list(values), value)),
    "matches": Function(2, 2, pattern),
    "has_prefix": _of_sequences(str.startswith),
    "has_suffix": _of_sequences(str.endswith),
    "contains": _of_sequences(operator.contains),
    "has_entry": Function(2, 2, _holds),
    "has_key": Function(2, 2, _has_key),
    "has_all_entries": Function(2, 2, lambda own, some: all(_each_held(own, some))),
    "has_any_entry": Function(2, 2, lambda own, some: any(_each_held(own, some))),
    "has_all_keys": Function(2, 2, lambda own, some: all(_has_key(own, k) for k in _list(some))),
    "has_any_key": Function(2, 2, lambda own, some: any(_has_key(own, k) for k in _list(some))),
    "length": Function(
        1, 1, lambda own: len(_need(own, str | list | dict, "text, a list or a map"))
    ),
    "union": Function(1, _MANY, _union),
    "intersection": Function(1, _MANY, _intersection),
    "sum": _arithmetic(operator.add, _MANY),
    "difference": _arithmetic(operator.sub),
    "product": _arithmetic(operator.mul, _MANY),
    "quotient": _arithmetic(operator.truediv),
    "remainder": _arithmetic(operator.mod),
    "round": _rounding(lambda own: math.ceil(own - 0.5)),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
}
OLD_FUNCTIONS = frozenset((*QUERIES[1], "concat", "join", "token"))


def meets(operator_name: str, value: Any, operand: Any) -> Any:
    """A constraint of 1.x."""
    if operator_name == "pattern":
        return pattern(value, operand, "fullmatch")
    lengths = {"length": "equal", "min_length": "greater_or_equal", "max_length": "less_or_equal"}
    if operator_name in lengths:
        return FUNCTIONS[lengths[operator_name]].apply(FUNCTIONS["length"].apply(value), operand)
    if operator_name == "valid_values" and isinstance(value, list) and not _holds(operand, value):
        return all(_each_held(operand, value))
    known = operator_name in FUNCTIONS and FUNCTIONS[operator_name].most == 2
    return FUNCTIONS[operator_name].apply(value, operand) if known else True


def call_of(node: Node | None, major: int) -> tuple[str, Node | None] | None:
    """The function's name, and its arguments."""
    if type(node) is Map and len(node.entries) == 1:
        ((name, pair),) = node.entries.items()
        if major == 1:
            return (name, pair.value) if name in OLD_FUNCTIONS else None
        if name[:1] == "$" and name[:2] != "$$":
            return name[1:].partition("$")[0], pair.value
    elif major == 2 and (text := string(node)) and text[0] == "$" and text[:2] != "$$":
        return text[1:], None
    return None
