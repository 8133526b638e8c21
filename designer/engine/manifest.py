"""`hotplate.yaml`: what an export says about itself, so that nothing goes into a template."""

from __future__ import annotations

from typing import Any, NamedTuple

import yaml

from designer.engine.source import bundle
from designer.engine.source.bundle import Files
from designer.engine.source.limits import InputError
from designer.engine.source.tree import plain

NAME = "hotplate.yaml"
FORMAT = 1
_SHAPES = {
    "format": int,
    "name": str,
    "root": str,
    "environments": list,
    "ignore": list,
    "metadata": dict,
    "layout": dict,
}


class Manifest(NamedTuple):
    name: str = ""
    root: str = ""
    environments: list[str] | None = None
    ignore: list[str] | None = None
    metadata: dict[str, Any] | None = None
    layout: dict[str, Any] | None = None
    """For each template, each resource's `[x, y]`."""

    def dump(self) -> bytes:
        given = {"format": FORMAT} | {key: own for key, own in self._asdict().items() if own}
        if self.environments is not None:
            given["environments"] = self.environments
        text = yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None)
        return text.encode()


def read(files: Files, path: str = NAME) -> Manifest:
    if files.get(path) is None:
        return Manifest()
    try:
        given = plain(bundle.read(files, path).document.root) or {}
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(given, dict):
        raise InputError(f"{path} must be a map.")
    for key, value in given.items():
        if key not in _SHAPES:
            raise InputError(f"{path} has no key {key}. It takes {', '.join(_SHAPES)}.")
        if not isinstance(value, _SHAPES[key]) or (
            isinstance(value, list) and not all(isinstance(own, str) for own in value)
        ):
            raise InputError(f"{path}: {key} has the wrong shape.")
    if given.pop("format", FORMAT) > FORMAT:
        raise InputError(f"{path} was written by a later Hotplate. Upgrade to open it.")
    return Manifest(**given)
