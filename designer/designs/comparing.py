"""All that a reviewer is shown of two versions, or of a version and a draft."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from designer.designs import merging, pictures, storage
from designer.designs.models import Draft, Version
from designer.engine import dialects
from designer.engine.model.changes import Change, Comparison, EntryChange, FieldChange, Kind
from designer.engine.model.diagnostics import Diagnostic, only_in
from designer.engine.source import lines
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

MOST_ROWS = 5000
_SHORT = 6


class FileChange(NamedTuple):
    path: str
    change: Kind
    rows: list[lines.Row]
    note: str


class Report(NamedTuple):
    changes: list[Change]
    entries: list[EntryChange]
    unknown: str
    """Why the impact cannot be told, if it cannot."""
    new_problems: list[Diagnostic]
    fixed_problems: list[Diagnostic]
    files: list[FileChange]


def report(old: Version, new: Version | Draft) -> Report:
    files = storage.files_of(old), storage.files_of(new)
    before, after = pictures.analyse(old, files[0]), pictures.analyse(new, files[1])
    try:
        found, unknown = dialects.compare(before, after, merging.renamed(old, new)), ""
    except InputError as error:
        found, unknown = Comparison([], []), str(error)
    chosen = [
        EntryChange("the design", name, "changed")
        for name in ("root", "environments")
        if getattr(old, name) != getattr(new, name)
    ]
    most = pictures.MOST_DIAGNOSTICS
    was, now = before.diagnostics, after.diagnostics
    problems = only_in(now, was)[:most], only_in(was, now)[:most]
    changes = [own._replace(fields=list(map(_abridged, own.fields))) for own in found.changes]
    return Report(changes, chosen + found.entries, unknown, *problems, list(_files(*files)))


def _abridged(field: FieldChange) -> FieldChange:
    """Of a long value such as a script, only the lines that differ."""
    if field.old == field.new or min(field.old.count("\n"), field.new.count("\n")) < _SHORT:
        return field
    old, new = lines.split(field.old), lines.split(field.new)
    edits = lines.edits(old, new)
    return field._replace(
        old="…\n".join(filter(None, ("".join(old[a:b]) for a, b, _, _ in edits))),
        new="…\n".join(filter(None, ("".join(new[a:b]) for _, _, a, b in edits))),
    )


def _files(old: Mapping[str, File], new: Mapping[str, File]) -> Iterator[FileChange]:
    for path in sorted(old.keys() | new.keys()):
        before, after = old.get(path, File(b"")), new.get(path, File(b""))
        kind: Kind = "added" if path not in old else "removed" if path not in new else "changed"
        if kind == "changed" and before.hash == after.hash:
            continue
        if not (before.is_text and after.is_text):
            yield FileChange(path, kind, [], "This file is not text.")
        elif before.text == after.text:
            note = "Only its encoding or line ends differ." if kind == "changed" else "It is empty."
            yield FileChange(path, kind, [], note)
        else:
            rows = list(islice(lines.rows(before.text, after.text), MOST_ROWS + 1))
            note = f"Only the first {MOST_ROWS:,} lines are shown." * (len(rows) > MOST_ROWS)
            yield FileChange(path, kind, rows[:MOST_ROWS], note)
