"""Reuse what was worked out from an entry, for as long as its text and its answers hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from designer.engine.hot.evaluator import Evaluator
from designer.engine.model import budget
from designer.engine.source.tree import Pair

if TYPE_CHECKING:
    from designer.engine.hot.scope import Scope

T = TypeVar("T")


def remembered(scope: Scope, pair: Pair, topic: str, work: Callable[[Evaluator, Pair], T]) -> T:
    """`work` may learn of anything outside the entry only by asking its evaluator."""
    template = scope.template
    key = topic, pair.key, template.path, template.version.name, scope.dormant, scope.depth == 0
    memo = pair.key.part.memo
    result: T
    if known := memo.get(key):
        result, asked, cost = known
        answered, answer = scope.answers.get, scope.answer
        for question, fingerprint in asked.items():
            if (answered(question) or answer(question))[1] != fingerprint:
                break
        else:
            if not cost or budget.current().charge(cost):
                return result
    ev, account = Evaluator(scope), budget.current()
    spent, refused = len(account.spent), len(account.refused)
    result = work(ev, pair)
    if not ev.found.volatile and len(account.refused) == refused:
        memo[key] = result, ev.asked, account.spent[spent:]
    return result
