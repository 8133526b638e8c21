"""Take a whole folder from `hotplate push`, as a version or as a revision. No draft is touched."""

from __future__ import annotations

from typing import NamedTuple

from django.db import transaction

from designer.accounts.models import Role, User
from designer.designs import importing, pictures, storage, versions
from designer.designs.drafts import BehindError
from designer.designs.models import Design, Version
from designer.designs.storage import Snapshot
from designer.designs.vault import Handling
from designer.engine import manifest
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.reviews import proposing
from designer.reviews.proposing import Heading


class Pushed(NamedTuple):
    version: int
    number: int | None
    request: int | None


class Upstream(NamedTuple):
    ancestor: int
    newest: int


def upstream(base: Version) -> Upstream:
    """What `hotplate pull` merges into a folder that was last in step with `base`."""
    tip, head = versions.latest_after(base), base.design.head_id or 0
    if tip.number:
        return Upstream(base.id, head)
    if proposing.request_of(tip):
        return Upstream(base.id, tip.id)
    return Upstream(base.parent_id or base.id, head)  # closed, so its changes are local again


@transaction.atomic
def push(
    user: User,
    base: Version,
    files: dict[str, File],
    message: str,
    secrets: Handling,
    *,
    propose: bool,
) -> Pushed:
    design = Design.objects.select_for_update().get(id=base.design_id)
    user.require(Role.EDITOR, design.project_id)
    request = proposing.request_of(base)
    if versions.latest_after(base) != base or (not request and base != design.head):
        raise BehindError("The design has moved on. Pull first.")
    contents = _contents(base, files)
    if request:
        request.design = design
        # It builds on what the last revision did, whatever has been saved since.
        revision = proposing.revise(user, request, contents, secrets, base.parent)
        return Pushed(revision.id, None, request.id)
    if propose or design.project.approvals:
        request = proposing.propose(user, design, contents, Heading(message[:200]), secrets)
        return Pushed(request.current_id, None, request.id)
    version = versions.save(user, design, contents, message, secrets)
    return Pushed(version.id, version.number, None)


def _contents(base: Version, sent: dict[str, File]) -> Snapshot:
    bundle.check(sent)
    declared, before = manifest.read(sent), storage.files_of(base)
    # An export turns UTF-16 into UTF-8, which is no change by the user.
    files = {
        path: before[path] if path in before and before[path].portable() == own.data else own
        for path, own in sent.items()
        if path != manifest.NAME
    }
    root = declared.root or base.root
    environments = base.environments if declared.environments is None else declared.environments
    importing.check_choice(files, root, environments)
    scratch = Version(identities={p: own for p, own in base.identities.items() if p in files})
    for path in scratch.identities:
        pictures.identify(scratch, files, path, {})
    return Snapshot(files, root, environments, scratch.identities, base.positions)
