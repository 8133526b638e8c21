"""Open a change request, revise it, and merge or close it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from designer.accounts.models import Role, User
from designer.designs import drafts, merging, storage, vault, versions
from designer.designs.drafts import BehindError
from designer.designs.models import Design, Draft, Version
from designer.designs.storage import ConflictError, Snapshot
from designer.designs.vault import Handling
from designer.engine.source.editor import NeedsConfirmationError
from designer.engine.source.limits import InputError
from designer.reviews import approvals
from designer.reviews.approvals import record
from designer.reviews.models import ChangeRequest


class Heading(NamedTuple):
    title: str
    description: str = ""
    reviewers: Iterable[str] = ()


def create(user: User, version: Version, heading: Heading, **more: object) -> ChangeRequest:
    request = ChangeRequest(design=version.design, author=user, current=version, **more)
    request.title, request.description = heading.title, heading.description
    request.save()
    request.revisions.add(version)
    request.contributors.add(user)
    record(user, request, "opened", "")
    ask(user, request, heading.reviewers)
    return request


def ask(user: User, request: ChangeRequest, names: Iterable[str]) -> None:
    role = approvals.role_for(request)
    people = list(request.design.project.people(role).filter(username__in=names))
    if strangers := set(names) - {own.username for own in people}:
        raise InputError(f"{min(strangers)} cannot review this: that needs the {role} role.")
    fresh = set(people) - set(request.reviewers.all())
    request.reviewers.set(people)
    if fresh:
        record(user, request, "reviewers", "asks you to review", *fresh)


def propose(
    user: User, design: Design, contents: Snapshot, heading: Heading, secrets: Handling
) -> ChangeRequest:
    """The caller holds the design's lock, and `contents` builds on its newest version."""
    user.require(Role.EDITOR, design.project_id)
    contents = vault.screen(user, design, contents, design.head, secrets)
    revision = versions.write(user, design, contents, message=heading.title)
    if design.head and revision.digest == design.head.digest:
        raise InputError(f"Nothing has changed since version {design.head.number}.")
    return create(user, revision, heading)


@transaction.atomic
def propose_draft(
    user: User, draft: Draft, revision: int, heading: Heading, secrets: Handling
) -> ChangeRequest:
    user.require(Role.EDITOR, draft.design.project_id)
    drafts.lock(draft, revision)
    drafts.need_current(draft)
    request = propose(user, draft.design, storage.snapshot(draft), heading, secrets)
    if draft.proposal:  # work that is taken over from another request keeps its authors
        request.contributors.add(*User.objects.filter(contributed_to__revisions=draft.proposal))
    drafts.load(draft, request.current)
    return request


def request_of(revision: Version | None) -> ChangeRequest | None:
    own = revision.requests.filter(state="open", target=None) if revision else None
    return own.first() if own is not None else None


def revise(
    user: User,
    request: ChangeRequest,
    contents: Snapshot,
    secrets: Handling,
    parent: Version | None,
) -> Version:
    """The caller holds the lock. Earlier approvals stop counting, as they name another revision."""
    user.require(Role.EDITOR, request.design.project_id)
    contents = vault.screen(user, request.design, contents, request.current, secrets)
    same = storage.digest(contents, contents.files) == request.current.digest
    if same and request.current.parent == parent:
        raise InputError("Nothing has changed since the last revision.")
    request.contributors.add(user)
    return _add_revision(user, request, contents, parent)


def _add_revision(
    user: User, request: ChangeRequest, contents: Snapshot, parent: Version | None
) -> Version:
    before = request.current
    request.current = versions.write(user, request.design, contents, previous=before, parent=parent)
    request.save()
    request.revisions.add(request.current)
    reviewed = User.objects.filter(id__in=request.reviews.values("user"))
    record(user, request, "revised", "revised", *request.reviewers.all(), *reviewed)
    return request.current


@transaction.atomic
def revise_from_draft(user: User, request: ChangeRequest, revision: int, secrets: Handling) -> None:
    user.require(Role.EDITOR, request.design.project_id)
    approvals.lock(request)
    draft = drafts.draft_for(user, request.design)
    drafts.lock(draft, revision)
    if request_of(draft.proposal) != request:
        raise InputError("Your draft is not this request's. Open the request in the editor first.")
    drafts.need_current(draft)
    drafts.load(draft, revise(user, request, storage.snapshot(draft), secrets, draft.base))


@transaction.atomic
def check_out(user: User, request: ChangeRequest, *, confirmed: bool) -> None:
    user.require(Role.EDITOR, request.design.project_id)
    approvals.lock(request)
    _need_change(request)
    draft = drafts.draft_for(user, request.design)
    drafts.lock(draft)
    if request_of(draft.proposal) == request:
        return
    stored = (draft.proposal or draft.base).digest == storage.digest(draft, storage.files_of(draft))
    if not stored and not confirmed:
        raise NeedsConfirmationError(
            "Your draft has changes that are saved nowhere. They are lost."
        )
    drafts.load(draft, request.current)


def _need_change(request: ChangeRequest) -> None:
    if request.target_id:
        raise InputError("This request asks for a deployment, not for a change.")


@transaction.atomic
def catch_up(user: User, request: ChangeRequest, seen: int) -> None:
    """Bring in the newest version. With no conflict to decide, that is no contribution."""
    user.require(Role.EDITOR, request.design.project_id)
    approvals.lock(request, seen)
    _need_change(request)
    base, head = request.current.parent, request.design.head
    assert base
    assert head
    if base == head:
        raise InputError("It already builds on the newest version.")
    merged = merging.Merged(base, request.current, head, {})
    if merged.conflicts:
        raise BehindError(
            f"It conflicts with version {head.number}. Open it in the editor, and merge there."
        )
    _add_revision(user, request, merged.snapshot(), head)


def is_behind(request: ChangeRequest) -> bool:
    """A newer version that differs only in layout does not count."""
    base, head = request.current.parent, request.design.head
    return bool(not request.target_id and base and head and base.digest != head.digest)


@transaction.atomic
def merge(user: User, request: ChangeRequest, seen: int) -> Version:
    user.require(Role.EDITOR, request.design.project_id)
    approvals.lock(request, seen)
    _need_change(request)
    standing, current, design = approvals.standing(request), request.current, request.design
    if standing.obstacle:
        raise ConflictError(standing.obstacle)
    if is_behind(request):
        raise BehindError("The design has moved on. Update the request, and review the result.")
    assert current.parent
    assert design.head
    contents = merging.Merged(current.parent, current, design.head, {}).snapshot()
    facts = {"previous": current, "approved": bool(standing.approved_by)}
    version = versions.append(user, design, contents, str(request), author=request.author, **facts)
    request.state = ChangeRequest.State.MERGED
    request.save()
    record(user, request, "merged", "merged", *request.contributors.all())
    return version


@transaction.atomic
def close(user: User, request: ChangeRequest) -> None:
    need_author(user, request)
    approvals.lock(request)
    request.state = ChangeRequest.State.CLOSED
    request.save()
    record(user, request, "closed", "closed", *request.contributors.all())


def need_author(user: User, request: ChangeRequest) -> None:
    role = Role.EDITOR if request.author_id == user.id else Role.ADMIN
    user.require(role, request.design.project_id)


@transaction.atomic
def restore(user: User, version: Version) -> ChangeRequest:
    design = Design.objects.select_for_update().get(id=version.design_id)
    versions.need_number(version)
    heading = Heading(f"Restore version {version.number}")
    return propose(user, design, storage.snapshot(version), heading, Handling(keep=True))
