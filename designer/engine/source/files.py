"""A file's bytes, and the text that the rest of the engine sees."""

from __future__ import annotations

import codecs
import hashlib
import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from designer.engine.source.limits import InputError


class Splice(NamedTuple):
    """Put `text` in place of `start:end`. Offsets count code points of `File.text`."""

    file: str
    start: int
    end: int
    text: str


class NotTextError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__("This file is not UTF-8 or UTF-16 text. Save it as UTF-8.")
        self.line = line


class File:
    """Immutable. The bytes are the truth, so encoding and line ends survive every edit."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.encoding = json.detect_encoding(data)

    @cached_property
    def raw(self) -> str:
        """The decoded text with its own line ends."""
        try:
            return self.data.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise NotTextError(self.data.count(b"\n", 0, error.start) + 1) from error

    @cached_property
    def text(self) -> str:
        """The text with no byte order mark and every line end as LF."""
        return _to_lf(self.raw)

    @cached_property
    def is_text(self) -> bool:
        try:
            # With no byte order mark, a zero byte near the start is all that suggests UTF-16.
            guessed = self.encoding.endswith(("-le", "-be"))
            return "\0" not in self.raw and (not guessed or self.raw[:20].isascii())
        except NotTextError:
            return False

    @property
    def legible(self) -> str:
        """Enough of the text to tell what a file in the wrong encoding was meant to be."""
        return self.text if self.is_text else _to_lf(self.data.decode(self.encoding, "replace"))

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def portable(self) -> bytes:
        """The bytes in the one encoding that the OpenStack client reads."""
        wide = not self.encoding.startswith("utf-8")
        return self.raw.encode() if wide and self.is_text else self.data

    def apply(self, splices: Iterable[Splice]) -> File:
        """Each splice applies to the result of the one before it."""
        raw = self.raw
        first_break = re.search(r"\r\n?|\n", raw)
        newline = first_break[0] if first_break else "\n"
        for run in _descending_runs(splices):
            raw = _apply_run(raw, run, newline)
        try:
            if self.data.startswith(codecs.BOM_UTF16_BE):
                return File(codecs.BOM_UTF16_BE + raw.encode("utf-16-be"))
            return File(raw.encode(self.encoding))
        except UnicodeEncodeError as error:
            raise InputError("The new text holds half of a surrogate pair.") from error


def _to_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _descending_runs(splices: Iterable[Splice]) -> Iterator[list[Splice]]:
    """Splices that go backwards do not shift each other, so one pass applies them all."""
    run: list[Splice] = []
    for splice in splices:
        if run and splice.end > run[-1].start:
            yield run
            run = []
        run.append(splice)
    if run:
        yield run


def _apply_run(raw: str, run: list[Splice], newline: str) -> str:
    crlf = [found.start() - n for n, found in enumerate(re.finditer("\r\n", raw))]
    pieces, done = [], 0
    for splice in reversed(run):
        if not 0 <= splice.start <= splice.end <= len(raw) - len(crlf):
            raise InputError(f"The edit lies outside the text of {splice.file}.")
        pieces.append(raw[done : splice.start + bisect_left(crlf, splice.start)])
        pieces.append(_to_lf(splice.text).replace("\n", newline))
        done = splice.end + bisect_left(crlf, splice.end)
    return "".join(pieces) + raw[done:]
