"""Open, reset and save a person's draft."""

from __future__ import annotations

from django.db import transaction

from designer.accounts.models import Role, User
from designer.designs import storage
from designer.designs.models import Blob, Design, Draft, Version
from designer.designs.storage import ConflictError
from designer.engine.source.limits import InputError


def draft_for(user: User, design: Design) -> Draft:
    draft = (
        Draft.objects.select_related("base")
        .defer("base__identities", "base__positions")
        .filter(design=design, user=user)
        .first()
    )
    if draft is None:
        assert design.head is not None
        with transaction.atomic():
            draft, created = Draft.objects.get_or_create(
                design=design, user=user, defaults={"base": design.head}
            )
            if created:
                reset(draft)
    draft.design = design
    return draft


def catch_up(draft: Draft) -> None:
    """A draft with no changes of its own follows the newest version."""
    if draft.base_id != draft.design.head_id:
        with transaction.atomic():
            _lock(draft)
            if storage.digest(draft, storage.files_of(draft)) == draft.base.digest:
                reset(draft)


def _lock(draft: Draft) -> None:
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update())


@transaction.atomic
def reset(draft: Draft) -> None:
    _lock(draft)
    head = Design.objects.get(id=draft.design_id).head
    assert head is not None
    storage.copy_contents(head, draft)
    draft.base, draft.revision, draft.last_request = head, draft.revision + 1, ""
    draft.save()
    draft.files.all().delete()
    storage.write_draft(draft, storage.files_of(head))


@transaction.atomic
def save_version(
    user: User, draft: Draft, revision: int, message: str, *, supersede: bool
) -> Version:
    design = Design.objects.select_for_update().get(id=draft.design_id)
    user.require(Role.EDITOR, design.project_id)
    _lock(draft)
    head = design.head
    assert head is not None
    if draft.revision != revision:
        raise ConflictError("The draft has changed meanwhile. Look at it, and save again.")
    if draft.base_id != head.id and not supersede:
        raise ConflictError(
            f"{head.author} saved version {head.number} after you began. Saving now leaves their "
            "changes out of the newest version."
        )
    files = storage.files_of(draft)
    version = Version(
        design=design, number=head.number + 1, parent=head, author=user, message=message
    )
    storage.copy_contents(draft, version)
    version.digest = storage.digest(version, files)
    if version.digest == head.digest and version.positions == head.positions:
        raise InputError(f"Nothing has changed since version {head.number}.")
    version.save()
    storage.write_version(version, files)
    design.head = draft.base = version
    design.save()
    draft.save(update_fields=["base"])
    return version


@transaction.atomic
def place(user: User, draft: Draft, positions: dict[str, list[float]]) -> None:
    user.require(Role.EDITOR, draft.design.project_id)
    _lock(draft)
    known = {
        id
        for own in draft.identities.values()
        for part in ("present", "gone")
        for id in own[part].values()
    }
    draft.positions = {id: own for id, own in (draft.positions | positions).items() if id in known}
    draft.save(update_fields=["positions"])


@transaction.atomic
def delete_design(user: User, design: Design) -> None:
    user.require(Role.ADMIN, design.project_id)
    hashes = list(
        Blob.objects.filter(uses__version__design=design).values_list("hash", flat=True).distinct()
    )
    design.delete()
    Blob.objects.filter(hash__in=hashes, uses=None).delete()
