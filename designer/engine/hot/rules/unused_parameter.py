"""A parameter that nothing reads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot.rules.hooks import on_stack
from designer.engine.model.diagnostics import rule

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

RULE = rule("unused-parameter", "info", "A parameter is declared and never used.")


@on_stack
def check(stack: Stack) -> None:
    # A nested template often takes more than it uses, to share an interface with others.
    if stack.scope.depth or stack.errors():
        return
    for name, parameter in stack.template.parameters.items():
        if ("parameter", name) not in stack.scope.answers:
            stack.found.add(RULE, parameter.pair.key, f"Parameter {name} is never used.")
