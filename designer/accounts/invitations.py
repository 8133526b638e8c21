"""Links that bring someone into a project, with a new account if they need one."""

from __future__ import annotations

import secrets
from datetime import timedelta

from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from designer.accounts.models import (
    AuditEntry,
    Invitation,
    Membership,
    Project,
    Role,
    User,
    fingerprint,
)
from designer.accounts.setup import NewUserForm

LIFE = timedelta(days=7)


@transaction.atomic
def invite(user: User, project: Project, role: str, name: str) -> tuple[Invitation, str]:
    user.require(Role.ADMIN, project.id)
    secret = secrets.token_urlsafe(24)
    invitation = project.invitations.create(
        role=role, name=name, inviter=user, fingerprint=fingerprint(secret),
        expires=timezone.now() + LIFE,
    )  # fmt: skip
    AuditEntry.record(user, project.id, "invitation.created", f"{name} as {role}")
    return invitation, f"/invitations/{secret}/"


def accept(request: HttpRequest, secret: str) -> HttpResponse:
    live = Invitation.objects.filter(fingerprint=fingerprint(secret), expires__gt=timezone.now())
    invitation = live.first()
    if invitation is None or not invitation.inviter.may(Role.ADMIN, invitation.project_id):
        return render(request, "invitation.html", status=410)
    form = None if request.user.is_authenticated else NewUserForm(request.POST or None)
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "invitation.html", {"invitation": invitation, "form": form})
    with transaction.atomic():
        if not live.delete()[0]:
            return render(request, "invitation.html", status=410)
        user = form.save() if form else User.objects.get(id=request.user.pk or 0)
        if not user.may(Role(invitation.role), invitation.project_id):
            Membership.objects.update_or_create(
                project=invitation.project, user=user, defaults={"role": invitation.role}
            )
        subject = f"as {invitation.role}, invited by {invitation.inviter} as {invitation.name}"
        AuditEntry.record(user, invitation.project_id, "member.joined", subject)
    if form:
        login(request, user)
    return redirect("/")
