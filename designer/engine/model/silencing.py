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
    marked = {
        path for path, own in sources.items() if diagnostics and "hotplate:" in own.document.text
    }
    return [
        own
        for own in diagnostics
        if own.file not in sources
        or not (own.rule in ignore or (own.file in marked and _by_comment(own, sources[own.file])))
    ]


def _by_comment(diagnostic: Diagnostic, source: Source) -> bool:
    """On the line itself, or alone on the line above."""
    index, lines = diagnostic.line - 1, source.document.lines.text
    found = [_COMMENT.search(lines[index]), index and _COMMENT.match(lines[index - 1].lstrip())]
    return any(own and diagnostic.rule in re.split(r"[\s,]+", own[1]) for own in found)
