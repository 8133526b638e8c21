"""The YAML tree. Nodes are immutable once parsed, and shared between revisions of a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

Path = Sequence[str | int]


class Part:
    """A stretch of a file that was parsed by itself. Its nodes count offsets from its start."""

    __slots__ = ("aliases", "anchors", "memo", "repeated", "repeats", "root", "size", "text")
    root: Node | None

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = None
        self.size = 0
        self.repeated = 0
        """How many of those values are there by an alias."""
        self.anchors: dict[Node, str] = {}
        self.aliases: list[Alias] = []
        self.repeats: list[tuple[Pair, Pair]] = []
        """A key that was written twice: the entry that is lost, and the one that wins."""
        self.memo: dict[Any, Any] = {}
        """Results derived from these nodes, which live as long as the nodes do."""


class Node:
    __slots__ = ("end", "part", "start")
    start: int
    end: int
    part: Part


class Scalar(Node):
    __slots__ = ("style", "value")

    def __init__(self, part: Part, start: int, end: int, value: Any, style: str) -> None:
        self.part = part
        self.start = start
        self.end = end
        self.value = value
        self.style = style

    @property
    def written(self) -> str:
        return self.part.text[self.start : self.end]


class Alias(Node):
    __slots__ = ("target",)

    def __init__(self, part: Part, start: int, end: int, target: Node) -> None:
        self.part = part
        self.start = start
        self.end = end
        self.target = target


class Pair(NamedTuple):
    name: str
    key: Node
    value: Node
    written: Node
    """The value as it stands in the text: an `Alias`, or `value` itself."""


class Seq(Node):
    __slots__ = ("flow", "items", "written")

    def __init__(self, part: Part, start: int, end: int, written: list[Node], flow: bool) -> None:
        self.part = part
        self.start = start
        self.end = end
        self.written = written
        self.items = (
            [n.target if isinstance(n, Alias) else n for n in written] if part.aliases else written
        )
        self.flow = flow


class Map(Node):
    """`pairs` is what was written; `entries` is what it means, after merges and repeats."""

    __slots__ = ("entries", "flow", "pairs")

    def __init__(
        self,
        part: Part,
        start: int,
        end: int,
        pairs: list[Pair],
        entries: dict[str, Pair],
        flow: bool,
    ) -> None:
        self.part = part
        self.start = start
        self.end = end
        self.pairs = pairs
        self.entries = entries
        self.flow = flow


class Document:
    """One revision of a file's text, parsed."""

    def __init__(self, text: str, root: Node | None, bases: dict[Part, int]) -> None:
        self.text = text
        self.root = root
        self.bases = bases

    def span(self, node: Node) -> tuple[int, int]:
        base = self.bases[node.part]
        return base + node.start, base + node.end

    def line(self, node: Node) -> int:
        return self.lines.position(self.span(node)[0])[0]

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def is_json(self) -> bool:
        return looks_like_json(self.text)


class Lines:
    """Offsets to lines and columns, which start at 1."""

    def __init__(self, text: str) -> None:
        self.text = text.split("\n")
        self.starts = [0, *accumulate([len(line) + 1 for line in self.text])]

    def position(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self.starts, offset), len(self.text))
        return line, offset - self.starts[line - 1] + 1


def looks_like_json(text: str) -> bool:
    head = text[:4096].lstrip()
    return head[:1] == "{" and head[1:].lstrip()[:1] in ('"', "}")


NO_ENTRIES: dict[str, Pair] = {}


def entries(node: Node | None) -> dict[str, Pair]:
    return node.entries if isinstance(node, Map) else NO_ENTRIES


def items(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, Seq) else []


def child(node: Node | None, *path: str | int) -> Node | None:
    for step in path:
        if isinstance(node, Map):
            pair = node.entries.get(str(step))
            node = pair.value if pair else None
        elif isinstance(node, Seq) and isinstance(step, int) and 0 <= step < len(node.items):
            node = node.items[step]
        else:
            return None
    return node


def string(node: Node | None) -> str | None:
    return node.value if isinstance(node, Scalar) and isinstance(node.value, str) else None


def is_null(node: Node | None) -> bool:
    return node is None or (isinstance(node, Scalar) and node.value is None)


def plain(node: Node | None) -> Any:
    """The node as ordinary Python data."""
    if isinstance(node, Map):
        return {name: plain(pair.value) for name, pair in node.entries.items()}
    if isinstance(node, Seq):
        return [plain(item) for item in node.items]
    return node.value if isinstance(node, Scalar) else None


def walk(node: Node | None) -> Iterator[Node]:
    """Each value written at or below a node, once: aliases are not followed."""
    pending = [node] if node else []
    while pending:
        current = pending.pop()
        yield current
        if isinstance(current, Map):
            pending.extend(pair.written for pair in reversed(current.pairs))
        elif isinstance(current, Seq):
            pending.extend(reversed(current.written))


def path_at(document: Document, offset: int) -> list[str | int]:
    """The path of the innermost entry whose text holds an offset."""
    path: list[str | int] = []
    node, span = document.root, document.span
    while isinstance(node, Map | Seq):
        step: str | int
        if isinstance(node, Map):
            at = bisect_right(node.pairs, offset, key=lambda pair: span(pair.key)[0])
            if not at:
                break
            step, _, _, node = node.pairs[at - 1]
        else:
            at = bisect_right(node.written, offset, key=lambda item: span(item)[0])
            if not at:
                break
            step, node = at - 1, node.written[at - 1]
        if offset > span(node)[1]:
            break
        path.append(step)
    return path
