from __future__ import annotations

from typing import Any, ClassVar, cast

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers, viewsets

from designer.accounts.models import Role, User
from designer.designs import exporting
from designer.designs.models import Draft, Version
from designer.engine.hot.cloud import Cloud
from designer.runs import targets
from designer.runs.models import Target

ZIP = {(200, "application/zip"): bytes}


class View(viewsets.GenericViewSet[Any]):
    model: ClassVar[Any] = None
    filters: ClassVar[dict[str, str]] = {}
    """Query parameters that take an id, and the field that each is compared with."""
    related: ClassVar[tuple[str, ...]] = ()
    deferred: ClassVar[tuple[str, ...]] = ()
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]
    lookup_value_converter = "id"

    @property
    def user(self) -> User:
        return cast("User", self.request.user)

    def get_queryset(self) -> Any:
        if getattr(self, "swagger_fake_view", False):
            return self.model.objects.none()
        rows = self.model.visible_to(self.user).defer(*self.deferred)
        rows = rows.select_related(*self.related) if self.related else rows
        an_id = serializers.IntegerField(max_value=2**62)
        for name, field in self.filters.items():
            if name in self.request.query_params:
                rows = rows.filter(**{field: an_id.run_validation(self.request.query_params[name])})
        return rows

    def read(self, serializer: Any, *, query: bool = False) -> dict[str, Any]:
        data = self.request.query_params if query else self.request.data
        checked = serializer(data=data, context={"request": self.request})
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class AdminView(View):
    """Rows that only a project's admins may see."""

    filters = {"project": "project"}

    def get_queryset(self) -> Any:
        rows = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows
        narrowed = self.user.token and self.user.token.role != Role.ADMIN
        led = self.user.memberships.filter(role=Role.ADMIN).values("project")
        return (
            rows.none()
            if narrowed
            else rows
            if self.user.is_superuser
            else rows.filter(project__in=led)
        )


def filtered(view: Any) -> Any:
    """Tell the schema about a view's `filters`."""
    parameters = [OpenApiParameter(name, int) for name in view.filters]
    return extend_schema_view(list=extend_schema(parameters=parameters))(view)


def cloud_for(project_id: int, given: dict[str, Any]) -> Cloud | None:
    if "target" not in given:
        return None
    own = Target.objects.filter(project=project_id).defer("facts")
    return targets.cloud_of(get_object_or_404(own, id=given["target"]))


def download(contents: Draft | Version, *, csar: bool = False) -> HttpResponse:
    stem = slugify(contents.design.name, allow_unicode=True) or "design"
    name = f"{stem}.{'csar' if csar else 'zip'}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(
        (exporting.csar if csar else exporting.export)(contents),
        content_type="application/zip",
        headers=headers,
    )
