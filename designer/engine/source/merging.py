"""Merge two edits of a YAML file, entry by entry, keeping each side's own text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from designer.engine.source import documents, lines, spans
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.lines import Clash, trivially
from designer.engine.source.tree import Document, Map, Node, Path, plain

Merged = list[str | Clash]
_ABSENT = object()
_COMMENT = re.compile(r"(?:^|\s)(#.*)")


class _Piece(NamedTuple):
    """Whole lines: an entry with the comments above it, or a file."""

    document: Document
    value: Node | None
    start: int
    end: int
    key: int = -1

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def essence(self) -> str:
        """What is left without the formatting."""
        return json.dumps([plain(self.value), _COMMENT.findall(self.text)], sort_keys=True)


def merge(base: str, mine: str, theirs: str) -> Merged:
    if (agreed := trivially(base, mine, theirs)) is not None:
        return [agreed]
    texts = [own if own.endswith("\n") else own + "\n" for own in (base, mine, theirs)]
    try:
        parsed = [documents.parse(own) for own in texts]
    except InputError:
        return lines.merge(base, mine, theirs)
    merged = _merge(*(_Piece(own, own.root, 0, len(own.text)) for own in parsed))
    if any(isinstance(own, Clash) for own in merged) or _is_sound(_joined(merged), parsed):
        return merged
    return [Clash(base, mine, theirs)]  # such as a new alias to an anchor that the other deleted


def _joined(merged: Merged) -> str:
    return "".join(own for own in merged if isinstance(own, str))


def _is_sound(text: str, sides: list[Document]) -> bool:
    def repeats(document: Document) -> int:
        return sum(len(part.repeats) for part in document.bases)

    try:
        return repeats(documents.parse(text)) <= max(map(repeats, sides))
    except InputError:
        return False


def _merge(base: _Piece, mine: _Piece, theirs: _Piece) -> Merged:
    texts = base.text, mine.text, theirs.text
    if (agreed := trivially(*texts)) is not None:
        return [agreed]
    if merged := _by_entry(base, mine, theirs):
        return merged
    values = [plain(own.value) for own in (base, mine, theirs)]
    wanted, merged = _combined(*values), lines.merge(*texts)
    clean = not any(isinstance(own, Clash) for own in merged)
    if wanted is Clash:
        # Inside a list or a script, lines are all there is to go by.
        return merged if not clean or _reads(_joined(merged), None) else [Clash(*texts)]
    if clean and _reads(_joined(merged), wanted, entry=mine.key >= 0):
        return merged
    for kept, other in ((1, 2), (2, 1)):
        text = _rewritten(texts[kept], values[kept], wanted, entry=mine.key >= 0)
        added = set(_COMMENT.findall(texts[other])) - set(_COMMENT.findall(texts[0]))
        if text is not None and all(own in text for own in added):
            return [text]
    return [Clash(*texts)] if clean else merged


def _reads(text: str, wanted: Any, *, entry: bool = False) -> bool:
    """A piece with an alias cannot be read alone. The whole file is read at the end."""
    try:
        value = plain(documents.parse(text).root)
    except InputError:
        return "*" in text
    if entry and isinstance(value, dict):
        return list(value.values()) == [wanted]
    return wanted is None or value == wanted


def _cut(piece: _Piece) -> tuple[str, dict[str, _Piece], str, int | None] | None:
    """The text before the first entry, the entries, the text after them, and their column."""
    document, node, text = piece.document, piece.value, piece.document.text
    if piece.key >= 0 and node and node.start == node.end:
        return piece.text, {}, "", None
    if (
        not isinstance(node, Map)
        or node.flow
        or len({p.name for p in node.pairs}) < len(node.pairs)
    ):
        return None
    first = document.span(node.pairs[0].key)[0]
    at = spans.line_end(text, piece.key) + 1 if piece.key >= 0 else spans.line_start(text, first)
    if not piece.start <= at <= first or not spans.starts_line(text, first):
        return None
    head, found, column = text[piece.start : at], {}, spans.column(text, first)
    for pair in node.pairs:
        end = min(piece.end, spans.entry_end(document, pair.written, column) + 1)
        found[pair.name] = _Piece(document, pair.written, at, end, document.span(pair.key)[0])
        at = end
    return head, found, text[at : piece.end], column


def _by_entry(*pieces: _Piece) -> Merged | None:
    cuts = [own for own in map(_cut, pieces) if own]
    if len(cuts) < 3 or len({own[3] for own in cuts} - {None}) != 1:
        return None
    heads, (base, mine, theirs), tails, _ = zip(*cuts, strict=True)
    merged = lines.merge(*heads)
    for name in _order(list(base), list(mine), list(theirs)):
        own = base.get(name), mine.get(name), theirs.get(name)
        if own[0] and own[1] and own[2]:
            merged += _merge(own[0], own[1], own[2])
        elif own[1] and own[2]:
            merged += _both_added(own[1], own[2])
        else:
            texts = [piece.text if piece else "" for piece in own]
            same = trivially(*(piece.essence if piece else "" for piece in own))
            merged.append(Clash(*texts) if same is None else same and (texts[1] or texts[2]))
    return merged + lines.merge(*tails)


def _both_added(mine: _Piece, theirs: _Piece) -> Merged:
    if mine.essence == theirs.essence:
        return [mine.text]
    cuts, name = (_cut(mine), _cut(theirs)), mine.document.text[mine.key :].partition(":")[0]
    # Two new resources of one name are two things. Two new sections or property maps are one.
    if cuts[0] and cuts[1] and not ({"type", "Type"} & cuts[0][1].keys() & cuts[1][1].keys()):
        empty = documents.parse(f"{spans.margin(mine.document.text, mine.key)}{name}:\n")
        if isinstance(empty.root, Map):
            pair = empty.root.pairs[0]
            base = _Piece(empty, pair.value, 0, len(empty.text), empty.span(pair.key)[0])
            return _by_entry(base, mine, theirs) or [Clash("", mine.text, theirs.text)]
    return [Clash("", mine.text, theirs.text)]


def _order(base: list[str], mine: list[str], theirs: list[str]) -> Iterator[str]:
    """The order of the side that changed it. The other's keys follow their neighbours."""
    common = {*base} & {*mine} & {*theirs}
    reordered = [own for own in theirs if own in common] != [own for own in base if own in common]
    leading, other = (theirs, mine) if reordered else (mine, theirs)
    known, after = set(leading), dict[str | None, list[str]]()
    neighbour = None
    for name in other:
        if name in known:
            neighbour = name
        else:
            after.setdefault(neighbour, []).append(name)
    yield from after.get(None, ())
    for name in leading:
        yield name
        yield from after.get(name, ())


