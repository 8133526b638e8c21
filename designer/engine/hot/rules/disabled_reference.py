"""A reference to a resource that a condition can switch off, from a place that stays on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from designer.engine.hot import codes
from designer.engine.hot.conditions import guarantees
from designer.engine.hot.rules.hooks import on_stack

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack


@on_stack
def check(stack: Stack) -> None:
    conditional = {
        n: own.header for n, own in stack.resources.items() if own.header.condition is not True
    }
    if not conditional:
        return
    uses = [use for own in stack.resources.values() for use in own.uses]
    uses += [use for own in stack.outputs.values() for use in own.ev.uses]
    safe: dict[Any, bool] = {}
    for use in uses:
        header = conditional.get(use.name)
        if header is None or use.kind == "depends_on":
            continue
        key = use.guards, header.condition
        if key not in safe:
            safe[key] = guarantees(*key, stack.template.conditions)
        off = use.active and header.enabled is False
        if off or not safe[key]:
            why = header.condition if isinstance(header.condition, str) else "its condition"
            when = (
                f"is false, so {use.name} does not exist"
                if off
                else f"is false, {use.name} does not exist"
            )
            message = f"{why} {when}." if off else f"Whenever {why} {when}, and this fails."
            refused = off and (use.label != "output" or use.kind == "attribute")
            advice = " Use the same condition here, or an if."
            stack.found.add(
                codes.DISABLED_REFERENCE, use.node, message + advice, None if refused else "warning"
            )
