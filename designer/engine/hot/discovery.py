"""Tell HOT's files from others, and find the environment that goes with a template."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from designer.engine.hot import references
from designer.engine.hot.environment import SECTIONS
from designer.engine.hot.template import is_template
from designer.engine.source import bundle, documents
from designer.engine.source.bundle import Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries

_SECTION = re.compile(rf"""(?m)(^[ \t]*+|[{{,]\s*+)["']?({"|".join(SECTIONS)})["']?\s*:""")
_TOP_KEY = re.compile(r"(?m)^(\w+):")
_ENV_WORDS = re.compile(r"[._-]?(env(ironment)?|param(eter)?s)[._-]?")


def role(file: File) -> str:
    """`template`, `environment` or `file`."""
    text = file.legible
    if is_template(text):
        return "template"
    if not any(name in text for name in SECTIONS) or not _SECTION.search(text):
        return "file"
    try:
        names = entries(documents.parse(text).root).keys()
    except InputError:
        return "environment"
    return "file" if names.isdisjoint(SECTIONS) or "resources" in names else "environment"


class Environments:
    """Indexed, since a folder may hold a thousand templates with an environment each."""

    def __init__(self, files: Files, paths: Iterable[str]) -> None:
        self._files = files
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_parameter: dict[str, list[tuple[str, set[str]]]] = defaultdict(list)
        self._broken: list[str] = []
        for path in paths:
            self._by_stem[_stem(path)].append(path)
            try:
                given = {*entries(child(bundle.read(files, path).document.root, "parameters"))}
                self._by_parameter[min(given, default="")].append((path, given))
            except InputError:
                file = files.get(path)
                if file and {*_TOP_KEY.findall(file.legible)} <= SECTIONS.keys():
                    self._broken.append(path)

    def of(self, root: str) -> list[str]:
        """The one that is plainly the root's: named after it, or the only fit."""
        named = self._by_stem.get(_stem(root), [])
        if len(named) == 1:
            return named
        source = references.as_template(self._files, root)
        declared = {*entries(child(source.document.root, "parameters"))} if source else set()
        fitting = []
        for name in {"", *declared}:
            for path, given in self._by_parameter.get(name, ()):
                fitting += [path] * (given <= declared)
                if len(fitting) > 1:
                    return []
        # One that cannot be read is chosen too, so that its mistake is told, not its effects.
        return fitting or (self._broken if len(self._broken) == 1 else [])


def _stem(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.join(folder, _ENV_WORDS.sub("", name.lower()))
