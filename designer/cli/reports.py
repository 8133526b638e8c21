"""The formats that `hotplate validate` prints."""

from __future__ import annotations

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from designer import __version__
from designer.cli.terminal import printable
from designer.engine.model.diagnostics import RULES, Diagnostic
from designer.engine.source.bundle import Files

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;34"}
_WIDEST = 160


class Result(NamedTuple):
    path: str
    diagnostics: list[Diagnostic]
    files: Files


def _distinct(results: list[Result]) -> dict[tuple[Any, ...], tuple[Diagnostic, Files]]:
    """A nested template that several roots use is reported once."""
    return {own[:8]: (own, result.files) for result in results for own in result.diagnostics}


def as_text(results: list[Result], verbose: bool) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    found = _distinct(results).values()
    texts: dict[str, list[str]] = {}
    lines: list[str] = []
    for own, files in found:
        if verbose or own.severity != "info":
            if own.file not in texts:
                file = files.get(own.file)
                texts[own.file] = file.text.split("\n") if file and file.is_text else []
            lines += _excerpt(own, texts[own.file], coloured=coloured)
    counts = Counter(own.severity for own, _ in found)
    summary = ", ".join(_counted(counts[name], name) for name in ("error", "warning"))
    hint = (
        f" --verbose shows {_counted(counts['info'], 'note')}."
        if counts["info"] and not verbose
        else ""
    )
    return "\n".join([*lines, f"{summary} in {_counted(len(results), 'template')}.{hint}", ""])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _excerpt(own: Diagnostic, text: list[str], *, coloured: bool) -> Iterator[str]:
    def paint(words: str) -> str:
        return f"\033[{_COLOURS[own.severity]}m{words}\033[0m" if coloured else words

    place = printable(f"{own.file}:{own.line}:{own.column}")
    yield f"{place}: {paint(own.severity)}: {printable(own.message)} [{own.rule}]"
    if own.line <= len(text):
        skip = max(0, own.column - _WIDEST // 2)
        line = printable(text[own.line - 1][skip : skip + _WIDEST])
        start = own.column - 1 - skip
        end = own.end_column - 1 - skip if own.end_line == own.line else len(line)
        yield f"{own.line:>6} | {line}"
        yield f"{'':>6} | {' ' * start}{paint('^' * max(1, min(end, len(line)) - start))}"
    for other in own.related:
        yield printable(f"{'':>6} = {other.file}:{other.line}: {other.message}")
    yield ""


def as_json(results: list[Result], _verbose: bool) -> str:
    rows = [
        {"path": result.path, "diagnostics": [own.as_json() for own in result.diagnostics]}
        for result in results
    ]
    return json.dumps(rows) + "\n"


def as_github(results: list[Result], verbose: bool) -> str:
    def escape(value: object, more: str = "") -> str:
        text = printable(str(value))
        return "".join(f"%{ord(c):02X}" if c in "%" + more else c for c in text)

    lines = []
    for own, _ in _distinct(results).values():
        if verbose or own.severity != "info":
            fields = {
                "file": own.file,
                "line": own.line,
                "endLine": own.end_line,
                "title": own.rule,
            }
            if own.line == own.end_line:
                fields |= {"col": own.column, "endColumn": own.end_column}
            where = ",".join(f"{name}={escape(value, ':,')}" for name, value in fields.items())
            lines.append(
                f"::{own.severity.replace('info', 'notice')} {where}::{escape(own.message)}\n"
            )
    return "".join(lines)


def as_sarif(results: list[Result], _verbose: bool) -> str:
    def location(file: str, **region: int) -> dict[str, Any]:
        uri = quote(file, errors="surrogateescape")
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    def message(text: str) -> dict[str, str]:
        """In SARIF, brackets make a link and braces a placeholder."""
        plain = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
        return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", plain)}

    rows = [
        {
            "ruleId": own.rule,
            "level": own.severity.replace("info", "note"),
            "message": message(own.message),
            "locations": [
                location(
                    own.file, startLine=own.line, startColumn=own.column,
                    endLine=own.end_line, endColumn=own.end_column,
                )
            ],
            "relatedLocations": [
                location(other.file, startLine=other.line)
                | {"id": n, "message": message(other.message)}
                for n, other in enumerate(own.related)
            ],
        }
        for own, _ in _distinct(results).values()
    ]  # fmt: skip
    rules = [{"id": own.id, "shortDescription": {"text": own.summary}} for own in RULES.values()]
    driver = {"name": "Hotplate", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": rows}
    return json.dumps({"version": "2.1.0", "runs": [run]}) + "\n"


FORMATS: dict[str, Callable[[list[Result], bool], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
