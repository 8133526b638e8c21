from __future__ import annotations

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.parsers import BoundedJSONParser, BoundedMultiPartParser
from api.serializers.designs import (
    DesignSerializer,
    ImportSerializer,
    SaveSerializer,
    VersionSerializer,
)
from api.serializers.operations import ViewSerializer
from api.shapes import as_data, shape
from api.views.base import ZIP, View, cloud_for, download, filtered
from designer.accounts.models import Role
from designer.designs import drafts, importing, library, pictures, storage
from designer.designs.models import Design, Version
from designer.engine.hot import launch
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.runs.models import Deployment


@filtered
class Designs(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    View,
):
    model = Design
    serializer_class = DesignSerializer
    parser_classes = [BoundedJSONParser, BoundedMultiPartParser]
    filters = {"project": "project"}
    related = ("head",)
    deferred = ("head__identities", "head__positions")

    @extend_schema(request=ImportSerializer, responses={201: DesignSerializer})
    def create(self, _request: Request) -> Response:
        given = self.read(ImportSerializer)
        if given["uploads"]:
            files = importing.gather(given["uploads"])
        elif "example" in given:
            files = importing.example_files(given["example"])
        else:
            files = {"template.yaml": File((given.get("text") or importing.BLANK).encode())}
        design = importing.import_design(
            self.user, given["project"], files, given.get("name", ""), given.get("root", "")
        )
        return Response(DesignSerializer(design).data, 201)

    def perform_update(self, serializer: Any) -> None:
        self.user.require(Role.EDITOR, serializer.instance.project_id)
        serializer.save()

    def perform_destroy(self, instance: Design) -> None:
        self.user.require(Role.ADMIN, instance.project_id)
        if live := Deployment.live().filter(version__design=instance).first():
            raise InputError(
                f"The stack {live.name} was deployed from this design. Delete it first."
            )
        drafts.delete_design(self.user, instance)


@filtered
class Versions(mixins.ListModelMixin, mixins.RetrieveModelMixin, View):
    model = Version
    serializer_class = VersionSerializer
    filters = {"design": "design"}
    related = ("author", "publication")
    deferred = ("identities", "positions")

    @extend_schema(request=SaveSerializer, responses={201: VersionSerializer})
    def create(self, _request: Request) -> Response:
        """Save your draft as the design's next version."""
        given = self.read(SaveSerializer)
        draft = drafts.draft_for(self.user, given["design"])
        version = drafts.save_version(
            self.user,
            draft,
            given["revision"],
            given.get("message", ""),
            supersede=given.get("supersede", False),
        )
        return Response(VersionSerializer(version).data, 201)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def export(self, _request: Request, pk: int) -> HttpResponse:
        return download(self.get_object())

    @extend_schema(parameters=[ViewSerializer], responses=shape(pictures.Picture))
    @action(detail=True)
    def picture(self, _request: Request, pk: int) -> Response:
        version, given = self.get_object(), self.read(ViewSerializer, query=True)
        cloud = cloud_for(version.design.project_id, given)
        return Response(as_data(pictures.picture(version, given.get("file", ""), cloud=cloud)))

    @extend_schema(parameters=[ViewSerializer], responses=shape(launch.Input)(many=True))
    @action(detail=True, pagination_class=None)
    def inputs(self, _request: Request, pk: int) -> Response:
        """The values that deploying it asks for."""
        version = self.get_object()
        cloud = cloud_for(version.design.project_id, self.read(ViewSerializer, query=True))
        stack = pictures.analyse(version, storage.files_of(version), cloud).stack
        return Response(as_data(launch.inputs(stack) if stack else []))

    @extend_schema(request=None, responses=VersionSerializer)
    @action(["post"], detail=True)
    def publish(self, _request: Request, pk: int) -> Response:
        """Offer it to the project's other designs as a type."""
        library.publish(self.user, self.get_object())
        return Response(VersionSerializer(self.get_object()).data)
