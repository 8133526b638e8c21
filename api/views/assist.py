"""What the editor asks about your draft. Nothing here changes it."""

from __future__ import annotations

from typing import Any, NamedTuple

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.operations import (
    CursorSerializer,
    FormQuerySerializer,
    NamesSerializer,
    ViewSerializer,
)
from api.shapes import as_data, shape
from api.views.drafts import DraftView
from designer.designs import library
from designer.engine import dialects
from designer.engine.model.context import Editing
from designer.engine.model.views import Completion, Connections, Entry, FormField, Hint
from designer.engine.tosca.running import trying


class Palette(NamedTuple):
    types: list[Entry]
    library: list[library.Offer]


class Completions(NamedTuple):
    start: int
    options: list[Completion]


class Hover(NamedTuple):
    hint: Hint | None


class Clipboard(NamedTuple):
    text: str


class Attributes(NamedTuple):
    names: list[str]


class Assist(DraftView):
    def ask(self, serializer: Any, *, query: bool = True) -> tuple[Editing[Any], dict[str, Any]]:
        given = self.read(serializer, query=query)
        self.opened = self.session(given)
        self.dialect, context = self.opened.context(given.get("file") or self.opened.draft.root)
        if given.get("inputs") and dialects.name_of(context.workspace, context.root) == "tosca":
            trying.try_out(context.analysis, "instances", given["inputs"])
        return context, given

    @extend_schema(request=FormQuerySerializer, responses=shape(FormField))
    @action(["post"], detail=True)
    def form(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(FormQuerySerializer, query=False)
        return Response(
            as_data(self.dialect.form(context, given.get("path", []), given.get("offset")))
        )

    @extend_schema(parameters=[ViewSerializer], responses=shape(Palette))
    @action(detail=True)
    def palette(self, _request: Request, pk: int) -> Response:
        context, _ = self.ask(ViewSerializer)
        paths = self.opened.files
        own = [
            path for path in paths if path != context.file and not library.same_entry(path, path)
        ]
        offers = library.offers(self.opened.draft.design, paths)
        return Response(as_data(Palette(self.dialect.palette(context, own), offers)))

    @extend_schema(parameters=[CursorSerializer], responses=shape(Completions))
    @action(detail=True)
    def completions(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(CursorSerializer)
        return Response(
            as_data(
                Completions(*self.dialect.complete(context, given["offset"], self.opened.files))
            )
        )

    @extend_schema(parameters=[CursorSerializer], responses=shape(Hover))
    @action(detail=True)
    def hint(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(CursorSerializer)
        return Response(as_data(Hover(self.dialect.hint(context, given["offset"]))))

    @extend_schema(parameters=[NamesSerializer], responses=shape(Connections))
    @action(detail=True)
    def connections(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer)
        return Response(as_data(self.dialect.connections(context, given["names"][0])))

    @extend_schema(parameters=[NamesSerializer], responses=shape(Attributes))
    @action(detail=True)
    def attributes(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer)
        return Response(as_data(Attributes(self.dialect.attributes(context, given["names"][0]))))

    @extend_schema(request=NamesSerializer, responses=shape(Clipboard))
    @action(["post"], detail=True)
    def copy(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer, query=False)
        return Response(as_data(Clipboard(self.dialect.copy(context, given["names"]))))
