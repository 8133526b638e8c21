"""Compare and merge texts by line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

_CONTEXT = 3


class Clash(NamedTuple):
    """Text that two sides changed in different ways."""

    base: str
    mine: str
    theirs: str


class Row(NamedTuple):
    kind: Literal["same", "added", "removed", "gap"]
    old: int
    new: int
    text: str


def split(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def edits(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """Each stretch of the old lines that differs, with the stretch that takes its place."""
    found: list[tuple[int, int, int, int]] = []
    for own in Levenshtein.opcodes(old, new, score_hint=abs(len(old) - len(new)) + 32):
        if own.tag != "equal":
            joins = found and found[-1][1::2] == (own.src_start, own.dest_start)
            start = found.pop()[::2] if joins else (own.src_start, own.dest_start)
            found.append((start[0], own.src_end, start[1], own.dest_end))
    return found


def follow(changes: list[tuple[int, int, int, int]], line: int) -> tuple[int, bool]:
    """Where a line is after these edits, and whether it is still the same line."""
    shift = 0
    for start, end, new_start, new_end in changes:
        if line <= start:
            break
        if line <= end:
            return max(1, min(new_start + line - start, new_end)), False
        shift = new_end - end
    return line + shift, True


def rows(old: str, new: str) -> Iterator[Row]:
    before, after = split(old), split(new)
    at = to = 0
    last = len(before), len(before), len(after), len(after)
    for index, edit in enumerate([*edits(before, after), last]):
        start, end, new_start, new_end = edit
        head, tail = _CONTEXT * (index > 0), _CONTEXT * (edit is not last)
        for n in range(start - at):
            if n < head or n >= start - at - tail:
                yield Row("same", at + n + 1, to + n + 1, before[at + n].rstrip("\n"))
            elif n == head:
                yield Row("gap", 0, 0, "")
        yield from (Row("removed", n + 1, 0, before[n].rstrip("\n")) for n in range(start, end))
        yield from (
            Row("added", 0, n + 1, after[n].rstrip("\n")) for n in range(new_start, new_end)
        )
        at, to = end, new_end


def merge(base: str, mine: str, theirs: str) -> list[str | Clash]:
    """Edits combine unless they touch the same line, or both add at one place."""
    if (plain := trivially(base, mine, theirs)) is not None:
        return [plain]
    old, sides = split(base), (split(mine), split(theirs))
    pending = sorted((*own, side) for side in (0, 1) for own in edits(old, sides[side]))
    merged: list[str | Clash] = []
    done = index = 0
    while index < len(pending):
        group, (start, end, *_) = [pending[index]], pending[index]
        for index in range(index + 1, len(pending) + 1):  # noqa: B020
            if index == len(pending) or not _touch(start, end, *pending[index][:2]):
                break
            group.append(pending[index])
            end = max(end, pending[index][1])
        texts = ["".join(old[start:end])] * 3
        for side in (0, 1):
            if own := [edit for edit in group if edit[4] == side]:
                first, last = own[0][2] - (own[0][0] - start), own[-1][3] + (end - own[-1][1])
                texts[side + 1] = "".join(sides[side][first:last])
        agreed = trivially(*texts)
        merged += ["".join(old[done:start]), Clash(*texts) if agreed is None else agreed]
        done = end
    return [*merged, "".join(old[done:])]


def _touch(start: int, end: int, next_start: int, next_end: int) -> bool:
    """New lines beside a changed one may belong to it, so they count as touching."""
    return next_start < end or (next_start == end and (start == end or next_start == next_end))


def trivially(base: str, mine: str, theirs: str) -> str | None:
    return mine if theirs in (base, mine) else theirs if mine == base else None
