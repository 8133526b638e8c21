from __future__ import annotations

from typing import Any, NamedTuple

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.etags import Guarded
from api.parsers import BoundedMultiPartParser
from api.serializers.designs import (
    CompareSerializer,
    PurgeSerializer,
    PushSerializer,
    SaveSerializer,
    VersionSerializer,
    handling,
)
from api.serializers.operations import ViewSerializer
from api.shapes import as_data, shape
from api.views.base import ZIP, View, cloud_for, download, filtered
from designer.accounts.models import Role
from designer.designs import (
    comparing,
    drafts,
    library,
    pictures,
    purging,
    vault,
    versions,
)
from designer.designs.models import Version
from designer.engine.model.views import Input
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.reviews import proposing, pushing
from designer.runs import launches


class Restored(NamedTuple):
    """One of the two, as the project may ask for a review."""

    version: int | None
    request: int | None


@filtered
class Versions(mixins.ListModelMixin, Guarded, View):
    model = Version
    serializer_class = VersionSerializer
    filters = {"design": "design"}
    related = ("author", "publication")
    deferred = ("identities", "positions")

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset.exclude(number=None) if self.action == "list" else queryset

    def check_may_change(self, row: Version) -> None:
        self.user.require(Role.EDITOR, row.design.project_id)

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
            handling(given),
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

    @extend_schema(parameters=[ViewSerializer], responses=shape(Input)(many=True))
    @action(detail=True, pagination_class=None)
    def inputs(self, _request: Request, pk: int) -> Response:
        """The values that deploying it asks for."""
        version = self.get_object()
        cloud = cloud_for(version.design.project_id, self.read(ViewSerializer, query=True))
        return Response(as_data(launches.asked_for(version, cloud)))

    @extend_schema(request=None, responses=VersionSerializer)
    @action(["post"], detail=True)
    def publish(self, _request: Request, pk: int) -> Response:
        """Offer it to the project's other designs as a type."""
        library.publish(self.user, self.get_object())
        return Response(VersionSerializer(self.get_object()).data)

    @extend_schema(parameters=[CompareSerializer], responses=shape(comparing.Report))
    @action(detail=True)
    def compare(self, _request: Request, pk: int) -> Response:
        new = self.get_object()
        old = self.read(CompareSerializer, query=True)["against"]
        return Response(as_data(comparing.report(old, new)))

    @extend_schema(request=None, responses={201: shape(Restored)})
    @action(["post"], detail=True)
    def restore(self, _request: Request, pk: int) -> Response:
        version = self.get_object()
        self.check_may_change(version)
        if version.design.project.approvals:
            return Response(as_data(Restored(None, proposing.restore(self.user, version).id)), 201)
        return Response(as_data(Restored(versions.restore(self.user, version).id, None)), 201)

    @extend_schema(responses=shape(vault.Exposure)(many=True))
    @action(detail=True, pagination_class=None)
    def secrets(self, _request: Request, pk: int) -> Response:
        """Where it holds a hidden parameter's value or a private key."""
        return Response(as_data(vault.exposures(self.get_object())))

    @extend_schema(request=PurgeSerializer, responses={204: None})
    @action(["post"], detail=True)
    def purge(self, _request: Request, pk: int) -> Response:
        """Blank one of those out, in all of the project's versions and drafts."""
        purging.purge(self.user, self.get_object(), **self.read(PurgeSerializer))
        return Response(status=204)

    @extend_schema(responses=shape(pushing.Upstream))
    @action(detail=True)
    def upstream(self, _request: Request, pk: int) -> Response:
        return Response(as_data(pushing.upstream(self.get_object())))

    @extend_schema(request=PushSerializer, responses={201: shape(pushing.Pushed)})
    @action(["post"], detail=True, parser_classes=[BoundedMultiPartParser])
    def push(self, _request: Request, pk: int) -> Response:
        """Make these files the successor of this version or revision."""
        base = self.get_object()
        self.check_may_change(base)
        given = self.read(PushSerializer)
        files = {bundle.clean_path(path): File(data) for path, data in given["uploads"]}
        done = pushing.push(
            self.user, base, files, given["message"], handling(given), propose=given["propose"]
        )
        return Response(as_data(done), 201)
