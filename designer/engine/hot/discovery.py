"""Tell, in a heap of files, which are root templates and which environments go with them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from designer.engine.hot import environment, references
from designer.engine.hot.template import is_template
from designer.engine.source import bundle
from designer.engine.source.bundle import Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries

SUFFIXES = (".yaml", ".yml", ".json", ".template", ".hot", ".env")
_ENVIRONMENT = re.compile(rf"""(?m)^\s{{0,4}}["']?({"|".join(environment.SECTIONS)})["']?\s*:""")
_ENV_WORDS = re.compile(r"[._-]?(env(ironment)?|param(eter)?s)[._-]?")
_TYPE = re.compile(r"""\b[Tt]ype["']?:\s*["']?(\w{1,50}::[\w:]{1,100})""")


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


def roots(files: Files, paths: Iterable[str]) -> list[str]:
    """The templates that no other file uses, the likeliest to be the main one first."""
    roles = {path: role(files, path) for path in paths}
    used: set[str] = set()
    reach: dict[str, int] = {}
    for path, own in roles.items():
        with suppress(InputError):
            if own != "file":
                find = references.in_template if own == "template" else references.in_environment
                named = {reference.path for reference in find(bundle.read(files, path))} - {path}
                used |= named
                reach[path] = len(named)
    templates = [path for path, own in roles.items() if own == "template"]
    unused = [path for path in templates if path not in used] or templates
    return sorted(unused, key=lambda path: (path.count("/"), -reach.get(path, 0), path))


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


def types_in(files: Mapping[str, File]) -> list[str]:
    """As they are written in any template, for members of groups too."""
    texts = (files[path].text for path in files if role(files, path) == "template")
    return sorted({name for text in texts for name in _TYPE.findall(text)})[:1000]
