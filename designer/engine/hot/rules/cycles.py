"""Resources that wait for each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot import codes
from designer.engine.hot.rules.hooks import on_stack
from designer.engine.model.graph import cycles

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack


@on_stack
def check(stack: Stack) -> None:
    for cycle in cycles(stack.needs(certain=True)):
        names = [step for step in cycle if isinstance(step, str)]
        shown = names if len(names) < 12 else [*names[:5], "…", *names[-5:]]
        message = f"These wait for each other: {' → '.join([*shown, names[0]])}."
        if reasons := [stack.waits[step].reason for step in cycle if isinstance(step, int)]:
            message += f" Heat adds one of these steps by itself ({reasons[0]})."
        for name, needed in zip(names, [*names[1:], names[0]], strict=True):
            resource = stack.resources[name]
            uses = [use.node for use in resource.uses if use.name == needed and use.active]
            stack.found.add(codes.CYCLE, uses[0] if uses else resource.pair.key, message)
