"""`if`, and the functions of conditions."""

from __future__ import annotations

from typing import Any

from designer.engine.hot.conditions import formula
from designer.engine.hot.functions.call import Call
from designer.engine.hot.keywords import needs_version
from designer.engine.hot.values import OMITTED, Unknown, is_known, kind_of
from designer.engine.source.tree import items

BOOLEAN = Unknown("boolean")


def if_else(call: Call) -> Any:
    """Heat reads only the arm that it takes. The other is checked too, for warnings."""
    ev, arguments = call.ev, items(call.argument)
    if len(arguments) == 2 and ev.version.is_hot and not ev.version.since("2021-04-16"):
        needs_version(call.key, "An if with no second value", "2021-04-16", ev.found)
    elif len(arguments) != 3 and not (len(arguments) == 2 and ev.version.is_hot):
        call.refuse("takes a list: [condition, value if true, value if false]")
    condition, *arms = arguments
    truth, guard = ev.truth(condition), formula(condition)
    values = [OMITTED, OMITTED]
    for index, arm in enumerate(arms):
        taken = None if truth is None else truth == (index == 0)
        with ev.guarded(("not", guard) if index else guard, taken=taken):
            values[index] = ev.value(arm)
    if truth is not None:
        index = 0 if truth else 1
        ev.arms[call.node] = arms[index] if index < len(arms) else None
        return values[index]
    kinds = {kind_of(value) for value in values}
    shared = kinds.pop() if len(kinds) == 1 and not kinds & {"null", "omitted"} else "any"
    return Unknown(shared, options=tuple(own for own in values if own is not OMITTED))


def equals(call: Call) -> Any:
    values = call.positional("[value, value]", 2, 2)
    return values[0] == values[1] if is_known(values) else BOOLEAN


def negate(call: Call) -> Any:
    node = call.argument
    if call.name == "Fn::Not":
        if len(items(node)) != 1:
            call.refuse("takes a list with one condition")
        node = items(node)[0]
    value = call.ev.value(node)
    if value is None:
        call.refuse("takes a condition")
    truth = call.ev.as_truth(value, node)
    return BOOLEAN if truth is None else not truth


def combine(call: Call) -> Any:
    values = call.positional("two or more conditions", 2)
    truths = [call.ev.as_truth(*own) for own in zip(values, items(call.argument), strict=False)]
    decisive = call.name in ("or", "Fn::Or")
    return decisive if decisive in truths else BOOLEAN if None in truths else not decisive
