"""Write versions. The caller holds the lock on the design."""

from __future__ import annotations

from django.db import transaction

from designer.accounts.models import AuditEntry, Role, User
from designer.designs import storage, vault
from designer.designs.models import Design, Version
from designer.designs.storage import ConflictError, Snapshot
from designer.designs.vault import Handling
from designer.engine import discovery
from designer.engine.source.limits import InputError


class NeedsReviewError(ConflictError):
    pass


def save(
    user: User, design: Design, contents: Snapshot, message: str, secrets: Handling
) -> Version:
    """Directly, with no review. Where the project asks for one, only the layout may change."""
    user.require(Role.EDITOR, design.project_id)
    head = design.head
    assert head
    if storage.digest(contents, contents.files) == head.digest:
        if contents.positions == head.positions:
            raise InputError(f"Nothing has changed since version {head.number}.")
    elif design.project.approvals:
        raise NeedsReviewError("This project reviews each change. Propose it instead.")
    return append(user, design, vault.screen(user, design, contents, head, secrets), message)


def write(user: User, design: Design, contents: Snapshot, **fields: object) -> Version:
    version = Version(design=design, **{"author": user, "parent": design.head} | fields)
    storage.copy_contents(contents, version)
    version.digest = storage.digest(contents, contents.files)
    version.save()
    storage.write_version(version, contents.files)
    return version


def append(
    user: User, design: Design, contents: Snapshot, message: str, **fields: object
) -> Version:
    number = (design.head.number or 0) + 1 if design.head else 1
    design.head = write(user, design, contents, number=number, message=message, **fields)
    design.types = discovery.types_in(contents.files)
    design.save()
    audit(user, design.head, "version.saved")
    return design.head


@transaction.atomic
def restore(user: User, version: Version) -> Version:
    design = Design.objects.select_for_update().get(id=version.design_id)
    need_number(version)
    message, kept = f"Restored version {version.number}", Handling(keep=True)
    return save(user, design, storage.snapshot(version), message, kept)


def latest_after(revision: Version) -> Version:
    """The last revision of its request, or the version that the request was merged as."""
    while later := Version.objects.filter(previous=revision).first():
        revision = later
    return revision


def is_approved(version: Version) -> bool:
    """An approval holds for the same contents under any number."""
    return version.design.versions.filter(digest=version.digest, approved=True).exists()


def need_number(version: Version) -> None:
    if version.number is None:
        raise InputError("This is a revision of a change request. Merge the request first.")


def audit(user: User, version: Version, action: str) -> None:
    design = version.design
    AuditEntry.record(user, design.project_id, action, str(version), f"/designs/{design.id}")
