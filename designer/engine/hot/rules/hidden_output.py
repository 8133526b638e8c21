"""Heat masks a hidden parameter, but not an output that is made from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot.rules.hooks import on_stack
from designer.engine.model.diagnostics import rule
from designer.engine.model.words import listing

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

RULE = rule("hidden-in-output", "warning", "An output reveals a hidden parameter.")


@on_stack
def check(stack: Stack) -> None:
    # A nested template has no other way to hand a value back to its parent.
    for output in () if stack.scope.depth else stack.outputs.values():
        if secrets := output.ev.secrets:
            names = listing(dict.fromkeys(name for name, _ in secrets), "and", 4)
            message = f"Anyone who can show the stack can read the hidden {names} in this output."
            related = tuple((None, node, f"{name} is read here.") for name, node in secrets[:5])
            stack.found.add(RULE, output.pair.key, message, related=related)