def _combined(base: Any, mine: Any, theirs: Any) -> Any:
    """The merged value, or `Clash`."""
    if theirs == base or theirs == mine:  # noqa: SIM109 - `in` would test identity first
        return mine
    if mine == base:
        return theirs
    if not (isinstance(mine, dict) and isinstance(theirs, dict) and isinstance(base, dict)):
        return Clash
    merged = {
        key: _combined(*(own.get(key, _ABSENT) for own in (base, mine, theirs)))
        for key in mine | theirs
    }
    if any(own is Clash for own in merged.values()):
        return Clash
    return {key: own for key, own in merged.items() if own is not _ABSENT}


def _rewritten(text: str, value: Any, wanted: Any, *, entry: bool) -> str | None:
    """One side's text with the other's values put in, for flow style, JSON and reindented text."""
    workspace = Workspace({"piece": File(text.encode())})

    edits: list[tuple[Path, Callable[[], None]]] = []

    def patch(path: list[str], old: Any, new: Any) -> None:
        if isinstance(old, dict) and isinstance(new, dict):
            added = {key: own for key, own in new.items() if key not in old}
            for key in new:
                if key in old:
                    patch([*path, key], old[key], new[key])
            if len(path) < 2:  # a section, which may gain thousands of entries
                edits.append((path, partial(editor.extend, path, added)))
            else:
                edits.extend(([*path, k], partial(editor.set, [*path, k], added[k])) for k in added)
            if gone := old.keys() - new.keys():
                edits.append(([*path, ""], partial(editor.remove, path, gone)))
        elif old != new:
            edits.append((path, partial(editor.set, path, new)))

    try:
        editor = workspace.edit("piece")
        patch(list(editor.value())[:1] if entry else [], value, wanted)
        editor.in_bulk(edits)
        return editor.document.text
    except InputError:
        return None
