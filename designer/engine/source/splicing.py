"""The smallest change of text that replaces, inserts or removes one value."""

from __future__ import annotations

import re
from typing import Any

from designer.engine.source import render, spans
from designer.engine.source.style import Style
from designer.engine.source.tree import Document, Map, Node, Pair, Scalar, Seq

Change = tuple[int, int, str]


def written_at(parent: Map | Seq, slot: Pair | int) -> Node:
    if isinstance(slot, Pair):
        return slot.written
    assert isinstance(parent, Seq)
    return parent.written[slot]


class Splicer:
    def __init__(self, document: Document, style: Style) -> None:
        self.document = document
        self.text = document.text
        self.span = document.span
        self.style = style

    def replace(self, parent: Map | Seq, slot: Pair | int, value: Any) -> Change:
        old = written_at(parent, slot)
        start, end = self.span(old)
        simple = not isinstance(value, dict | list | render.Verbatim)
        one_line = simple and "\n" not in str(value)
        if parent.flow and start == end and isinstance(slot, Pair):
            key_end = self.span(slot.key)[1]
            colon = re.compile(r"\s*:").match(self.text, key_end)
            return (
                key_end,
                colon.end() if colon else key_end,
                ": " + render.inline(value, self.style),
            )
        if simple and (parent.flow or (one_line and start < end and self._is_inline(old))):
            quote = old.style if isinstance(old, Scalar) and old.style in ("'", '"') else ""
            return start, end, render.scalar(value, self.style, flow=parent.flow, quote=quote)
        written_inline = isinstance(old, Map | Seq) and old.flow and end - start > 3
        if parent.flow or (written_inline and not simple and not _has_text_block(value)):
            return start, end, render.in_flow(value, self.style, spans.margin(self.text, start))
        if isinstance(slot, Pair):
            head = spans.after_colon(self.document, slot)
            column = spans.column(self.text, self.span(slot.key)[0])
            new = render.after_key(value, self.style, column)
        else:
            assert isinstance(parent, Seq)
            head = spans.dash_before(self.document, parent, slot) + 1
            new = " " + render.item(value, self.style, spans.column(self.text, head) + 1)
        return self._with_comment(head, old, new)

    def _is_inline(self, node: Node) -> bool:
        return not spans.is_block(node) and not spans.is_text_block(node)

    def _with_comment(self, head: int, old: Node, new: str) -> Change:
        """A comment on the first line, and an anchor, stay on the first line."""
        end = self.span(old)[1]
        own_line = spans.starts_line(self.text, self.span(old)[0]) or spans.is_text_block(old)
        comment = spans.comment_beside(self.text, head if own_line else max(head, end))
        first, newline, rest = new.partition("\n")
        if anchor := old.part.anchors.get(old):
            if first.strip() and newline and not first.startswith(" |"):
                margin = " " * (spans.column(self.text, head) + 1)
                first, rest = "", f"{margin}{first.lstrip()}\n{rest}"
            first = f" &{anchor}{first}"
        end = spans.line_end(self.text, max(head, end))
        final_break = "\n" * (end == len(self.text) and "|" in new)
        return head, end, first + comment + newline + rest + final_break

    def insert(
        self, parent: Map | Seq, key: str | None, value: Any, before: Pair | None
    ) -> list[Change]:
        """A new last entry or item; in a block map, before another if one is given."""
        if parent.flow:
            return [self._insert_in_flow(parent, key, value)]
        column = spans.column(self.text, self.span(parent)[0])
        margin = " " * column
        if key is None:
            new = "- " + render.item(value, self.style, column + 2)
        else:
            new = render.entry(key, value, self.style, column)
        gap = "\n" if isinstance(parent, Map) and self._is_spaced(parent, value) else ""
        if before is not None:
            start = self.span(before.key)[0]
            if start != self.span(parent)[0]:
                start = spans.comments_start(self.text, start) + column
            return [(start, start, f"{new}\n{gap}{margin}")]
        last = spans.last_leaf(parent)
        end = spans.entry_end(self.document, last, column)
        gap = "" if spans.is_text_block(last) and "+" in last.part.text[last.start :][:3] else gap
        changes = [
            (end, end, f"\n{gap}{margin}{new}" + "\n" * (end == len(self.text) and "|" in new))
        ]
        if end == len(self.text) and isinstance(last, Scalar) and spans.is_text_block(last):
            # The text had no final line break, and must not gain one.
            header = self.span(last)[0] + 1
            if "-" not in self.text[header : header + 2] and not last.value.endswith("\n"):
                changes.append((header, header + (self.text[header] == "+"), "-"))
        return changes

    def insert_before(self, parent: Map, new: dict[str, Any], before: Pair) -> Change:
        """Many entries, before one that is not the first."""
        if not parent.flow:
            changes = [self.insert(parent, key, own, before)[0] for key, own in new.items()]
            return *changes[0][:2], "".join(own[2] for own in changes)
        start = self.span(before.key)[0]
        margin = spans.margin(self.text, start) if spans.starts_line(self.text, start) else None
        gap = ", " if margin is None else f",\n{margin}"
        return start, start, "".join(self._flow_slot(*own, margin) + gap for own in new.items())

    def _is_spaced(self, parent: Map, value: Any) -> bool:
        """Whether blank lines part this map's entries."""
        sample = parent.pairs[1:20]
        if not sample:
            top_level = spans.column(self.text, self.span(parent)[0]) <= len(self.style.indent)
            return top_level and isinstance(value, dict | render.Verbatim) and "\n\n" in self.text
        starts = [spans.comments_start(self.text, self.span(pair.key)[0]) for pair in sample]
        return 2 * sum(self.text[max(0, at - 2) : at] == "\n\n" for at in starts) > len(sample)

    def _insert_in_flow(self, parent: Map | Seq, key: str | None, value: Any) -> Change:
        slots = self._slots(parent)
        start, end = self.span(parent)
        if self.text[start] not in "{[":  # `[a: b]` has no braces to put it in
            return (
                start,
                end,
                "{" + self.text[start:end] + ", " + self._flow_slot(key, value, "") + "}",
            )
        if not slots:
            whole = [value] if key is None else {key: value}
            return start, end, render.in_flow(whole, self.style, spans.margin(self.text, start))
        start, end = slots[-1]
        margin = spans.margin(self.text, start)
        if spans.starts_line(self.text, start):
            return end, end, f",\n{margin}{self._flow_slot(key, value, margin)}"
        return end, end, ", " + self._flow_slot(key, value, None)

    def _flow_slot(self, key: str | None, value: Any, margin: str | None) -> str:
        new = (
            render.in_flow(value, self.style, margin)
            if margin
            else render.inline(value, self.style)
        )
        return new if key is None else f"{render.inline(key, self.style)}: {new}"

    def _slots(self, parent: Map | Seq) -> list[tuple[int, int]]:
        if isinstance(parent, Map):
            return [(self.span(own.key)[0], self.span(own.written)[1]) for own in parent.pairs]
        if parent.flow:
            return [self.span(own) for own in parent.written]
        dashes = (spans.dash_before(self.document, parent, n) for n in range(len(parent.written)))
        return [(dash, self.span(own)[1]) for dash, own in zip(dashes, parent.written, strict=True)]

    def remove(self, parent: Map | Seq, indexes: set[int]) -> list[Change]:
        """Some, but not all, of the entries or items. Comments above them stay."""
        slots, text = self._slots(parent), self.text
        values = (
            [pair.written for pair in parent.pairs] if isinstance(parent, Map) else parent.written
        )
        kept = [index for index in range(len(slots)) if index not in indexes]
        last_kept, after_dash = kept[-1], not spans.starts_line(text, slots[0][0])
        changes: list[Change] = []
        for index in sorted(indexes):
            start, end = slots[index]
            if parent.flow and index > last_kept:
                start = slots[index - 1][1]
            elif parent.flow or (after_dash and index < kept[0]):
                end = slots[index + 1][0]
            else:
                end = spans.entry_end(self.document, values[index], spans.column(text, start))
                start, end = spans.line_start(text, start), min(end + 1, len(text))
                blank_above = text[max(0, start - 2) : start] == "\n\n"
                if (
                    index < last_kept
                    and text[end : end + 1] == "\n"
                    and (blank_above or index == 0)
                ):
                    end += 1
                elif index > last_kept and blank_above:
                    start -= 1
            changes.append((max(start, changes[-1][1]) if changes else start, end, ""))
        return changes


def _has_text_block(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_text_block, value.values() if isinstance(value, dict) else value))
    return isinstance(value, render.Verbatim) or (isinstance(value, str) and "\n" in value)
