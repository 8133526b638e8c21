"""Leave out what a project or a comment asks not to be told."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source.bundle import Source

_COMMENT = re.compile(r"#\s*hotplate:\s*ignore\[([\w\s,-]+)\]")


def unsilenced(
    diagnostics: list[Diagnostic], sources: Mapping[str, Source], ignore: Collection[str]
) -> list[Diagnostic]:
    """A file that cannot be read is always reported: nothing else in it was checked."""
    return [
        own
        for own in diagnostics
        if own.file not in sources
        or not (own.rule in ignore or _by_comment(own, sources[own.file].document.lines.text))
    ]


def _by_comment(diagnostic: Diagnostic, lines: list[str]) -> bool:
    """On the line itself, or alone on the line above."""
    index = diagnostic.line - 1
    found = [_COMMENT.search(lines[index]), index and _COMMENT.match(lines[index - 1].lstrip())]
    return any(own and diagnostic.rule in re.split(r"[\s,]+", own[1]) for own in found)
