"""Data that was meant to be a function call. Heat passes it on without a word."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from designer.engine.hot import catalogue, codes
from designer.engine.hot.keywords import needs_version
from designer.engine.model.findings import Rewrite
from designer.engine.model.spelling import guess
from designer.engine.source.tree import Map, Pair, Scalar, Seq

if TYPE_CHECKING:
    from designer.engine.hot.evaluator import Evaluator

TELLING = frozenset(name for name in catalogue.NEWEST.functions if "_" in name)
"""Function names that no ordinary key has."""
_SLIPS = {
    **dict.fromkeys(("get_parameter", "get_params", "getparameter"), "get_param"),
    **dict.fromkeys(("get_attribute", "get_att", "Fn::GetAtt"), "get_attr"),
    **dict.fromkeys(("get_res", "get_resource_id", "get_ref"), "get_resource"),
    **dict.fromkeys(("str_join", "join_list"), "list_join"),
    **dict.fromkeys(("string_replace", "replace_str"), "str_replace"),
}
_WHOLE_CALL = re.compile(r"""\s*+\{?\s*+["']?get_(?:param|resource|attr|file)["']?\s*:[^\n]*+\s*""")
_INNER_CALL = re.compile(r"""\{\s*["']?get_(?:param|resource|attr)["']?\s*:""")
_LIST_FUNCTIONS = ("if", "filter", "contains", "digest")


def check_text(ev: Evaluator, node: Scalar) -> None:
    text = node.value
    if _WHOLE_CALL.fullmatch(text):
        call = text.strip()
        certain = re.fullmatch(r"\{\s*get_\w+:\s[\w\s,\[\].:/-]+\}", call)
        fix = Rewrite("Make it a call", node, call) if certain else None
        message = "This is text, not a call, so Heat passes it on as it is. Remove the quotes."
        ev.found.add(codes.NOT_A_CALL, node, message, fix=fix)
    elif _INNER_CALL.search(text) and catalogue.HOT_KEY not in text:
        message = "Heat does not call functions inside text. Use str_replace to put a value here."
        ev.found.add(codes.NOT_A_CALL, node, message)


def check_key(ev: Evaluator, node: Map, pair: Pair) -> None:
    """The only key of a map, when it is not a function of this version."""
    meant = _meant(pair.name)
    if meant is None or not ev.version.is_hot:
        return
    before = len(ev.found.items)
    if meant == pair.name:
        shape = Seq if meant in _LIST_FUNCTIONS else Map if meant in ("repeat", "yaql") else object
        date = catalogue.first_version_with(meant)
        if date and isinstance(pair.value, shape):
            consequence = " Here Heat reads it as a plain map."
            rule = codes.FUNCTION_VERSION
            needs_version(pair.key, meant, date, ev.found, rule, "warning", consequence)
    else:
        text = (
            meant + ": " + pair.name.partition(":")[2]
            if pair.name.startswith(meant + ":")
            else meant
        )
        fix = Rewrite(f"Change to {text}", pair.key, text)
        message = f"{pair.name} is not a function, so this is a plain map. Did you mean {text}?"
        ev.found.add(codes.NOT_A_CALL, pair.key, message, fix=fix)
    if len(ev.found.items) > before:
        ev.suspects[node] = before


def check_siblings(ev: Evaluator, node: Map) -> None:
    pair = next(own for name, own in node.entries.items() if name in TELLING)
    if pair.name in ev.functions:
        other = next(name for name in node.entries if name != pair.name)
        message = (
            f"{pair.name} is called only when it is alone in its map, and {other} stands beside "
            "it. Check the indentation."
        )
        ev.suspects[node] = len(ev.found.items)
        ev.found.add(codes.NOT_A_CALL, pair.key, message)


@lru_cache(4096)
def _meant(name: str) -> str | None:
    if name in catalogue.NEWEST.functions:
        return name
    if name in _SLIPS or name.partition(":")[0] in TELLING:
        return _SLIPS.get(name) or name.partition(":")[0]
    letters = set(name.lower()) - set("_- ")
    close = [
        own
        for own in TELLING
        if abs(len(own) - len(name)) <= 2 and len(letters ^ (set(own) - {"_"})) <= 2
    ]
    near = guess(name, close) if close else None
    return near.name if near else None
