"""`yaql`. A template's expression is untrusted, so it runs on a budget, with few functions."""

from __future__ import annotations

import threading
from functools import cache, lru_cache
from typing import Any

from designer.engine.hot.functions.call import Call
from designer.engine.hot.values import UNKNOWN, detached, is_known, weigh
from designer.engine.model import budget
from designer.engine.source.tree import Map, child

_STEPS = 2000
_LONGEST = 10_000
# Costly in one step, or different from one run to the next.
_LEFT_TO_HEAT = {
    *("pow", "round", "shiftBitsLeft", "regex", "matches", "#operator_=~", "#operator_!~"),
    *("now", "random", "localtz", "call", "replace", "format", "escapeRegex", "isRegex"),
}
_parser_lock = threading.Lock()


class _NotEvaluatedError(Exception):
    pass


def yaql(call: Call) -> Any:
    arguments = call.named(("expression",), ("data",), strict=True)
    expression, data = arguments["expression"], arguments.get("data", {})
    complain = call.fail if isinstance(child(call.argument, "expression"), Map) else call.refuse
    if not is_known(expression):
        return UNKNOWN
    if not isinstance(expression, str):
        complain("needs text as its expression", "expression")
    if len(expression) > _LONGEST or not budget.spend("yaql", len(expression) // 32):
        return UNKNOWN
    statement = _parse(expression)
    if isinstance(statement, str):
        complain(f"cannot read this expression ({statement})", "expression")
    known, size = weigh(data)
    if not known or not budget.spend("yaql", 1 + size // 32):
        return UNKNOWN
    try:
        return detached(_plain(statement.evaluate({"data": data}, _budgeted_context())))
    except Exception:  # noqa: BLE001 - whatever an expression raises, Heat has the last word
        return UNKNOWN


def _plain(value: Any) -> Any:
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _plain(own) for key, own in value.items()}
    if isinstance(value, list):
        return [_plain(own) for own in value]
    return value if value is None or isinstance(value, str | int | float) else UNKNOWN


@cache
def _language() -> tuple[Any, Any]:
    import yaql as library

    heat_limits = {"yaql.limitIterators": 200, "yaql.memoryQuota": 10_000}
    return library.YaqlFactory().create(heat_limits), library.create_context(yaqlized=False)


@lru_cache(1024)
def _parse(expression: str) -> Any:
    """The statement, or what is wrong with it."""
    from yaql.language.exceptions import YaqlException

    try:
        with _parser_lock:
            return _language()[0](expression)
    except (YaqlException, ValueError, RecursionError) as error:
        return str(error)


def _budgeted_context() -> Any:
    from yaql.language.contexts import Context

    steps = iter(range(_STEPS))

    class Budgeted(Context):  # type: ignore[misc]
        def collect_functions(self, name: str, *arguments: Any, **options: Any) -> Any:
            if name in _LEFT_TO_HEAT or next(steps, None) is None or not budget.spend("yaql", 1):
                raise _NotEvaluatedError
            return super().collect_functions(name, *arguments, **options)

    return Budgeted(_language()[1])
