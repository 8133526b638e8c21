"""Turn a path on the command line into the designs that it holds."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from designer.engine import discovery, manifest
from designer.engine.source import bundle, limits
from designer.engine.source.bundle import Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError


class Disk:
    """Reads a file when it is first named. Unlike the server, it may follow `..`."""

    def __init__(self, known: dict[str, File] | None = None) -> None:
        self._files: dict[str, File | None] = dict(known or {})

    def get(self, path: str, /) -> File | None:
        if path not in self._files:
            self._files[path] = None
            if os.path.isfile(path):
                bundle.check_size(path, os.path.getsize(path))
                with open(path, "rb") as stream:
                    self._files[path] = File(stream.read(limits.FILE_BYTES))
        return self._files[path]

    def near(self, path: str) -> list[str]:
        folder = posixpath.dirname(path) or "."
        known = [own for own, file in self._files.items() if file]
        return [*known, *islice(_walk(folder), limits.BUNDLE_FILES)]


class Below:
    """Other files, with paths that start at a folder."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files, self._folder = files, folder or "."

    def get(self, path: str, /) -> File | None:
        return self._files.get(posixpath.normpath(posixpath.join(self._folder, path)))

    def near(self, path: str) -> list[str]:
        return [
            self.inside(own) for own in bundle.paths_near(self._files, f"{self._folder}/{path}")
        ]

    def inside(self, path: str) -> str:
        return as_posix(os.path.relpath(path, self._folder))


class Design(NamedTuple):
    files: Files
    root: str
    environments: list[str]
    ignore: list[str]


def as_posix(path: str) -> str:
    return posixpath.normpath(path.replace(os.sep, "/"))


def designs(path: str, environments: Sequence[str], *, required: bool = True) -> list[Design]:
    found = _designs(path, environments)
    if required and not found:
        raise InputError(f"{path} holds no template.")
    return found


def _designs(path: str, environments: Sequence[str]) -> list[Design]:
    for own in (path, *environments):
        if not os.path.exists(own):
            raise InputError(f"{own} does not exist.")
    path, given = as_posix(path), [as_posix(own) for own in environments]
    if os.path.isdir(path):
        return _discover(Disk(), path, below(path), given)
    if path.lower().endswith(bundle.ARCHIVES):
        from designer.engine.source import archive

        if os.path.getsize(path) > limits.BUNDLE_BYTES:
            raise InputError(f"{path} is larger than {limits.BUNDLE_BYTES // limits.MIB} MiB.")
        with open(path, "rb") as stream:
            inside = archive.unwrap(archive.unpack(path, stream.read()))
        files = {f"{path}/{name}": file for name, file in inside.items()}
        return _discover(Disk(files), path, list(files), given)
    disk = Disk()
    return [Design(disk, path, given, _ignored(disk, path))]


def pairs(words: Sequence[str]) -> dict[str, str]:
    if bare := [own for own in words if "=" not in own]:
        raise InputError(f"{bare[0]} needs a value, as in {bare[0]}=VALUE.")
    return dict(own.split("=", 1) for own in words)


def one_design(path: str, environments: Sequence[str]) -> Design:
    first, *others = designs(path, environments)
    if others:
        raise InputError(f"{path} holds several root templates, such as {first.root}. Name one.")
    return first


def below(folder: str) -> list[str]:
    return list(_walk(folder))


def _walk(folder: str) -> Iterator[str]:
    for directory, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n != "node_modules")
        yield from (as_posix(f"{directory}/{n}") for n in sorted(names) if not n.startswith("._"))


def _discover(files: Files, folder: str, paths: list[str], given: list[str]) -> list[Design]:
    declared = manifest.read(files, posixpath.join(folder, manifest.NAME))
    roots = (
        [as_posix(f"{folder}/{declared.root}")] if declared.root else discovery.roots(files, paths)
    )
    if not declared.root and (entry := discovery.csar_entry(files, folder)):
        roots = [entry]
    if not given and declared.environments:
        given = [as_posix(f"{folder}/{own}") for own in declared.environments]
    beside: dict[str, list[str]] = {}
    for path in paths:
        beside.setdefault(posixpath.dirname(path), []).append(path)
    return [
        Design(
            files,
            root,
            given
            if given or declared.environments is not None
            else discovery.environments_for(files, root, beside.get(posixpath.dirname(root), [])),
            _ignored(files, root),
        )
        for root in roots
    ]


def _ignored(files: Files, root: str) -> list[str]:
    """The rules that the nearest hotplate.yaml silences, at or above the template."""
    folder = posixpath.dirname(root) or "."
    for _ in os.path.abspath(root).split(os.sep)[1:]:
        path = as_posix(f"{folder}/{manifest.NAME}")
        if files.get(path):
            return manifest.read(files, path).ignore or []
        folder = as_posix(f"{folder}/..")
    return []
