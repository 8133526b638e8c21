"""The files that one check reads, and what it finds in each."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping
from typing import Any

from designer.engine.model import codes
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.findings import Finding, Findings, to_diagnostic
from designer.engine.source import bundle, limits
from designer.engine.source.bundle import Files, Source
from designer.engine.source.files import File, NotTextError
from designer.engine.source.limits import InputError
from designer.engine.source.syntax import YamlError
from designer.engine.source.tree import Lines, Node

_TOO_REPEATED = f"With this file, aliases repeat more than {limits.VALUES:,} values in the design."


class Reading:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.unreadable: dict[str, Diagnostic] = {}
        self.missing: dict[str, str] = {}
        """The path of each missing file, and how it was written."""
        self.sources: dict[str, Source] = {}
        self.reachable: list[str] = []
        self._found: dict[str, Findings] = {}
        self._repeated: dict[str, int] = {}
        self._folded: dict[str, str] | None = None

    def found(self, source: Source) -> Findings:
        self.sources[source.path] = source
        return self._found.setdefault(source.path, Findings())

    def read(self, path: str) -> Source | None:
        try:
            source = bundle.read(self.files, path)
            if (root := source.document.root) and root.part.repeated:
                self._repeated[path] = root.part.repeated
                if sum(self._repeated.values()) > limits.VALUES:
                    del self._repeated[path]
                    raise InputError(_TOO_REPEATED)
            return source
        except InputError as error:
            self.note(path, error)
            return None

    def note(self, path: str, error: InputError) -> None:
        line = column = end = 1
        file = self.files.get(path)
        if isinstance(error, YamlError) and file:
            lines = Lines(file.text)
            line, column = lines.position(min(error.offset, len(file.text.rstrip())))
            end = len(lines.text[line - 1]) + 1
        elif isinstance(error, NotTextError):
            line = error.line
        rule = codes.SYNTAX if file else codes.MISSING_FILE
        place = path, line, column, line, max(end, column)
        self.unreadable[path] = Diagnostic(*place, rule.id, "error", str(error))

    def miss(self, source: Source, node: Node, written: str, path: str, **more: Any) -> None:
        self.missing.setdefault(path, written)
        if bundle.is_url(written):
            message = f"{written} is not checked, as URLs are never fetched. Add it as {path}."
            self.found(source).add(codes.REMOTE_FILE, node, message)
        else:
            message = f"The file {written} is missing."
            if alike := self._spelt_otherwise(source.path, path):
                message += f" Write {bundle.relative(source.path, alike)}."
            self.found(source).add(codes.MISSING_FILE, node, message, **more)

    def _spelt_otherwise(self, referrer: str, path: str) -> str | None:
        """Windows and macOS forgive another case, and Windows a backslash. Linux does neither."""
        if self._folded is None:
            self._folded = {own.lower(): own for own in bundle.paths_near(self.files, referrer)}
        return self._folded.get(posixpath.normpath(path.replace("\\", "/")).lower())

    def diagnostics(self, more: Iterable[tuple[Finding, Source]] = ()) -> list[Diagnostic]:
        """Each once, in the order of the text."""
        pairs = [
            (own, self.sources[path]) for path, found in self._found.items() for own in found.items
        ]
        pairs += more
        for source in self.sources.values():
            pairs += [(finding, source) for finding in _repeated_keys(source)]
        unique: dict[Any, tuple[Finding, Source]] = {}
        for finding, source in pairs:
            key = source.path, finding.node, finding.rule.id, finding.message
            if key not in unique or finding.severity == "error":
                unique[key] = finding, source
        found = [to_diagnostic(source, finding) for finding, source in unique.values()]
        return sorted([*self.unreadable.values(), *found], key=lambda own: own[:8])


def check_aliases(files: Mapping[str, File]) -> None:
    """For work on all of a design's files, also those that its root does not reach."""
    reading = Reading(files)
    for path, file in files.items():
        aliased = path.lower().endswith(bundle.SUFFIXES) and b"&" in file.data and b"*" in file.data
        if aliased and not reading.read(path) and reading.unreadable[path].message == _TOO_REPEATED:
            raise InputError(f"{path}: {_TOO_REPEATED}")


def _repeated_keys(source: Source) -> list[Finding]:
    found, document = Findings(), source.document
    for part in document.bases:
        for lost, winner in part.repeats:
            line = document.line(lost.key)
            message = f"{winner.name} is also on line {line}. Only this one is kept."
            found.add(
                codes.DUPLICATE_KEY,
                winner.key,
                message,
                related=((None, lost.key, "This one is lost."),),
            )
    return found.items
