"""The files of one design, and how one file names another."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol
from urllib.parse import unquote

from designer.engine.source import documents, limits
from designer.engine.source.files import File, Splice
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Document

PINNED = "remote"
"""The folder that holds copies of files that templates name by URL."""
SUFFIXES = (".yaml", ".yml", ".json", ".template", ".hot", ".env")
ARCHIVES = (".zip", ".csar")
_URL = re.compile(r"https?://(?:[^/@]*@)?([^#]*)", re.IGNORECASE)
# Not `isprintable`, which refuses the no-break spaces and joiners that real names have.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Files(Protocol):
    def get(self, path: str, /) -> File | None: ...


class Source(NamedTuple):
    """A parsed file and its place in the bundle."""

    path: str
    document: Document


def read(files: Files, path: str) -> Source:
    """Raises InputError if the file is missing, is not text or is not YAML."""
    file = files.get(path)
    if file is None:
        raise InputError(f"There is no file {path}.")
    return Source(path, documents.parse(file.text))


def paths_near(files: Files, path: str) -> Iterable[str]:
    """Every file of a design. On a disk, those in a file's folder and below it."""
    if isinstance(files, Mapping):
        return sorted(files)
    return files.near(path) if hasattr(files, "near") else ()


def is_url(reference: str) -> bool:
    return _URL.match(reference) is not None


def resolve(referrer: str, reference: str) -> str:
    """The path that `reference` means when `referrer` names it. References are URLs."""
    if url := _URL.match(reference):
        inside = posixpath.normpath("/" + re.sub(r"[:?*<>|\"\\]", "_", unquote(url[1])))
        return PINNED + "/" + inside.lstrip("/")
    path = unicodedata.normalize("NFC", unquote(reference.removeprefix("file://")))
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer), path))


def relative(referrer: str, path: str) -> str:
    """How `referrer` names `path`."""
    return posixpath.relpath("/" + path, "/" + posixpath.dirname(referrer)).replace("%", "%25")


def is_inside(path: str) -> bool:
    return not (path.startswith(("/", "../")) or path in (".", "..") or re.match(r"\w:", path))


def clean_path(name: str) -> str:
    """A name from an upload or an archive, as a path that cannot leave the bundle."""
    path = posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if not is_inside(path):
        raise InputError(f"The path {name!r} leads outside the design.")
    if len(path) > limits.PATH_LENGTH or _CONTROL.search(path):
        raise InputError(f"The path {name[:80]!r} is too long or has control characters.")
    return path


def check_size(path: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(f"{path} is larger than {limits.FILE_BYTES // limits.MIB} MiB.")


def check_sizes(sizes: Mapping[str, int]) -> None:
    if len(sizes) > limits.BUNDLE_FILES:
        raise InputError(f"A design holds at most {limits.BUNDLE_FILES:,} files.")
    for path, size in sizes.items():
        check_size(path, size)
    if sum(sizes.values()) > limits.BUNDLE_BYTES:
        raise InputError(f"A design holds at most {limits.BUNDLE_BYTES // limits.MIB} MiB.")


def check(files: Mapping[str, File]) -> None:
    """Refuse a bundle that is too large, or that could not be unpacked into a folder."""
    check_sizes({path: len(file.data) for path, file in files.items()})
    for path in files:
        folder = path
        while folder := posixpath.dirname(folder):
            if folder in files:
                raise InputError(f"{folder} cannot be both a file and a folder.")


def changed(files: Files, splices: Iterable[Splice]) -> dict[str, File]:
    """The files that the splices touch, after them."""
    by_file: dict[str, list[Splice]] = defaultdict(list)
    for splice in splices:
        by_file[splice.file].append(splice)
    return {path: (files.get(path) or File(b"")).apply(own) for path, own in by_file.items()}
