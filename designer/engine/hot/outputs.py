"""Check one output."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.engine.hot import keywords
from designer.engine.hot.conditions import formula
from designer.engine.hot.evaluator import Evaluator
from designer.engine.hot.scope import Scope
from designer.engine.model import codes as common
from designer.engine.source.tree import Map, Pair, child


class Output(NamedTuple):
    pair: Pair
    value: Any
    ev: Evaluator


def check_output(scope: Scope, pair: Pair) -> Output:
    ev, words, body = Evaluator(scope), scope.template.words, pair.value
    ev.label, ev.failure = "output", "warning"
    known = True
    if isinstance(body, Map) and ev.version.is_hot:
        known = keywords.check_keys(body, keywords.OUTPUT_KEYS, "An output", ev.found)
        if "condition" in body.entries and not keywords.has_conditions(ev.version):
            key = body.entries["condition"].key
            keywords.needs_version(key, "condition", keywords.CONDITIONS_SINCE, ev.found)
    node, condition = child(body, words.value), child(body, words.condition)
    if node is None:
        if known:
            ev.found.add(common.STRUCTURE, pair.key, f"Output {pair.name} needs a {words.value}.")
        return Output(pair, None, ev)
    with ev.guarded(formula(condition), taken=ev.truth(condition) if condition else True):
        return Output(pair, ev.value(node), ev)
