"""Users' text, made safe to print."""

from __future__ import annotations


def printable(text: str) -> str:
    """Control characters could move the cursor or forge a line, so they are replaced."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
