"""Your draft of a design. The id in each path is the design's."""

from __future__ import annotations

from typing import Any, NamedTuple

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.parsers import BoundedMultiPartParser
from api.serializers.designs import MergeSerializer, UploadSerializer
from api.serializers.operations import (
    EditSerializer,
    PinSerializer,
    PositionsSerializer,
    ViewSerializer,
)
from api.shapes import as_data, shape
from api.views.base import ZIP, View, cloud_for, download
from designer.accounts.models import Role
from designer.designs import comparing, drafts, editing, pictures, pinning, storage
from designer.designs.editing import Session
from designer.designs.models import Design, Draft
from designer.engine import dialects
from designer.engine.merging import Choice, Conflict
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source import bundle
from designer.engine.source.files import File, Splice
from designer.engine.source.limits import InputError
from designer.engine.tosca.exporting import as_hot
from designer.reviews import proposing
from designer.runs.models import Deployment


class DraftState(NamedTuple):
    revision: int
    last_request: str
    base: int
    base_number: int
    changed: bool
    """Since its base, or since the revision of `request` that it was last the same as."""
    request: int | None
    """The open change request that it belongs to."""
    behind: bool
    picture: pictures.Picture
    texts: dict[str, str] | None
    """Every text file, when the draft is opened or its set of files has changed."""
    splices: list[Splice]
    """What the operations did, in order."""
    select: list[str]
    added: list[str | int]
    """The path of an entry that the operations added or renamed."""


class CompiledTemplate(NamedTuple):
    text: str
    """Empty if there are errors."""
    diagnostics: list[Diagnostic]


class DraftView(View):
    model = Design
    related = ("project",)
    deferred = ("notes",)
    pagination_class = None

    def draft(self) -> Draft:
        return drafts.draft_for(self.user, self.get_object())

    def session(self, given: dict[str, Any], draft: Draft | None = None) -> Session:
        draft = draft or self.draft()
        cloud = cloud_for(draft.design.project_id, given)
        return Session(draft, cloud, confirmed=given.get("confirmed", False))


def _state(session: Session, given: dict[str, Any], *, texts: bool) -> Response:
    draft, files = session.draft, session.files
    view = {name: given.get(name, "") for name in ("file", "known", "node", "lens")}
    shown = pictures.picture(
        draft, cloud=session.cloud, files=files, values=given.get("inputs"), **view
    )
    request = proposing.request_of(draft.proposal)
    state = DraftState(
        draft.revision,
        draft.last_request,
        draft.base_id,
        draft.base.number or 0,
        storage.digest(draft, files) != ((request and draft.proposal) or draft.base).digest,
        request.id if request else None,
        drafts.upstream(draft) is not None,
        shown,
        {path: own.text for path, own in files.items() if own.is_text} if texts else None,
        session.workspace.splices,
        session.select,
        session.added,
    )
    return Response(as_data(state))


class Drafts(DraftView):
    @extend_schema(parameters=[ViewSerializer], responses=shape(DraftState))
    def retrieve(self, _request: Request, pk: int) -> Response:
        given, draft = self.read(ViewSerializer, query=True), self.draft()
        drafts.catch_up(draft)
        return _state(self.session(given, draft), given, texts=True)

    @extend_schema(responses={204: None})
    def destroy(self, _request: Request, pk: int) -> Response:
        """Discard your changes, and start again from the newest version."""
        self.user.require(Role.EDITOR, self.get_object().project_id)
        drafts.reset(self.draft())
        return Response(status=204)

    @extend_schema(parameters=[ViewSerializer], responses=shape(DraftState))
    @action(detail=True)
    def picture(self, _request: Request, pk: int) -> Response:
        given = self.read(ViewSerializer, query=True)
        return _state(self.session(given), given, texts=False)

    @extend_schema(request=EditSerializer, responses=shape(DraftState))
    @action(["post"], detail=True)
    def edits(self, _request: Request, pk: int) -> Response:
        """Apply operations, all or none. A stale revision gets 409."""
        given = self.read(EditSerializer)
        session, steps = self.session(given), given["operations"]
        if any(step["op"] != "splice" for step in steps):
            session.deployed = Deployment.live().filter(version__design=pk).exists()
        editing.edit(self.user, session, given["revision"], steps, given.get("request", ""))
        return _state(session, given, texts=session.files.keys() != session.stored.keys())

    @extend_schema(request=UploadSerializer, responses={204: None})
    @action(["post"], detail=True, parser_classes=[BoundedMultiPartParser])
    def files(self, _request: Request, pk: int) -> Response:
        """Add files, or replace those of the same paths."""
        session, given = self.session({}), self.read(UploadSerializer)
        editing.upload(self.user, session, {path: File(data) for path, data in given["uploads"]})
        return Response(status=204)

    @extend_schema(request=PinSerializer, responses={204: None})
    @action(["post"], detail=True)
    def pin(self, _request: Request, pk: int) -> Response:
        """Copy a file that a template names by URL into the design."""
        self.user.require(Role.EDITOR, self.get_object().project_id)
        url = self.read(PinSerializer)["url"]
        fetched = {bundle.resolve("", url): pinning.fetch(url)}
        editing.upload(self.user, self.session({}), fetched)
        return Response(status=204)

    @extend_schema(request=PositionsSerializer, responses={204: None})
    @action(["post"], detail=True)
    def layout(self, _request: Request, pk: int) -> Response:
        drafts.place(self.user, self.draft(), self.read(PositionsSerializer)["positions"])
        return Response(status=204)

    @extend_schema(request=MergeSerializer, responses=shape(Conflict)(many=True))
    @action(["post"], detail=True)
    def merge(self, _request: Request, pk: int) -> Response:
        """Bring in what others saved. While it returns conflicts, nothing has changed."""
        draft, given = self.draft(), self.read(MergeSerializer)
        choices = {id: Choice(**own) for id, own in given.get("choices", {}).items()}
        return Response(as_data(drafts.merge(self.user, draft, given["revision"], choices)))

    @extend_schema(responses=shape(comparing.Report))
    @action(detail=True)
    def compare(self, _request: Request, pk: int) -> Response:
        """With the version that it builds on."""
        draft = self.draft()
        return Response(as_data(comparing.report(draft.base, draft)))

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def export(self, _request: Request, pk: int) -> HttpResponse:
        return download(self.draft())

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def csar(self, _request: Request, pk: int) -> HttpResponse:
        return download(self.draft(), csar=True)

    @extend_schema(parameters=[ViewSerializer], responses=shape(CompiledTemplate))
    @action(detail=True)
    def hot(self, _request: Request, pk: int) -> Response:
        """A TOSCA design compiled for Heat. With a target, its flavors and images are matched."""
        given = self.read(ViewSerializer, query=True)
        session = self.session(given)
        files, draft = session.files, session.draft
        if dialects.name_of(files, draft.root) != "tosca":
            raise InputError("This design is HOT already.")
        made = as_hot(files, draft.root, draft.environments, given.get("inputs", {}), session.cloud)
        return Response(as_data(CompiledTemplate(*made)))
