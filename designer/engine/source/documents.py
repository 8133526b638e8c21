"""Parse a file, reusing the entries that an earlier revision already had.

A large file is cut before each top-level key, and each large section before each of its keys.
If any piece does not parse by itself as exactly one entry (an alias to another piece, a quote
that runs on, a syntax error), the cut was not safe and the file is parsed whole.
"""

from __future__ import annotations

import re
from itertools import pairwise

from designer.engine.source import limits
from designer.engine.source.cache import Cache
from designer.engine.source.parser import TOO_MANY, parse_part, refuse_too_many
from designer.engine.source.syntax import YamlError
from designer.engine.source.tree import Document, Map, Node, Pair, Part

CUT_ABOVE = 8000
_COUNT_ABOVE = 100_000
TOSCA_KEY = "tosca_definitions_version"
_TOSCA = re.compile(rf"""(?m)(\A(?:\s|#.*\n)*+|^|[{{,]\s*(?="))["']?{TOSCA_KEY}["']?\s*:""")
_KEY_START = r"[A-Za-z0-9_\"']"
_SKIPPED = r"(?: *+(?:#[^\n\x85\u2028\u2029]*+)?\n)*+"
_PREAMBLE = re.compile(rf"{_SKIPPED}(?:--- *\n{_SKIPPED})?(?={_KEY_START})")
_HEADER = re.compile(rf" *\w+:(?=[ \n]){_SKIPPED}(?<=\n)(?=( +){_KEY_START})")

# Weighed in values, which take the memory. Each holds the largest file, or typing would churn it.
_parts: Cache[Part] = Cache(2 * limits.VALUES)
_documents: Cache[Document] = Cache(2 * limits.VALUES)


class _UnsafeCutError(Exception):
    pass


def parse(text: str) -> Document:
    """Raises YamlError."""
    document = _documents.get(text)
    if document is None:
        document = (parse_in_parts(text) if len(text) > CUT_ABOVE else None) or parse_whole(text)
        values = sum(part.size for part in document.bases)
        _documents.put(text, document, values + len(text) // 25 + 20)
    return document


def is_tosca(text: str) -> bool:
    """Cheap, and true also of a file that does not parse. It decides the version of YAML."""
    return TOSCA_KEY in text and _TOSCA.search(text) is not None


def forget() -> None:
    """Empty the caches, and with them every remembered check."""
    _parts.clear()
    _documents.clear()


def parse_whole(text: str, *, core: bool = False) -> Document:
    refuse_too_many(text)
    part = parse_part(text, core=core or is_tosca(text))
    return Document(text, part.root, {part: 0})


def parse_in_parts(text: str, cut_above: int = CUT_ABOVE) -> Document | None:
    preamble = _PREAMBLE.match(text)
    if preamble is None or "\n..." in text:
        return None
    try:
        parse_part(preamble[0])
        cutter = _Cutter(text, cut_above)
        root = cutter.mapping(preamble.end(), len(text), "", 0)
    except (YamlError, _UnsafeCutError) as error:
        if str(error) == TOO_MANY:
            raise YamlError(TOO_MANY, 0) from error
        return None
    return Document(text, root, cutter.bases)


class _Cutter:
    def __init__(self, text: str, cut_above: int) -> None:
        self.text = text
        self.cut_above = cut_above
        self.core = is_tosca(text)
        self.frame = Part("")
        self.bases = {self.frame: 0}
        self.size = 0
        self.unseen = 0

    def mapping(self, start: int, end: int, indent: str, depth: int) -> Map:
        before_key = re.compile(rf"\n(?={indent}{_KEY_START})")
        cuts = [start, *[found.end() for found in before_key.finditer(self.text, start, end)], end]
        pairs = [self.section(*span, depth) for span in pairwise(cuts)]
        entries: dict[str, Pair] = {}
        for pair in pairs:
            if pair.name in entries:
                self.frame.repeats.append((entries[pair.name], pair))
            entries[pair.name] = pair
        last = pairs[-1].written
        end = self.bases[last.part] + last.end
        return Map(self.frame, start + len(indent), end, pairs, entries, flow=False)

    def section(self, start: int, end: int, depth: int) -> Pair:
        # TOSCA's nodes stand one level deeper than Heat's resources.
        large = end - start > self.cut_above and depth <= self.core
        header = _HEADER.match(self.text, start, end) if large else None
        if header is None:
            return self.entry(start, end, depth)
        name, key, _, _ = self.entry(start, header.end(), depth)
        body = self.mapping(header.end(), end, header[1], depth + 1)
        return Pair(name, key, body, body)

    def entry(self, start: int, end: int, depth: int) -> Pair:
        text = self.text[start:end]
        part = _parts.get((text, self.core))
        if part is None or part in self.bases:
            # A revision of a known file is mostly cached, and is spared the count.
            if self.unseen <= _COUNT_ABOVE < self.unseen + len(text):
                refuse_too_many(self.text)
            self.unseen += len(text)
            part = parse_part(text, depth, core=self.core)
            root: Node | None = part.root
            # An anchor may be used, or defined again, in another piece.
            if not isinstance(root, Map) or root.flow or len(root.pairs) != 1 or part.anchors:
                raise _UnsafeCutError
            _parts.put((text, self.core), part, part.size + len(text) // 100 + 5)
        self.bases[part] = start
        self.size += part.size
        if self.size > limits.VALUES:
            raise YamlError(TOO_MANY, start)
        return part.root.pairs[0]  # type: ignore[union-attr, no-any-return]
