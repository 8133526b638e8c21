from __future__ import annotations

from typing import Any

from django.db.models import Exists, OuterRef
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.etags import Guarded
from api.serializers import reviews as shapes
from api.serializers.designs import VersionSerializer, handling
from api.serializers.reviews import ChangeRequestSerializer
from api.serializers.runs import DeploymentSerializer
from api.views.base import View
from designer.designs import drafts
from designer.reviews import approvals, launching, proposing, threads
from designer.reviews.models import ChangeRequest, Review, Thread
from designer.reviews.proposing import Heading

_DONE = {204: None}


class Requests(mixins.ListModelMixin, Guarded, View):
    model = ChangeRequest
    filters = {"project": "design__project", "design": "design"}
    related = ("design", "author")

    def get_serializer_class(self) -> Any:
        return shapes.RequestRowSerializer if self.action == "list" else ChangeRequestSerializer

    def filter_queryset(self, queryset: Any) -> Any:
        if self.action != "list":
            return queryset.prefetch_related(
                "reviews__user", "revisions__author", "revisions__publication"
            )
        show = self.request.query_params.get("show")
        if show == "awaiting":
            mine = Review.objects.filter(
                request=OuterRef("id"), version=OuterRef("current"), user=self.user
            )
            queryset = queryset.filter(~Exists(mine), reviewers=self.user)
        return (queryset.filter(state="open") if show else queryset).prefetch_related("reviewers")

    def check_may_change(self, row: ChangeRequest) -> None:
        proposing.need_author(self.user, row)

    @extend_schema(
        parameters=[
            *(OpenApiParameter(name, int) for name in filters),
            OpenApiParameter("show", str, enum=["open", "awaiting"]),
        ]
    )
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """`awaiting` leaves those whose current revision you are asked to review."""
        return super().list(request, *args, **kwargs)

    @extend_schema(request=shapes.ProposeSerializer, responses={201: ChangeRequestSerializer})
    def create(self, _request: Request) -> Response:
        """Propose your draft."""
        given = self.read(shapes.ProposeSerializer)
        heading = Heading(given["title"], given.get("description", ""), given.get("reviewers", ()))
        draft = drafts.draft_for(self.user, given["design"])
        made = proposing.propose_draft(
            self.user, draft, given["revision"], heading, handling(given)
        )
        return self.reply(made, 201)

    @extend_schema(request=shapes.AskToDeploySerializer, responses={201: ChangeRequestSerializer})
    @action(["post"], detail=False)
    def deployment(self, _request: Request) -> Response:
        """Ask for approval of a version and its values, for a protected target."""
        return self.reply(launching.ask(self.user, **self.read(shapes.AskToDeploySerializer)), 201)

    @extend_schema(request=shapes.ReviseSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def revise(self, _request: Request, pk: int) -> Response:
        """Make your draft its next revision."""
        own, given = self.get_object(), self.read(shapes.ReviseSerializer)
        proposing.revise_from_draft(self.user, own, given["revision"], handling(given))
        return Response(status=204)

    @extend_schema(request=shapes.ConfirmSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def checkout(self, _request: Request, pk: int) -> Response:
        """Load it into your draft."""
        own, given = self.get_object(), self.read(shapes.ConfirmSerializer)
        proposing.check_out(self.user, own, confirmed=given.get("confirmed", False))
        return Response(status=204)

    @extend_schema(request=shapes.SeenSerializer, responses=_DONE)
    @action(["post"], detail=True, url_path="update")
    def catch_up(self, _request: Request, pk: int) -> Response:
        """Merge the design's newest version into it, as a new revision."""
        proposing.catch_up(
            self.user, self.get_object(), self.read(shapes.SeenSerializer)["version"]
        )
        return Response(status=204)

    @extend_schema(request=shapes.ReviewSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def review(self, _request: Request, pk: int) -> Response:
        own, given = self.get_object(), self.read(shapes.ReviewSerializer)
        approvals.review(
            self.user, own, given["version_id"], given["verdict"], given.get("text", "")
        )
        return Response(status=204)

    @extend_schema(request=shapes.SeenSerializer, responses={201: VersionSerializer})
    @action(["post"], detail=True)
    def merge(self, _request: Request, pk: int) -> Response:
        own, given = self.get_object(), self.read(shapes.SeenSerializer)
        return Response(
            VersionSerializer(proposing.merge(self.user, own, given["version"])).data, 201
        )

    @extend_schema(request=None, responses={201: DeploymentSerializer})
    @action(["post"], detail=True)
    def deploy(self, _request: Request, pk: int) -> Response:
        """With the values that were approved."""
        deployment = launching.deploy_request(self.user, self.get_object()).deployment
        return Response(DeploymentSerializer(deployment).data, 201)

    @extend_schema(request=None, responses=_DONE)
    @action(["post"], detail=True)
    def close(self, _request: Request, pk: int) -> Response:
        proposing.close(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(responses=shapes.ThreadSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def threads(self, _request: Request, pk: int) -> Response:
        own = self.get_object()
        rows = own.threads.prefetch_related("version", "comments__author")
        context = {"finder": threads.Finder(own.current)}
        return Response(shapes.ThreadSerializer(rows, many=True, context=context).data)

    @extend_schema(request=shapes.StartThreadSerializer, responses=_DONE)
    @threads.mapping.post
    def start_thread(self, _request: Request, pk: int) -> Response:
        own, given = self.get_object(), self.read(shapes.StartThreadSerializer)
        version, text = given.pop("version"), given.pop("text")
        threads.start(self.user, own, version, threads.Anchor(**given), text)
        return Response(status=204)


class Threads(View):
    model = Thread

    @extend_schema(request=shapes.CommentSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def comments(self, _request: Request, pk: int) -> Response:
        threads.reply(self.user, self.get_object(), self.read(shapes.CommentSerializer)["text"])
        return Response(status=204)

    @extend_schema(request=shapes.ResolveSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def resolve(self, _request: Request, pk: int) -> Response:
        threads.resolve(self.user, self.get_object(), **self.read(shapes.ResolveSerializer))
        return Response(status=204)
