"""Who may approve, and which approvals count."""

from __future__ import annotations

from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction

from designer.accounts.models import AuditEntry, Role, User
from designer.designs.models import Design
from designer.designs.storage import ConflictError
from designer.notices.models import Notice
from designer.notices.outbox import tell
from designer.reviews.models import ChangeRequest, Review


class Standing(NamedTuple):
    needed: int
    approved_by: list[str]
    blocked_by: list[str]

    @property
    def obstacle(self) -> str:
        if self.blocked_by:
            return f"{', '.join(self.blocked_by)} asked for changes."
        missing = self.needed - len(self.approved_by)
        return f"It needs {missing} more approval{'s' * (missing > 1)}." if missing > 0 else ""


def role_for(request: ChangeRequest) -> Role:
    return Role.DEPLOYER if request.target_id else Role.EDITOR


def standing(request: ChangeRequest) -> Standing:
    """Each person's last word on this very revision, for as long as they hold the role."""
    project, current = request.design.project, request.current
    given = request.reviews.filter(
        version=current, digest=current.digest, user__in=project.people(role_for(request))
    ).exclude(verdict=Review.Verdict.APPROVE, user__in=request.contributors.all())
    last = dict(given.values_list("user__username", "verdict"))
    by = {own: [name for name in last if last[name] == own] for own in Review.Verdict}
    needed = max(project.approvals, 1 if request.target_id else 0)
    return Standing(needed, by[Review.Verdict.APPROVE], by[Review.Verdict.CHANGES])


def lock(request: ChangeRequest, seen: int | None = None) -> None:
    """Everything that reads or changes approvals holds the design's lock."""
    design = Design.objects.select_for_update().get(id=request.design_id)
    request.refresh_from_db()
    request.design = design
    if request.state != ChangeRequest.State.OPEN:
        raise ConflictError(f"This request is {request.state}.")
    if seen is not None and seen != request.current_id:
        raise ConflictError("There is a newer revision. Look at that first.")


def record(user: User, request: ChangeRequest, action: str, words: str, *people: User) -> None:
    """Audit it, and tell these people."""
    project = request.design.project
    AuditEntry.record(user, project.id, f"request.{action}", str(request), request.link)
    tell(user, project, people, f"{user} {words} {request}", request.link)


@transaction.atomic
def review(user: User, request: ChangeRequest, seen: int, verdict: str, text: str) -> None:
    user.require(role_for(request), request.design.project_id)
    lock(request, seen)
    approves = verdict == Review.Verdict.APPROVE
    if approves and request.contributors.contains(user):
        raise PermissionDenied("You wrote part of this, so someone else has to approve it.")
    current = request.current
    request.reviews.create(
        user=user, version=current, digest=current.digest, verdict=verdict, text=text
    )
    Notice.objects.filter(user=user, link=request.link).delete()
    action, words = ("approved", "approved") if approves else ("blocked", "asked for changes to")
    record(user, request, action, words, *request.contributors.all())
