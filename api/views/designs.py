from __future__ import annotations

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from api.etags import Guarded
from api.parsers import BoundedJSONParser, BoundedMultiPartParser
from api.serializers.designs import (
    DesignSerializer,
    ImportSerializer,
    handling,
)
from api.views.base import View
from designer.accounts.models import Role
from designer.designs import (
    drafts,
    importing,
    metadata,
)
from designer.designs.models import Design
from designer.engine import dialects
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.runs.models import Deployment


class Designs(
    mixins.ListModelMixin,
    Guarded,
    mixins.DestroyModelMixin,
    View,
):
    model = Design
    serializer_class = DesignSerializer
    parser_classes = [BoundedJSONParser, BoundedMultiPartParser]
    filters = {"project": "project"}
    related = ("head",)
    deferred = ("head__identities", "head__positions")

    @extend_schema(parameters=[OpenApiParameter("project", int), OpenApiParameter("q", str)])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """`q` searches names, owners, tags and resource types."""
        return super().list(request, *args, **kwargs)

    def filter_queryset(self, queryset: Any) -> Any:
        return metadata.matching(queryset, self.request.query_params.get("q", "").replace("\0", ""))

    @extend_schema(request=ImportSerializer, responses={201: DesignSerializer})
    def create(self, _request: Request) -> Response:
        given = self.read(ImportSerializer)
        if given["uploads"]:
            files = importing.gather(given["uploads"])
        elif "example" in given:
            files = importing.example_files(given["example"])
        else:
            files = {
                "template.yaml": File(
                    (
                        given.get("text") or dialects.named(given.get("dialect", "hot")).blank
                    ).encode()
                )
            }
        design = importing.import_design(
            self.user,
            given["project"],
            files,
            given.get("name", ""),
            given.get("root", ""),
            handling(given),
        )
        return Response(DesignSerializer(design).data, 201)

    def check_may_change(self, row: Design) -> None:
        self.user.require(Role.EDITOR, row.project_id)

    def perform_destroy(self, instance: Design) -> None:
        self.user.require(Role.ADMIN, instance.project_id)
        if live := Deployment.live().filter(version__design=instance).first():
            raise InputError(
                f"The stack {live.name} was deployed from this design. Delete it first."
            )
        drafts.delete_design(self.user, instance)
