"""A design from what Heat holds of a running stack: the reverse of `submission`."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml

from designer.engine import manifest
from designer.engine.hot import references
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.engine.source.tree import plain

Json = dict[str, Any]


class Retrieved(NamedTuple):
    files: dict[str, File]
    keys: dict[str, str]
    """Heat's key for each path."""
    values: Json
    kept: list[str]
    """The parameters whose values Heat hides."""


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_Dumper.add_representer(str, _Dumper.represent_text)


def as_design(template: Json, held: dict[str, str], environment: Json, mask: str) -> Retrieved:
    paths, files = _paths(list(held)), dict[str, File]()
    root, chosen = (_unused(own, paths) for own in ("stack.yaml", "environment.yaml"))
    pending: list[str] = []

    def naming(referrer: str) -> Callable[[str], str]:
        def name(key: str) -> str:
            pending.extend([key] * (key in paths))
            return bundle.relative(referrer, paths[key]) if key in paths else key

        return name

    files[root] = _written(_relinked(template, naming(root)))
    given = environment.get("parameters") or {}
    defaults = environment.get("parameter_defaults") or {}
    rest = environment | {
        "parameters": {},
        "parameter_defaults": {name: own for name, own in defaults.items() if own != mask},
        "resource_registry": _registry(environment.get("resource_registry"), naming(chosen)),
    }
    if rest := {name: own for name, own in rest.items() if own}:
        files[chosen] = _written(rest)
    for key in pending:
        if (path := paths[key]) not in files:
            text = held[key] if isinstance(held[key], str) else json.dumps(held[key])
            files[path] = File(text.encode())
            if nested := references.as_template(files, path):
                files[path] = _written(_relinked(plain(nested.document.root), naming(path)))
    files[manifest.NAME] = File(manifest.Manifest("", root, [chosen] * bool(rest)).dump())
    return Retrieved(
        files,
        {path: key for key, path in paths.items() if path in files},
        {name: own for name, own in given.items() if own != mask},
        sorted({name for part in (given, defaults) for name, own in part.items() if own == mask}),
    )


def _paths(keys: list[str]) -> dict[str, str]:
    """The keys are often paths on someone's machine. What they all start with is left out."""
    parts = {
        key: [
            own
            for own in re.split(r"[/\\]", unquote(key).partition("://")[2] or key)
            if own.strip(".")
        ]
        for key in keys
    }
    shared = len(posixpath.commonprefix([own[:-1] for own in parts.values()] or [[]]))
    found: dict[str, str] = {}
    for key, own in parts.items():
        found[key] = _unused(re.sub(r"[^\w./ -]", "_", "/".join(own[shared:])) or "file", found)
    return found


def _unused(path: str, paths: dict[str, str]) -> str:
    while path in paths.values() or path == manifest.NAME:
        path = posixpath.join(posixpath.dirname(path), "_" + posixpath.basename(path))
    return path


def _relinked(value: Any, name: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {
            key: name(own) if references.names_file(key, own) else _relinked(own, name)
            for key, own in value.items()
        }
    return [_relinked(own, name) for own in value] if isinstance(value, list) else value


def _registry(value: Any, name: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _registry(own, name) for key, own in value.items() if own != {}}
    return name(value) if isinstance(value, str) and value.endswith(TEMPLATE_SUFFIXES) else value


def _written(data: Json) -> File:
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    return File(text.encode())
