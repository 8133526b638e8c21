"""`hotplate diff`."""

from __future__ import annotations

import json
import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from designer.cli import inputs
from designer.cli.disk import Below
from designer.cli.terminal import printable
from designer.engine import dialects
from designer.engine.dialects import Analysis
from designer.engine.model.changes import Change, Comparison
from designer.engine.model.diagnostics import Diagnostic, only_in

_DONE = {
    "replace": "replaced",
    "delete": "deleted",
    "unknown": "not known",
    "update": "updated in place",
    "create": "created",
    "none": "not affected",
}
_WARNINGS = {"data-loss": "DATA LOSS", "downtime": "downtime", "unknown": "may disrupt", "none": ""}


def run(arguments: Namespace) -> int:
    old = _checked(arguments.old, arguments.old_environment or arguments.environment, arguments.var)
    new = _checked(arguments.new, arguments.environment, arguments.var)
    found, problems = dialects.compare(old, new), only_in(new.diagnostics, old.diagnostics)
    if arguments.format == "json":
        changes = [
            own._asdict() | {"fields": [field._asdict() for field in own.fields]}
            for own in found.changes
        ]
        entries = [own._asdict() for own in found.entries]
        rows = [own.as_json() for own in problems]
        print(json.dumps({"changes": changes, "entries": entries, "new_problems": rows}))
    else:
        write = _markdown if arguments.format == "markdown" else _text
        print("\n".join(map(printable, write(found, problems))))
    return 0


def _checked(path: str, environments: list[str], variables: list[str]) -> Analysis:
    files, root, chosen, ignore = inputs.one_design(path, environments)
    # Seen from its root's folder, a file has one path on both sides, as has each message.
    folder = os.path.dirname(root)
    seen = Below(files, folder)
    return dialects.check(
        seen,
        seen.inside(root),
        list(map(seen.inside, chosen)),
        ignore=ignore,
        variables=inputs.pairs(variables),
    )


def _summary(found: Comparison) -> str:
    counts = Counter(own.impact for own in found.changes)
    parts = [f"{counts[impact]} {word}" for impact, word in _DONE.items() if counts[impact]]  # type: ignore[index]
    nothing = "No resource changes." if found.entries else "No change."
    return ", ".join(parts) + "." if parts else nothing


def _verdict(own: Change) -> str:
    return ", ".join(filter(None, [_WARNINGS[own.disruption], _DONE[own.impact]]))


def _text(found: Comparison, problems: list[Diagnostic]) -> Iterator[str]:
    for own in found.changes:
        yield f"{own.node} ({own.type}): {_verdict(own)}"
        yield from (f"    {reason}" for reason in own.reasons)
        for field in own.fields:
            if "\n" not in field.old + field.new:
                yield f"    {field.name}: {field.old or '(not set)'} -> {field.new or '(not set)'}"
    yield from (f"{own.file}: {own.name} {own.change}" for own in found.entries)
    yield from (f"new {own.severity}: {own}" for own in problems)
    yield _summary(found)


def _escaped(text: str) -> str:
    """Also breaks up what a forge would turn into a mention or a link."""
    plain = re.sub(r"[\\`*_\[\]<>|&~!#$]", lambda own: "\\" + own[0], text)
    return re.sub(r"(@|#|:(?=//)|\bwww(?=\.))", "\\1&#8203;", plain)


def _markdown(found: Comparison, problems: list[Diagnostic]) -> Iterator[str]:
    losing = sum(own.disruption == "data-loss" for own in found.changes)
    yield f"{'**Data is lost.** ' if losing else ''}{_summary(found)}"
    if found.changes:
        yield from ("", "| Resource | Type | Impact | Why |", "|---|---|---|---|")
    for own in found.changes:
        verdict = f"**{_verdict(own)}**" if own.disruption == "data-loss" else _verdict(own)
        cells = _escaped(own.node), _escaped(own.type), verdict, _escaped(" ".join(own.reasons))
        yield f"| {' | '.join(cells)} |"
    if found.entries or problems:
        yield ""
    yield from (
        f"- {_escaped(f'In {own.file}, {own.name}')} is {own.change}." for own in found.entries
    )
    yield from (f"- **New {own.severity}:** {_escaped(str(own))}" for own in problems)
