from __future__ import annotations

import hashlib
import secrets
from typing import ClassVar, Self

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.db import models


class Role(models.TextChoices):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    DEPLOYER = "deployer"
    ADMIN = "admin"


class User(AbstractUser):
    def role_in(self, project_id: int) -> str | None:
        if self.is_superuser:
            return Role.ADMIN
        return self.memberships.filter(project=project_id).values_list("role", flat=True).first()

    def may(self, role: Role, project_id: int) -> bool:
        return self.role_in(project_id) in Role.values[Role.values.index(role) :]

    def require(self, role: Role, project_id: int) -> None:
        if not self.may(role, project_id):
            raise PermissionDenied(f"This needs the {role} role in the project.")

    def require_site_admin(self) -> None:
        if not self.is_superuser:
            raise PermissionDenied("This needs an administrator of the whole site.")


class InProject(models.Model):
    """Something that only its project's members can see."""

    project_path: ClassVar[str] = "project"

    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet[Self]:
        everything = cls._default_manager.all()
        own = {f"{cls.project_path}__in": user.memberships.values("project")}
        return everything if user.is_superuser else everything.filter(**own)


class Project(InProject):
    project_path = "id"
    name = models.CharField(max_length=100, unique=True)
    ignored_rules = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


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
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> tuple[Token, str]:
        secret = "hp_" + secrets.token_urlsafe(32)
        return cls.objects.create(user=user, name=name, fingerprint=fingerprint(secret)), secret


class SetupLink(models.Model):
    fingerprint = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "setup link"


class AllowedHost(models.Model):
    """A host from which files that templates name by URL may be pinned."""

    host = models.CharField(max_length=260, unique=True)

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host
