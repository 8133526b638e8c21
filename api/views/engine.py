"""The engine on files that are sent with the request. Nothing is stored."""

from __future__ import annotations

from typing import Any, NamedTuple

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.operations import BundleEditSerializer, BundleSerializer
from api.shapes import as_data, shape
from api.views.base import View
from designer.designs import importing
from designer.engine import dialects
from designer.engine.model.diagnostics import RULES, Diagnostic, Rule
from designer.engine.model.graph import Edge, GraphNode
from designer.engine.source import bundle
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File, Splice


class Verdict(NamedTuple):
    diagnostics: list[Diagnostic]


class WholeGraph(NamedTuple):
    nodes: list[GraphNode]
    edges: list[Edge]


class Edited(NamedTuple):
    files: dict[str, str]
    """Those that changed."""
    splices: list[Splice]


def _bundle(given: dict[str, Any]) -> tuple[dict[str, File], str, list[str]]:
    files = {bundle.clean_path(path): File(text.encode()) for path, text in given["files"].items()}
    bundle.check(files)
    root = given.get("root") or importing.find_root(files)
    importing.check_choice(files, root, given["environments"])
    return files, root, given["environments"]


class Engine(View):
    pagination_class = None

    @extend_schema(request=BundleSerializer, responses=shape(Verdict))
    @action(["post"], detail=False)
    def validate(self, _request: Request) -> Response:
        return Response(
            as_data(Verdict(dialects.check(*_bundle(self.read(BundleSerializer))).diagnostics))
        )

    @extend_schema(request=BundleSerializer, responses=shape(WholeGraph))
    @action(["post"], detail=False)
    def graph(self, _request: Request) -> Response:
        files, root, environments = _bundle(self.read(BundleSerializer))
        drawn = dialects.graph(dialects.check(files, root, environments), root)
        return Response(as_data(WholeGraph(drawn.nodes, drawn.all_edges(blanket=False))))

    @extend_schema(request=BundleEditSerializer, responses=shape(Edited))
    @action(["post"], detail=False)
    def edit(self, _request: Request) -> Response:
        given = self.read(BundleEditSerializer)
        files, root, environments = _bundle(given)
        workspace = Workspace(files, confirmed=given["confirmed"])
        for step in given["operations"]:
            dialect, context = dialects.editing(
                workspace, root, environments, step.get("file", root)
            )
            dialect.perform(context, step)
        texts = {
            path: file.data.decode(errors="replace") for path, file in workspace.changed.items()
        }
        return Response(as_data(Edited(texts, workspace.splices)))

    @extend_schema(responses=shape(Rule)(many=True))
    @action(detail=False)
    def rules(self, _request: Request) -> Response:
        return Response(as_data(sorted(RULES.values())))

    @extend_schema(responses=shape(importing.Example)(many=True))
    @action(detail=False)
    def examples(self, _request: Request) -> Response:
        return Response(as_data(importing.examples()))
