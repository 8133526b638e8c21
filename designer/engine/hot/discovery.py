"""Tell HOT's files from others, and find the environment that goes with a template."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress

from designer.engine.hot import environment, references
from designer.engine.hot.template import is_template
from designer.engine.source import bundle
from designer.engine.source.bundle import SUFFIXES, Files
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries

_ENVIRONMENT = re.compile(rf"""(?m)^\s{{0,4}}["']?({"|".join(environment.SECTIONS)})["']?\s*:""")
_ENV_WORDS = re.compile(r"[._-]?(env(ironment)?|param(eter)?s)[._-]?")


def role(files: Files, path: str) -> str:
    """`template`, `environment` or `file`."""
    file = files.get(path) if path.lower().endswith(SUFFIXES) else None
    if file is None or not file.is_text:
        return "file"
    if is_template(file.text):
        return "template"
    if _ENVIRONMENT.search(file.text):
        try:
            names = entries(bundle.read(files, path).document.root)
        except InputError:
            return "environment"
        if names and not names.keys().isdisjoint(environment.SECTIONS) and "resources" not in names:
            return "environment"
    return "file"


def environments_for(files: Files, root: str, paths: Iterable[str]) -> list[str]:
    """The environment that is plainly the root's: the one named after it, or the only fit."""
    candidates = [path for path in paths if role(files, path) == "environment"]
    named = [path for path in candidates if _stem(path) == _stem(root)]
    if len(named) == 1:
        return named
    source = references.as_template(files, root)
    declared = entries(child(source.document.root, "parameters")).keys() if source else set()
    fitting = []
    for path in candidates:
        with suppress(InputError):
            given = entries(child(bundle.read(files, path).document.root, "parameters"))
            fitting += [path] if given.keys() <= declared else []
    return fitting if len(fitting) == 1 else []


def _stem(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.join(folder, _ENV_WORDS.sub("", name))
