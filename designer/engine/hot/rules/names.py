"""Heat keeps resources and parameters in one namespace."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot import codes
from designer.engine.hot.rules.hooks import on_stack

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack


@on_stack
def check(stack: Stack) -> None:
    for name, parameter in stack.template.parameters.items():
        if resource := stack.resources.get(name):
            stack.found.add(
                codes.NAME,
                resource.pair.key,
                f"{name} is also the name of a parameter. Rename one of them.",
                None if resource.header.enabled else "warning",
                related=((None, parameter.pair.key, "The parameter."),),
            )
