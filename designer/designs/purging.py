"""Take a secret out of all that is stored."""

from __future__ import annotations

from django.db import connection, transaction

from designer.accounts.models import AuditEntry, Role, User
from designer.designs import storage
from designer.designs.models import Blob, Design, Draft, DraftFile, Version, VersionFile
from designer.designs.vault import exposure, found_in
from designer.engine import secrets
from designer.engine.secrets import Secret
from designer.engine.source.files import File
from designer.engine.source.limits import InputError


def purge(user: User, version: Version, file: str, line: int) -> None:
    """From every version, revision and draft in the project, as the library makes copies."""
    project = version.design.project_id
    user.require(Role.ADMIN, project)
    found = [
        own for own in found_in(storage.snapshot(version)) if (own.file, own.line) == (file, line)
    ]
    if not found:
        raise InputError(f"There is no secret at {file}:{line}.")
    with transaction.atomic():
        list(Design.objects.select_for_update().filter(project=project).order_by("id").only("id"))
        count = _purge_versions(project, found[0])
        for row in DraftFile.objects.filter(draft__design__project=project).iterator(50):
            if (clean := secrets.purged(File(bytes(row.data)), found[0])).hash != row.hash:
                draft = Draft.objects.select_for_update().get(id=row.draft_id)
                Draft.objects.filter(id=draft.id).update(revision=draft.revision + 1)
                storage.write_draft(draft, {row.path: clean})
        subject = f"{version.design}: {exposure(found[0]).what}, from {count} versions"
        AuditEntry.record(user, project, "secret.purged", subject)
        transaction.on_commit(_wipe_free_pages)


def _purge_versions(project: int, secret: Secret) -> int:
    rows, touched = VersionFile.objects.filter(version__design__project=project), set()
    for hash in list(rows.values_list("blob", flat=True).distinct()):
        clean = secrets.purged(File(bytes(Blob.objects.get(hash=hash).data)), secret)
        if clean.hash != hash:
            Blob.objects.get_or_create(hash=clean.hash, defaults={"data": clean.data})
            touched |= set(rows.filter(blob=hash).values_list("version", flat=True))
            rows.filter(blob=hash).update(blob=clean.hash)
            Blob.objects.filter(hash=hash, uses=None).delete()
    for version in Version.objects.filter(id__in=touched).iterator(50):
        # It is no longer what was approved.
        version.digest, version.approved = storage.digest(version, storage.files_of(version)), False
        version.save(update_fields=["digest", "approved"])
    return len(touched)


def _wipe_free_pages() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
