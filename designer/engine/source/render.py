"""Write new values in a file's own style."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

import yaml

from designer.engine.source import scalars
from designer.engine.source.style import Style

_PLAIN = re.compile(r"(?:[^\s\-?:,\[\]{}#&*!|>'\"%@`=<]|-\S)(?:[^#:]|:(?=\S)|(?<=\S)#)*(?<!\s)")
_INLINE_WIDTH = 72


class Verbatim(NamedTuple):
    """A block of the user's own text, comments included, with what it means."""

    text: str
    value: Any
    above: str = ""
    """Comment lines that stand before its key."""
    beside: str = ""
    """A comment on its key's line."""


def meaning(value: Any) -> Any:
    if isinstance(value, Verbatim):
        return value.value
    if isinstance(value, dict):
        return {key: meaning(own) for key, own in value.items()}
    return [meaning(own) for own in value] if isinstance(value, list) else value


def scalar(value: Any, style: Style, *, flow: bool = False, quote: str = "") -> str:
    """`quote` keeps the quoting of the value that is replaced."""
    if isinstance(value, float) and not style.json:
        return yaml.safe_dump(value).partition("\n")[0]
    if style.json or not isinstance(value, str):
        return _double_quoted(value)
    plain = _PLAIN.fullmatch(value) and value.isprintable()
    plain = plain and scalars.resolve(value) is value is scalars.resolve_core(value)
    special = value.startswith(("---", "...")) or (flow and re.search(r"[,\[\]{}?]", value))
    if plain and not quote and not special:
        return value
    if (quote or style.quote) == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return _double_quoted(value)


def _double_quoted(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in text)


def inline(value: Any, style: Style) -> str:
    value = meaning(value)
    if isinstance(value, dict):
        parts = [f"{inline(key, style)}: {inline(own, style)}" for key, own in value.items()]
        opening, space, closing = "{", style.brace_space, "}"
    elif isinstance(value, list):
        parts = [inline(own, style) for own in value]
        opening, space, closing = "[", style.bracket_space, "]"
    else:
        return scalar(value, style, flow=True)
    return f"{opening}{space}{', '.join(parts)}{space}{closing}" if parts else opening + closing


def in_flow(value: Any, style: Style, margin: str) -> str:
    """Inside braces or brackets. JSON that is laid out on lines stays so."""
    value = meaning(value)
    if not (style.json and style.indent and isinstance(value, dict | list)) or _is_call(value):
        return inline(value, style)
    return json.dumps(value, indent=style.indent, ensure_ascii=False).replace("\n", "\n" + margin)


def _is_call(value: Any) -> bool:
    return (
        isinstance(value, dict) and len(value) == 1 and next(iter(value)).startswith(("get_", "$"))
    )


def _stays_inline(value: Any, style: Style) -> bool:
    if _is_call(value):
        return style.calls_inline
    words = isinstance(value, list) and not any(isinstance(own, dict | list) for own in value)
    return not value or (words and style.calls_inline and len(inline(value, style)) < _INLINE_WIDTH)


def after_key(value: Any, style: Style, column: int) -> str:
    """What follows the colon of a key that stands at `column`."""
    margin = " " * column + style.indent
    if isinstance(value, Verbatim):
        return value.beside + "\n" + indented(value.text, margin)
    if not isinstance(value, dict | list):
        return " " + (_literal(value, margin) or scalar(value, style))
    if _stays_inline(value, style):
        return " " + inline(value, style)
    start = column + style.dash if isinstance(value, list) else len(margin)
    return "\n" + " " * start + block(value, style, start)


def block(value: Any, style: Style, column: int) -> str:
    """A value that starts at `column`, after a dash or on a line of its own."""
    margin = " " * column
    if isinstance(value, Verbatim):
        return indented(value.text, margin).lstrip(" ")
    if isinstance(value, dict) and value:
        spaced = any(isinstance(own, Verbatim) for own in value.values())
        glue = ("\n\n" if spaced else "\n") + margin
        return glue.join(entry(key, own, style, column) for key, own in value.items())
    if isinstance(value, list) and value:
        return f"\n{margin}".join("- " + item(own, style, column + 2) for own in value)
    return _literal(value, margin) or (inline if isinstance(value, dict | list) else scalar)(
        value, style
    )


def item(value: Any, style: Style, column: int) -> str:
    collection = isinstance(value, dict | list)
    return (
        inline(value, style)
        if collection and _stays_inline(value, style)
        else block(value, style, column)
    )


def entry(key: str, value: Any, style: Style, column: int) -> str:
    above = value.above.split("\n") if isinstance(value, Verbatim) and value.above else []
    lines = [*above, f"{scalar(key, style)}:{after_key(value, style, column)}"]
    return ("\n" + " " * column).join(lines)


def indented(text: str, margin: str) -> str:
    return "\n".join(margin + line if line else line for line in text.split("\n"))


def _literal(value: Any, margin: str) -> str | None:
    """Text of several lines as a `|` block, where that can hold it exactly."""
    if not isinstance(value, str) or "\n" not in value:
        return None
    body = value.removesuffix("\n")
    if not body[:1].strip() or not body.rpartition("\n")[2].strip():
        return None
    if not body.replace("\n", "").replace("\t", "").isprintable():
        return None
    return ("|" if body != value else "|-") + "\n" + indented(body, margin)
