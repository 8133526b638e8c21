"""Where the cursor is, told from indentation: text seldom parses while a word is half typed."""

from __future__ import annotations

import re

from designer.engine.source import spans

KEY = re.compile(r"""( *)((?:- +)*)(?:["']?([^\s#"'{\[][^#"']*?)["']?:(?: |$))?""")


def path_before(text: str, offset: int) -> list[str | int]:
    path: list[str | int] = []
    limit = None
    lines = text[:offset].split("\n")
    for line in reversed(lines):
        match = KEY.match(line)
        if match is None or (limit is not None and (not line.strip() or line.lstrip()[0] == "#")):
            continue
        indent, column = len(match[1]), len(match[1] + match[2])
        if match[3] and (limit is None or column < limit):
            path.insert(0, match[3])
            limit = column
        limit = column if limit is None else limit
        if match[2] and indent + 1 < limit:
            path.insert(0, 0)
            limit = indent + 1
        if limit == 0:
            break
    return path


def typed_before(text: str, offset: int) -> tuple[str, str]:
    """The cursor's line up to it, and the word that is being typed."""
    before = text[spans.line_start(text, offset) : offset]
    return before, re.split(r"[\s,\[\]{}\"']", before[-200:])[-1]
