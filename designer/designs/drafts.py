"""Open, merge, reset and save a person's draft."""

from __future__ import annotations

from collections.abc import Mapping

from django.db import transaction

from designer.accounts.models import AuditEntry, Role, User
from designer.designs import merging, storage, versions
from designer.designs.models import Blob, Design, Draft, Version
from designer.designs.storage import ConflictError, Snapshot
from designer.designs.vault import Handling
from designer.engine.merging import Choice, Conflict


class BehindError(ConflictError):
    """A merge mends it."""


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
            Design.objects.select_for_update().get(id=design.id)
            draft, created = Draft.objects.get_or_create(
                design=design, user=user, defaults={"base": design.head}
            )
            if created:
                reset(draft)
                return draft
    draft.design = design
    return draft


def upstream(draft: Draft) -> tuple[Version, Version] | None:
    """What the draft began from and what has come of that since, if the two differ."""
    if draft.proposal and (tip := versions.latest_after(draft.proposal)) != draft.proposal:
        return draft.proposal, tip
    if draft.base_id == draft.design.head_id:
        return None
    assert draft.design.head
    return draft.base, draft.design.head


def catch_up(draft: Draft) -> None:
    """A draft with no changes of its own follows the newest version, or its request."""
    while upstream(draft):
        with transaction.atomic():
            lock(draft)
            start, tip = upstream(draft) or (None, None)
            if (
                not start
                or not tip
                or start.digest != storage.digest(draft, storage.files_of(draft))
            ):
                return
            if _advance(draft, start, tip, {}):
                return


def _advance(
    draft: Draft, start: Version, tip: Version, choices: Mapping[str, Choice]
) -> list[Conflict]:
    merged = merging.Merged(start, draft, tip, choices)
    if not merged.conflicts:
        proposal = None if start == draft.proposal else draft.proposal
        load(draft, tip, merged.snapshot(), proposal)
    return merged.conflicts


def lock(draft: Draft, revision: int | None = None) -> None:
    """The design first, as everything that changes its head does."""
    design = Design.objects.select_for_update().get(id=draft.design_id)
    draft.refresh_from_db(from_queryset=Draft.objects.select_for_update())
    draft.design = design
    if revision is not None and draft.revision != revision:
        raise ConflictError("The draft has changed meanwhile. Look at it, and try again.")


def load(
    draft: Draft,
    version: Version,
    contents: Snapshot | None = None,
    proposal: Version | None = None,
) -> None:
    """From now on the draft builds on this version or revision. Call it under `lock`."""
    contents = contents or storage.snapshot(version)
    draft.base = version if version.number else version.parent  # type: ignore[assignment]
    draft.proposal = proposal if version.number else version
    if contents != storage.snapshot(draft):
        storage.copy_contents(contents, draft)
        draft.revision, draft.last_request = draft.revision + 1, ""
        draft.files.all().delete()
        storage.write_draft(draft, contents.files)
    draft.save()


@transaction.atomic
def reset(draft: Draft) -> None:
    lock(draft)
    assert draft.design.head
    load(draft, draft.design.head)


@transaction.atomic
def merge(user: User, draft: Draft, revision: int, choices: Mapping[str, Choice]) -> list[Conflict]:
    """Bring in what others saved. While a conflict has no choice, nothing changes."""
    user.require(Role.EDITOR, draft.design.project_id)
    lock(draft, revision)
    while step := upstream(draft):
        if conflicts := _advance(draft, *step, choices):
            transaction.set_rollback(True)
            return conflicts
    return []


def need_current(draft: Draft) -> None:
    if step := upstream(draft):
        newer = f"version {step[1].number}" if step[1].number else "another revision"
        raise BehindError(f"{step[1].author} saved {newer} after you began. Merge it first.")


@transaction.atomic
def save_version(
    user: User, draft: Draft, revision: int, message: str, secrets: Handling
) -> Version:
    user.require(Role.EDITOR, draft.design.project_id)
    lock(draft, revision)
    need_current(draft)
    version = versions.save(user, draft.design, storage.snapshot(draft), message, secrets)
    load(draft, version)
    return version


@transaction.atomic
def place(user: User, draft: Draft, positions: dict[str, list[float]]) -> None:
    user.require(Role.EDITOR, draft.design.project_id)
    lock(draft)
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
    AuditEntry.record(user, design.project_id, "design.deleted", design.name)
    design.delete()
    Blob.objects.filter(hash__in=hashes, uses=None).delete()
