"""Fixes that lie outside the text: an environment of the design that is not switched on."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress

from designer.engine.hot import codes
from designer.engine.model.diagnostics import Diagnostic, Fix
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries


def with_environments(
    found: list[Diagnostic], files: Mapping[str, File], used: Sequence[str], idle: Sequence[str]
) -> list[Diagnostic]:
    """Where just one idle environment maps an unknown type, switching it on is the fix."""
    if not any(own.rule == codes.UNKNOWN_TYPE.id for own in found):
        return found
    mappers: dict[str, list[str]] = {}
    for path in idle:
        with suppress(InputError):
            for name in entries(child(bundle.read(files, path).document.root, "resource_registry")):
                mappers.setdefault(name, []).append(path)

    def offered(own: Diagnostic) -> Diagnostic:
        words = own.message.split() if own.rule == codes.UNKNOWN_TYPE.id else []
        paths = next(filter(None, (mappers.get(word.rstrip(".")) for word in words)), [])
        if len(paths) > 1:
            return own._replace(message=f"{own.message} Under Files, use {' or '.join(paths[:3])}.")
        if not paths:
            return own
        choice = {"op": "choose", "environments": [*used, paths[0]]}
        return own._replace(fix=Fix(f"Use {posixpath.basename(paths[0])}", choice))

    return [offered(own) for own in found]
