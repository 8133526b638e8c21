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
from designer.engine.hot.assist import cursor, forms, palette
from designer.engine.hot.edits import clipboard, connect
from designer.engine.hot.edits.context import Context


class Palette(NamedTuple):
    types: list[palette.Entry]
    library: list[library.Offer]


class Completions(NamedTuple):
    start: int
    options: list[cursor.Completion]


class Hover(NamedTuple):
    hint: cursor.Hint | None


class Way(NamedTuple):
    id: str
    title: str


class Neighbour(NamedTuple):
    type: str
    way: Way


class Connections(NamedTuple):
    existing: dict[str, list[Way]]
    """For each resource that it makes sense to connect to. Any two can use depends_on."""
    new: list[Neighbour]


class Clipboard(NamedTuple):
    text: str


class Attributes(NamedTuple):
    names: list[str]


class Assist(DraftView):
    def ask(self, serializer: Any, *, query: bool = True) -> tuple[Context, dict[str, Any]]:
        given = self.read(serializer, query=query)
        self.opened = self.session(given)
        return self.opened.context(given.get("file") or self.opened.draft.root), given

    @extend_schema(request=FormQuerySerializer, responses=shape(forms.FormField))
    @action(["post"], detail=True)
    def form(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(FormQuerySerializer, query=False)
        return Response(
            as_data(forms.form_for(context, given.get("path", []), given.get("offset")))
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
        return Response(as_data(Palette(palette.entries(context.analysis, own), offers)))

    @extend_schema(parameters=[CursorSerializer], responses=shape(Completions))
    @action(detail=True)
    def completions(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(CursorSerializer)
        return Response(
            as_data(Completions(*cursor.complete(context, given["offset"], self.opened.files)))
        )

    @extend_schema(parameters=[CursorSerializer], responses=shape(Hover))
    @action(detail=True)
    def hint(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(CursorSerializer)
        return Response(as_data(Hover(cursor.hint(context, given["offset"]))))

    @extend_schema(parameters=[NamesSerializer], responses=shape(Connections))
    @action(detail=True)
    def connections(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer)
        source = given["names"][0]
        existing = {
            name: [Way(way.id, way.title) for way in ways]
            for name, ways in connect.ways_from(context, source).items()
            if len(ways) > 1
        }
        new = [
            Neighbour(name, Way(way.id, way.title))
            for name, way in connect.new_neighbours(context, source)
        ]
        return Response(as_data(Connections(existing, new)))

    @extend_schema(parameters=[NamesSerializer], responses=shape(Attributes))
    @action(detail=True)
    def attributes(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer)
        return Response(as_data(Attributes(forms.attributes_of(context.stack, given["names"][0]))))

    @extend_schema(request=NamesSerializer, responses=shape(Clipboard))
    @action(["post"], detail=True)
    def copy(self, _request: Request, pk: int) -> Response:
        context, given = self.ask(NamesSerializer, query=False)
        return Response(as_data(Clipboard(clipboard.copy(context, given["names"]))))
