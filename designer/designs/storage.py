"""Load and store the files of drafts and versions."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from designer.designs.models import Blob, Contents, Draft, DraftFile, Version, VersionFile
from designer.engine.source import limits
from designer.engine.source.cache import Cache
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

_files: Cache[File] = Cache(limits.BUNDLE_BYTES)


class ConflictError(InputError):
    """Someone else's change came first."""


class Snapshot(NamedTuple):
    """All that a draft or a version holds."""

    files: Mapping[str, File]
    root: str
    environments: list[str]
    identities: dict[str, Any]
    positions: dict[str, list[float]]


def snapshot(own: Draft | Version) -> Snapshot:
    return Snapshot(files_of(own), own.root, own.environments, own.identities, own.positions)


def files_of(owner: Draft | Version) -> dict[str, File]:
    rows: QuerySet[Any] = owner.files.order_by("path")
    key, data = ("hash", "data") if isinstance(owner, Draft) else ("blob", "blob__data")
    cached = {path: _files.get(hash) for path, hash in rows.values_list("path", key)}
    if None not in cached.values():
        return cached  # type: ignore[return-value]
    return {
        path: _files.get(hash) or _remember(File(bytes(content)))
        for path, hash, content in rows.values_list("path", key, data)
    }


def _remember(file: File) -> File:
    return _files.put(file.hash, file, len(file.data) + 200)


def digest(contents: Contents | Snapshot, files: Mapping[str, File]) -> str:
    """Of everything that is deployed. The layout is not."""
    hashes = sorted((path, file.hash) for path, file in files.items())
    return hashlib.sha256(
        json.dumps([contents.root, contents.environments, hashes]).encode()
    ).hexdigest()


def write_draft(draft: Draft, changed: Mapping[str, File], removed: Iterable[str] = ()) -> None:
    if removed := list(removed):
        draft.files.filter(path__in=removed).delete()
    DraftFile.objects.bulk_create(
        [
            DraftFile(draft=draft, path=path, hash=_remember(own).hash, data=own.data)
            for path, own in changed.items()
        ],
        update_conflicts=True,
        update_fields=["hash", "data"],
        unique_fields=["draft", "path"],
    )


def write_version(version: Version, files: Mapping[str, File]) -> None:
    blobs = {file.hash: Blob(hash=file.hash, data=file.data) for file in files.values()}
    Blob.objects.bulk_create(blobs.values(), ignore_conflicts=True)
    VersionFile.objects.bulk_create(
        VersionFile(version=version, path=path, blob_id=file.hash) for path, file in files.items()
    )


def copy_contents(source: Contents | Snapshot, target: Contents) -> None:
    for name in ("root", "environments", "identities", "positions"):
        setattr(target, name, getattr(source, name))
