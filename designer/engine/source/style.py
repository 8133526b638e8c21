"""How a file is written, so that what is added to it looks like the rest."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from designer.engine.source.tree import Document

_SAMPLE = 20_000
_OPENER = re.compile(r"(?m)^( *)(- )?[\w\"'][^\n#]*: *\n(?= *(?:#.*\n *)*?)(?=( *)(- |[\w\"']))")


class Style(NamedTuple):
    indent: str = "  "
    dash: int = 2
    """How far a list's dashes stand in from their key."""
    brace_space: str = ""
    bracket_space: str = ""
    calls_inline: bool = True
    quote: str = '"'
    json: bool = False


def style_of(document: Document) -> Style:
    text = document.text[:_SAMPLE]
    if document.is_json:
        first = re.search(r"\n([ \t]+)\S", text)
        return Style(indent=first[1] if first else "", json=True)
    steps: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for outer, dash, inner, start in _OPENER.findall(text):
        step, is_list = len(inner) - len(outer) - len(dash), start == "- "
        if step > 0 or (is_list and step == 0):
            steps[is_list][step] += 1
    indent = min(max(steps[False], key=steps[False].__getitem__, default=2), 8)

    def more(first: str, second: str) -> bool:
        return len(re.findall(first, text)) > len(re.findall(second, text))

    return Style(
        " " * max(indent, 2),
        max(steps[True], key=steps[True].__getitem__, default=indent),
        " " * more(r"[:-] \{ \w", r"[:-] \{\w"),
        " " * more(r": \[ \S", r": \[[^\s\]]"),
        not more(r"\n +\$?get_\w+:", r"\{ ?\$?get_\w+:"),
        "'" if more(r"[:-] '", r'[:-] "') else '"',
    )
