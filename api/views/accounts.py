from __future__ import annotations

from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers import accounts as shapes
from api.shapes import as_data, shape
from api.views.base import AdminView, View, filtered
from designer.accounts import invitations
from designer.accounts.models import (
    AllowedHost,
    AuditEntry,
    Invitation,
    Membership,
    Project,
    Role,
    Token,
    User,
)


class People(NamedTuple):
    editors: list[str]
    deployers: list[str]


class Users(mixins.CreateModelMixin, View):
    queryset = User.objects.none()
    serializer_class = shapes.UserSerializer

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self.user.require_site_admin()
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: Any) -> None:
        AuditEntry.record(self.user, None, "user.created", serializer.save().username)

    @extend_schema(request=shapes.ProfileSerializer, responses=shapes.UserSerializer)
    @action(["get", "patch"], detail=False)
    def me(self, request: Request) -> Response:
        if request.method == "PATCH":
            self.user.require_session()
            self.user.email = self.read(shapes.ProfileSerializer).get("email", self.user.email)
            self.user.save(update_fields=["email"])
        return Response(shapes.UserSerializer(self.user).data)


class Projects(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.UpdateModelMixin, View):
    model = Project
    serializer_class = shapes.ProjectSerializer
    pagination_class = None

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self.user.require_site_admin()
        return super().create(request, *args, **kwargs)

    def perform_update(self, serializer: Any) -> None:
        self.user.require(Role.ADMIN, serializer.instance.id)
        with transaction.atomic():
            # Only what was sent, so that two admins do not undo each other.
            given, project = serializer.validated_data, serializer.instance
            Project.objects.filter(id=project.id).update(**given)
            project.refresh_from_db()
            subject = ", ".join(f"{name}: {value}" for name, value in given.items())
            AuditEntry.record(self.user, project.id, "project.changed", subject)

    @extend_schema(responses=shape(People))
    @action(detail=True)
    def people(self, _request: Request, pk: int) -> Response:
        """Those who can be asked to review."""
        found = [self.get_object().people(own) for own in (Role.EDITOR, Role.DEPLOYER)]
        names = [list(own.values_list("username", flat=True)) for own in found]
        return Response(as_data(People(*names)))


@filtered
class Members(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, View):
    """Creating a member who already is one changes their role."""

    model = Membership
    serializer_class = shapes.MemberSerializer
    pagination_class = None
    filters = {"project": "project"}
    related = ("user",)

    def perform_create(self, serializer: Any) -> None:
        given = serializer.validated_data
        self.user.require(Role.ADMIN, given["project"].id)
        serializer.instance, _ = Membership.objects.update_or_create(
            project=given["project"], user=given["user"], defaults={"role": given["role"]}
        )
        subject = f"{given['user']} as {given['role']}"
        AuditEntry.record(self.user, given["project"].id, "member.set", subject)

    def perform_destroy(self, instance: Membership) -> None:
        self.user.require(Role.ADMIN, instance.project_id)
        AuditEntry.record(self.user, instance.project_id, "member.removed", instance.user.username)
        instance.delete()


@filtered
class Invitations(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, AdminView
):
    model = Invitation
    serializer_class = shapes.InvitationSerializer
    pagination_class = None

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, path = invitations.invite(self.user, **serializer.validated_data)
        serializer.instance.link = (
            settings.PUBLIC_URL and settings.PUBLIC_URL + path
        ) or self.request.build_absolute_uri(path)

    def perform_destroy(self, instance: Invitation) -> None:
        AuditEntry.record(self.user, instance.project_id, "invitation.withdrawn", instance.name)
        instance.delete()


class Tokens(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, View):
    queryset = Token.objects.none()
    serializer_class = shapes.TokenSerializer
    pagination_class = None

    def get_queryset(self) -> Any:
        return Token.objects.filter(user=self.user.id)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, secret = Token.issue(self.user, **serializer.validated_data)
        serializer.instance.secret = secret
        self._record("token.created", serializer.instance)

    def perform_destroy(self, instance: Token) -> None:
        self._record("token.revoked", instance)
        instance.delete()

    def _record(self, action: str, token: Token) -> None:
        AuditEntry.record(self.user, token.project_id, action, f"{token.name}, up to {token.role}")

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.user.require_session()  # or a narrow token could make a wide one


class AllowedHosts(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, View):
    serializer_class = shapes.AllowedHostSerializer
    pagination_class = None

    def get_queryset(self) -> Any:
        return AllowedHost.objects.all()

    def perform_create(self, serializer: Any) -> None:
        AuditEntry.record(self.user, None, "host.allowed", serializer.save().host)

    def perform_destroy(self, instance: AllowedHost) -> None:
        AuditEntry.record(self.user, None, "host.removed", instance.host)
        instance.delete()

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.user.require_site_admin()
