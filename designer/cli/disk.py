"""The files of a design, as they lie on this computer."""

from __future__ import annotations

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from itertools import islice

from designer.engine.source import bundle, limits
from designer.engine.source.bundle import Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

_SKIPPED = ("node_modules", "__MACOSX")


class Disk:
    """Reads a file when it is first named. Like the OpenStack client, it follows `..`."""

    def __init__(self) -> None:
        self._files: dict[str, File | None] = {}

    def get(self, path: str, /) -> File | None:
        if path not in self._files:
            self._files[path] = None
            if os.path.isfile(stored := as_stored(path)):
                bundle.check_size(path, os.path.getsize(stored))
                with open(stored, "rb") as stream:
                    self._files[path] = File(stream.read(limits.FILE_BYTES))
        return self._files[path]

    def near(self, path: str) -> list[str]:
        folder = posixpath.dirname(path) or "."
        known = [own for own, file in self._files.items() if file]
        return [*known, *islice(walk(folder), limits.BUNDLE_FILES)]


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


def as_posix(path: str) -> str:
    return posixpath.normpath(path.replace(os.sep, "/"))


def as_stored(path: str) -> str:
    """References have composed accents. Names that came from macOS have decomposed ones."""
    if path.isascii() or len(path) > limits.PATH_LENGTH or os.path.lexists(path):
        return path
    folder, name = os.path.split(path)
    stored = as_stored(folder) if folder != path else folder
    spelt = [os.path.join(stored, own) for own in (name, unicodedata.normalize("NFD", name))]
    return spelt[os.path.lexists(spelt[1])]


def walk(folder: str) -> Iterator[str]:
    """With the names that references give the files."""
    for directory, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n not in _SKIPPED)
        for name in sorted(names):
            if not name.startswith("._"):
                below = unicodedata.normalize("NFC", f"{directory}/{name}"[len(folder) :])
                yield as_posix(folder + below)


def confined(folder: str, path: str) -> str:
    """A path below a folder, as the disk spells it, unless it or a link leads out."""
    stored = as_stored(os.path.join(folder, path))
    if not bundle.is_inside(as_posix(os.path.relpath(*map(os.path.realpath, (stored, folder))))):
        raise InputError(f"{path} leads outside the folder {folder}, so it is not touched.")
    return stored
