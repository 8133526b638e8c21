"""Zip archives, in memory: nothing is ever extracted to disk."""

from __future__ import annotations

import io
import stat
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress

from designer.engine.source import bundle, limits
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

_LITTER = {"__macosx", ".ds_store", "icon\r", "thumbs.db", "desktop.ini", ".git"}
_ENCRYPTED, _UTF8_NAMES = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def is_litter(path: str) -> bool:
    parts = path.lower().replace("\\", "/").split("/")
    return any(part in _LITTER or part.startswith("._") for part in parts)


def unwrap(files: dict[str, File]) -> dict[str, File]:
    """Drop the folders that wrap every file."""
    while files and all("/" in path for path in files):
        if len({path.partition("/")[0] for path in files}) > 1:
            break
        files = {path.partition("/")[2]: file for path, file in files.items()}
    return files


def unpack(name: str, data: bytes) -> dict[str, File]:
    # zipfile reads the whole directory first, whatever count the archive declares.
    if data.count(b"PK\x01\x02") > limits.ARCHIVE_ENTRIES:
        raise InputError(f"{name} has more than {limits.ARCHIVE_ENTRIES:,} entries.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive)
            bundle.check_sizes({path: info.file_size for path, info in members.items()})
            return {path: _read(archive, info) for path, info in members.items()}
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{name} cannot be read as a zip archive: {error}") from error


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    if info.flag_bits & _ENCRYPTED:
        raise InputError(f"{info.filename} has a password. Zip it again without one.")
    # Other methods decompress without a bound, whatever size the header declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{info.filename} is not compressed with deflate. Zip it again.")
    with archive.open(info) as member:
        return File(member.read(info.file_size + 1))  # reaching the end tests the checksum


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = {}
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_NAMES:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if name.endswith("/") or is_litter(name):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise InputError(f"{name} is a symbolic link. Zip the file that it points to.")
        path = bundle.clean_path(name)
        if path in members:
            raise InputError(f"The archive holds {path} twice.")
        members[path] = info
    return members


def pack(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            info = zipfile.ZipInfo(path)
            info.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(info, files[path], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
