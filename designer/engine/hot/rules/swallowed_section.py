"""Definitions that are indented too far, and so are part of a text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from designer.engine.hot.catalogue import HOT_KEY
from designer.engine.hot.rules.hooks import on_stack
from designer.engine.model.diagnostics import rule
from designer.engine.source.tree import Map, Node, Part, Scalar, walk

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

RULE = rule("swallowed-section", "warning", "Definitions are indented into a description or text.")
_SECTION = re.compile(r"(?m)^ +(parameters|resources|outputs|conditions): *(?:#.*)?\n\s+[\w.-]+:")
_DEFINITION = re.compile(
    r"(?m)^ +([\w.-]+): *\n +type: +(?:OS::|(?:string|number|json|boolean)\s*$)"
    r"|^ +(default|constraints|properties|hidden): "
)


@on_stack
def check(stack: Stack) -> None:
    for part in stack.template.source.document.bases:
        if RULE not in part.memo:
            part.memo[RULE] = _swallowed(part)
        for node, name, is_section in part.memo[RULE]:
            if not (is_section and name in stack.template.root.entries):
                message = f"{name} is indented into the text above it, so Heat never reads it."
                stack.found.add(RULE, node, message)


def _swallowed(part: Part) -> list[tuple[Node, str, bool]]:
    """With each, whether it may be innocent: a script can hold any word."""
    found: list[tuple[Node, str, bool]] = []
    for node in walk(part.root) if "|" in part.text or ">" in part.text else ():
        for name, _, text, _ in node.pairs if isinstance(node, Map) else ():
            if (
                not isinstance(text, Scalar)
                or text.style not in ("|", ">")
                or HOT_KEY in text.written
            ):
                continue
            described = name == "description"
            match = _SECTION.search(text.written) or (
                described and _DEFINITION.search(text.written)
            )
            if match and (described or re.search(r"\b(value|type):", text.written[match.end() :])):
                group = match.lastindex or 1
                start, end = (text.start + offset for offset in match.span(group))
                found.append((Scalar(part, start, end, None, ""), match[group], not described))
    return found
