from __future__ import annotations

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers import accounts as shapes
from api.views.base import View, filtered
from designer.accounts.models import AllowedHost, Membership, Project, Role, Token, User


class Users(mixins.CreateModelMixin, View):
    queryset = User.objects.none()
    serializer_class = shapes.UserSerializer

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self.user.require_site_admin()
        return super().create(request, *args, **kwargs)

    @extend_schema(responses=shapes.UserSerializer)
    @action(detail=False)
    def me(self, _request: Request) -> Response:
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
        serializer.save()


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

    def perform_destroy(self, instance: Membership) -> None:
        self.user.require(Role.ADMIN, instance.project_id)
        instance.delete()


class Tokens(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, View):
    queryset = Token.objects.none()
    serializer_class = shapes.TokenSerializer
    pagination_class = None

    def get_queryset(self) -> Any:
        return Token.objects.filter(user=self.user.id)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, secret = Token.issue(self.user, serializer.validated_data["name"])
        serializer.instance.secret = secret


class AllowedHosts(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, View):
    serializer_class = shapes.AllowedHostSerializer
    pagination_class = None

    def get_queryset(self) -> Any:
        return AllowedHost.objects.all()

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.user.require_site_admin()
