"""Published versions, used as types. A design holds its own copy, so it stays pinned."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.text import slugify

from designer.accounts.models import Role, User
from designer.designs import storage, versions
from designer.designs.models import Design, Publication, Version
from designer.designs.pictures import analyse
from designer.engine import dialects
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

_PINNED = re.compile(r"library/(\d+)-[^/]*/v(\d+)/")


class Offer(NamedTuple):
    version: int
    name: str
    number: int
    pinned: int
    """The number of the version that the design holds; 0 if none."""


def publish(user: User, version: Version) -> None:
    user.require(Role.EDITOR, version.design.project_id)
    versions.need_number(version)
    if not version.root.endswith(TEMPLATE_SUFFIXES):
        raise InputError("Heat nests only a .yaml or .template file. Rename the root template.")
    files = storage.files_of(version)
    # Its environments do not travel with it, so it has to be sound without them.
    alone = analyse(Version(design=version.design, root=version.root), files)
    if problems := alone.errors or [own for own in alone.diagnostics if own.rule == "unknown-type"]:
        raise InputError(f"Only a version that works by itself can be published. {problems[0]}")
    if Publication.objects.get_or_create(version=version)[1]:
        versions.audit(user, version, "version.published")


def offers(design: Design, paths: Iterable[str]) -> list[Offer]:
    """The newest published version of each other design in the project."""
    held = {int(found[1]): int(found[2]) for path in paths if (found := _PINNED.match(path))}
    rows = Publication.objects.filter(version__design__project=design.project_id).exclude(
        version__design=design
    )
    newest: dict[int, Offer] = {}
    for id, *facts in rows.values_list(
        "version__design", "version", "version__design__name", "version__number"
    ):
        newest.setdefault(id, Offer(facts[0], facts[1], facts[2], held.get(id, 0)))  # type: ignore[arg-type]
    return sorted(newest.values(), key=lambda own: own.name)


def pin(design: Design, version_id: int) -> tuple[str, dict[str, File]]:
    """The path of the root template, and all that it needs, under `library/`."""
    published = Version.objects.filter(design__project=design.project_id, publication__isnull=False)
    version = published.filter(id=version_id).first()
    if version is None:
        raise InputError("That version is not in this project's library.")
    folder = f"library/{version.design_id}-{slugify(version.design.name)[:40]}/v{version.number}/"
    files = storage.files_of(version)
    needed = dialects.used_files(files, version.root, [])
    return folder + version.root, {folder + path: files[path] for path in needed}


def same_entry(first: str, second: str) -> bool:
    found = [_PINNED.match(path) for path in (first, second)]
    return bool(found[0] and found[1] and found[0][1] == found[1][1])
