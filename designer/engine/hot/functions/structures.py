"""Functions over lists and maps."""

from __future__ import annotations

import json
import math
from itertools import product
from typing import Any

from designer.engine.hot import codes
from designer.engine.hot.functions.call import Call
from designer.engine.hot.functions.references import select
from designer.engine.hot.keywords import needs_version
from designer.engine.hot.values import UNKNOWN, Unknown, affords, affords_text, is_known, weigh
from designer.engine.source.tree import Map, child, entries

LIST, MAP = Unknown("list"), Unknown("map")


def _each(call: Call, kind: str) -> list[Any] | None:
    """The arguments of a function that combines lists or maps; None if one is not known."""
    values = call.ev.value(call.argument)
    call.expect(values, "its argument", ("list",))
    if type(values) is Unknown:
        return None
    for index, value in enumerate(values):
        call.expect(value, "each item", (kind, "null"), index)
    present = [value for value in values if value is not None]
    if any(type(value) is Unknown for value in present) or not affords(sum(map(len, present))):
        return None
    return present


def map_merge(call: Call) -> Any:
    maps = _each(call, "map")
    return MAP if maps is None else {key: own[key] for own in maps for key in own}


def list_concat(call: Call) -> Any:
    lists = _each(call, "list")
    if lists is None:
        return LIST
    joined = [item for own in lists for item in own]
    if call.name == "list_concat":
        return joined
    if not is_known(joined) or not affords(len(joined)):
        return LIST
    return list({json.dumps(item, sort_keys=True): item for item in joined}.values())


def map_replace(call: Call) -> Any:
    values = call.ev.value(call.argument)
    if type(values) is Unknown:
        return MAP
    if not isinstance(values, list) or len(values) != 2:
        call.fail("takes a list: [map, {keys: {…}, values: {…}}]")
    for index, value in enumerate(values):
        call.expect(value, "each argument", ("map", "null"), index)
    source, changes = values[0] or {}, values[1] or {}
    for name, change in changes.items() if isinstance(changes, dict) else ():
        if name not in ("keys", "values"):
            call.fail(f"replaces keys and values, not {name}", 1)
        call.expect(change, name, ("map", "null"), 1, name)
    if not is_known(values):
        return MAP
    keys, replacements, result = changes.get("keys") or {}, changes.get("values") or {}, {}
    for key, value in source.items():
        new = key if keys.get(key) is None else str(keys[key])
        if new != key and (new in source or new in result):
            call.fail(f"would give the map two keys called {new}", 1)
        result[new] = replacements.get(value, value) if isinstance(value, str) else value
    return result


def filter_list(call: Call) -> Any:
    unwanted, values = call.positional("[values to remove, list]", 2, 2)
    if not values:
        return values
    call.expect(values, "what it filters", ("list", "null"), 1)
    if unwanted:
        call.expect(unwanted, "the values to remove", ("list", "null"), 0)
    if not is_known([unwanted, values]) or not affords(len(values) * len(unwanted or ()) // 64):
        return LIST
    return [value for value in values if value not in (unwanted or ())]


def contains(call: Call) -> Any:
    value, values = call.positional("[value, list]", 2, 2)
    call.expect(values, "what it searches", ("list", "string"), 1)
    if isinstance(values, str):
        call.expect(value, "what it looks for in text", ("string",), 0)
    return value in values if is_known([value, values]) else Unknown("boolean")


def repeat(call: Call) -> Any:
    version = call.ev.version
    arguments = call.named(("for_each", "template"), ("permutations",))
    loops, template = arguments["for_each"], arguments["template"]
    every: Any = True
    if pair := entries(call.argument).get("permutations"):
        if not version.since("2017-09-01"):
            rule = codes.NEEDS_VERSION
            needs_version(pair.key, "permutations", "2017-09-01", call.ev.found, rule, "warning")
        elif not isinstance(every := getattr(pair.value, "value", None), bool):
            call.refuse("needs true or false as permutations", "permutations")
    if not isinstance(child(call.argument, "for_each"), Map):
        call.refuse("needs a map of lists as for_each", "for_each")
    call.expect(loops, "for_each", ("map",), "for_each")
    if type(loops) is Unknown:
        return LIST
    if not loops:
        call.fail("needs at least one list in for_each", "for_each")
    kinds = ("list", "null", "map") if version.since("2016-10-14") and every else ("list", "null")
    for name, values in loops.items():
        call.expect(values, f"the values of {name}", kinds, "for_each", name)
    if any(type(values) is Unknown for values in loops.values()):
        return LIST
    lists = [list(values or ()) for values in loops.values()]
    if not every and len({len(own) for own in loops.values() if own is not None}) > 1:
        call.fail("needs lists of one length when permutations is false", "for_each")
    count = math.prod(map(len, lists)) if every else len(lists[0])
    if not affords(count * weigh(template)[1] * len(loops)):
        return LIST
    rounds = product(*lists) if every else zip(*lists, strict=False)
    return [_fill(call, template, dict(zip(loops, own, strict=True))) for own in rounds]


def _fill(call: Call, template: Any, values: dict[str, Any]) -> Any:
    if isinstance(template, list):
        return [_fill(call, item, values) for item in template]
    if isinstance(template, dict):
        keys = [_fill(call, key, values) for key in template]
        if not all(isinstance(key, str) for key in keys):
            return MAP
        return dict(zip(keys, (_fill(call, own, values) for own in template.values()), strict=True))
    if not isinstance(template, str):
        return (
            Unknown(template.kind) if type(template) is Unknown and template.options else template
        )
    for name, value in values.items():
        call.expect(value, f"each value of {name}", ("string",), "for_each", name)
        if name in template:
            if type(value) is Unknown or not affords_text(4 * template.count(name) * len(value)):
                return Unknown("string")
            template = template.replace(name, value)
    return template


def cfn_select(call: Call) -> Any:
    index, values = call.positional("[index, list or map]", 2, 2)
    if values and isinstance(values, str):
        if not affords(len(values) // 16):
            return UNKNOWN
        try:
            values = json.loads(values)
        except (ValueError, RecursionError):
            call.fail("needs a list, a map or JSON text", 1)
    return select(values, index, missing="") if values else ""


def member_list_to_map(call: Call) -> Any:
    call.positional("[key name, value name, list]", 3, 3)
    return MAP
