"""Where entries begin and end in the text, with the comments and blank lines around them."""

from __future__ import annotations

import re
import textwrap

from designer.engine.source.render import Verbatim
from designer.engine.source.tree import Document, Map, Node, Pair, Scalar, Seq, plain, walk

_COMMENT = re.compile(r"[ \t]+#[^\n]*")


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def margin(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def starts_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip()


def is_block(node: Node | None) -> bool:
    return isinstance(node, Map | Seq) and not node.flow


def is_text_block(node: Node) -> bool:
    return isinstance(node, Scalar) and node.style in ("|", ">")


def text_of(document: Document, node: Node) -> str:
    """A value as it is written, without the margin of its place."""
    start, end = document.span(node)
    before = " " * column(document.text, start) if is_block(node) else ""
    return textwrap.dedent(before + document.text[start:end])


def after_colon(document: Document, pair: Pair) -> int:
    return document.text.index(":", document.span(pair.key)[1]) + 1


def comment_beside(text: str, offset: int) -> str:
    found = _COMMENT.search(text, offset, line_end(text, offset))
    return found[0] if found else ""


def entry_end(document: Document, value: Node, at_column: int) -> int:
    """The end of an entry's last line, and of the comments below that are indented into it."""
    text = document.text
    end = line_end(text, document.span(value)[1])
    trailing = re.compile(rf"(?:\n+ {{{at_column + 1},}}#[^\n]*)*").match(text, end)
    return trailing.end() if trailing else end


def comments_start(text: str, offset: int) -> int:
    """The start of the comment lines that stand directly above a key, at its own indentation."""
    start, prefix = line_start(text, offset), margin(text, offset) + "#"
    while start and text.startswith(prefix, above := line_start(text, start - 1)):
        start = above
    return start


def dash_before(document: Document, sequence: Seq, index: int) -> int:
    start = (
        document.span(sequence)[0] if index == 0 else document.span(sequence.written[index - 1])[1]
    )
    found = re.compile(r"(?:\s|#[^\n]*)*+-").match(document.text, start)
    return found.end() - 1 if found else start


def last_leaf(node: Node) -> Node:
    while isinstance(node, Map | Seq) and not node.flow:
        node = node.pairs[-1].written if isinstance(node, Map) else node.written[-1]
    return node


def lift(document: Document, pair: Pair) -> object:
    """An entry's value, to be put elsewhere with its comments if its text stands alone."""
    value, text = pair.written, document.text
    start, (key_start, key_end) = document.span(value)[0], document.span(pair.key)
    linked = value.part.anchors and any(
        own in value.part.anchors or not isinstance(own, Map | Seq | Scalar) for own in walk(value)
    )
    if not is_block(value) or linked or not starts_line(text, start):
        return plain(pair.value)
    width = column(text, start)
    lines = text[line_end(text, key_end) + 1 : entry_end(document, value, column(text, key_start))]
    body = re.sub(rf"(?m)^ {{1,{width}}}", "", lines)
    above = text[comments_start(text, key_start) : line_start(text, key_start)]
    comments = "\n".join(line.strip() for line in above.splitlines())
    return Verbatim(body, plain(value), comments, comment_beside(text, key_end))
