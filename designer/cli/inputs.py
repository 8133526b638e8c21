"""Turn a path on the command line into the designs that it holds."""

from __future__ import annotations

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from designer.cli.disk import Disk, as_posix, walk
from designer.engine import discovery, manifest
from designer.engine.source import bundle, limits
from designer.engine.source.bundle import Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

__all__ = ["Design", "Disk", "designs", "one_design", "pairs"]


class Design(NamedTuple):
    files: Files
    root: str
    environments: list[str]
    ignore: list[str]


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
        return _discover(Disk(), path, list(walk(path)), given, Disk())
    if path.lower().endswith(bundle.ARCHIVES):
        inside, disk = _unpacked(path), Disk()
        # Nothing in an archive may name a file outside it. Only the user's environments do.
        outside = {own: file for own in _used_by(disk, given) if (file := disk.get(own))}
        return _discover(outside | inside, path, list(inside), given, disk)
    disk = Disk()
    return [Design(disk, path, given, _ignored(posixpath.dirname(path), disk))]


def _unpacked(path: str) -> dict[str, File]:
    from designer.engine.source import archive

    if os.path.getsize(path) > limits.BUNDLE_BYTES:
        raise InputError(f"{path} is larger than {limits.BUNDLE_BYTES // limits.MIB} MiB.")
    with open(path, "rb") as stream:
        inside = archive.unwrap(archive.unpack(path, stream.read()))
    return {f"{path}/{name}": file for name, file in inside.items()}


def _used_by(disk: Disk, environments: list[str]) -> Iterator[str]:
    from designer.engine.hot import references

    for path in environments:
        yield path
        with suppress(InputError):
            source = bundle.read(disk, path)
            yield from (own.path for own in references.reachable(disk, source, [source]))


def pairs(words: Sequence[str]) -> dict[str, str]:
    if any("=" not in own for own in words):
        # The word is not repeated, as it may be a secret whose name was left out.
        raise InputError("Write each value as NAME=VALUE.")
    return dict(own.split("=", 1) for own in words)


def one_design(path: str, environments: Sequence[str]) -> Design:
    first, *others = designs(path, environments)
    if others:
        raise InputError(f"{path} holds several root templates, such as {first.root}. Name one.")
    return first


def _discover(
    files: Files, folder: str, paths: list[str], given: list[str], disk: Disk
) -> list[Design]:
    declared = manifest.read(files, as_posix(f"{folder}/{manifest.NAME}"))
    if declared.root:
        roots = [as_posix(f"{folder}/{declared.root}")]
    else:
        entry = discovery.csar_entry(files, folder)
        roots = [entry] if entry else discovery.roots(files, paths)
    given = given or [as_posix(f"{folder}/{own}") for own in declared.environments or ()]
    beside = _by_folder(paths)
    found: dict[str, Design] = {}
    for place, own in _by_folder(roots).items():
        chosen = [given] * len(own)
        if not given and declared.environments is None:
            chosen = discovery.environments_for(files, own, beside[place])
        ignore = _ignored(place, files, disk)
        found |= {
            root: Design(files, root, each, ignore) for root, each in zip(own, chosen, strict=True)
        }
    return [found[root] for root in roots]


def _by_folder(paths: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in paths:
        found[posixpath.dirname(path)].append(path)
    return found


def _ignored(folder: str, *places: Files) -> list[str]:
    """The rules that the nearest hotplate.yaml silences, in a folder or above it."""
    for _ in os.path.abspath(folder).split(os.sep):
        path = as_posix(posixpath.join(folder, manifest.NAME))
        for files in places:
            if files.get(path):
                return manifest.read(files, path).ignore or []
        folder = posixpath.join(folder, "..")
    return []
