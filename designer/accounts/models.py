from __future__ import annotations

import hashlib
import secrets
from datetime import timedelta
from typing import Any, ClassVar, NoReturn, Self

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    DEPLOYER = "deployer"
    ADMIN = "admin"


class User(AbstractUser):
    token: Token | None = None
    """What this request signed in with, which may allow less than the user has."""

    def role_in(self, project_id: int) -> str | None:
        held = self.memberships.filter(project=project_id).values_list("role", flat=True)
        role = Role.ADMIN if self.is_superuser else held.first()
        if role is None or self.token is None:
            return role
        in_scope = self.token.project_id in (None, project_id)
        return min(role, self.token.role, key=Role.values.index) if in_scope else None

    def may(self, role: Role, project_id: int) -> bool:
        return self.role_in(project_id) in Role.values[Role.values.index(role) :]

    def require(self, role: Role, project_id: int) -> None:
        if not self.may(role, project_id):
            raise PermissionDenied(f"This needs the {role} role in the project.")

    def require_site_admin(self) -> None:
        narrowed = self.token and (self.token.project_id or self.token.role != Role.ADMIN)
        if not self.is_superuser or narrowed:
            raise PermissionDenied("This needs an administrator of the whole site.")

    def require_session(self) -> None:
        if self.token:
            raise PermissionDenied("A token cannot do this. Sign in with a browser.")


class InProject(models.Model):
    """Something that only its project's members can see."""

    project_path: ClassVar[str] = "project"

    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet[Self]:
        everything = cls._default_manager.all()
        if user.token and user.token.project_id:
            everything = everything.filter(**{cls.project_path: user.token.project_id})
        own = {f"{cls.project_path}__in": user.memberships.values("project")}
        return everything if user.is_superuser else everything.filter(**own)


class Project(InProject):
    project_path = "id"
    name = models.CharField(max_length=100, unique=True)
    ignored_rules = models.JSONField(default=list, blank=True)
    approvals = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(10)])
    """How many a change needs. With none, editors save versions directly."""

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def people(self, role: Role = Role.VIEWER) -> models.QuerySet[User]:
        """Those who hold at least this role."""
        held = self.memberships.filter(role__in=Role.values[Role.values.index(role) :])
        members = models.Q(id__in=held.values("user")) | models.Q(is_superuser=True)
        return User.objects.filter(members, is_active=True).order_by("username")


class Membership(InProject):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


def fingerprint(secret: str) -> str:
    """These secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    fingerprint = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    """With none, it holds in all of the user's projects."""
    role = models.CharField(max_length=10, choices=Role, default=Role.ADMIN)
    """The most that it allows."""
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str, days: int = 90, **scope: Any) -> tuple[Token, str]:
        secret, expires = "hp_" + secrets.token_urlsafe(32), timezone.now() + timedelta(days)
        own = {"name": name, "fingerprint": fingerprint(secret), "expires": expires}
        return cls.objects.create(user=user, **own, **scope), secret


class Invitation(InProject):
    """A link that gives one person a role, once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=100, help_text="Whom it is meant for.")
    inviter = models.ForeignKey(User, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class AppendOnly(models.QuerySet[Any]):
    def update(self, **_changes: Any) -> NoReturn:
        raise TypeError("The audit log is only appended to.")

    def delete(self) -> NoReturn:
        raise TypeError("The audit log is only appended to.")


class AuditEntry(InProject):
    """It names things by text, so it outlives them."""

    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+")
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=40)
    subject = models.TextField()
    link = models.CharField(max_length=100, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    objects = AppendOnly.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.actor} {self.action} {self.subject}"

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *_args: Any, **_options: Any) -> NoReturn:
        raise TypeError("The audit log is only appended to.")

    @classmethod
    def record(
        cls, user: User, project_id: int | None, action: str, subject: str, link: str = ""
    ) -> None:
        cls.objects.create(
            project_id=project_id, actor=user.username, action=action, subject=subject, link=link
        )


class SetupLink(models.Model):
    fingerprint = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "setup link"


class AllowedHost(models.Model):
    """A host from which a file that is named by URL may be pinned, or a webhook sent to."""

    host = models.CharField(max_length=260, unique=True)

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host
