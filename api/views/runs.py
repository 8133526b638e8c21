from __future__ import annotations

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.runs import (
    DeploymentDetailSerializer,
    DeploymentSerializer,
    RunSerializer,
    TargetSerializer,
)
from api.views.base import View, filtered
from designer.reviews import launching
from designer.runs import deployments, targets
from designer.runs.models import Deployment, Run, Target


@filtered
class Targets(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    View,
):
    model = Target
    serializer_class = TargetSerializer
    pagination_class = None
    filters = {"project": "project"}
    deferred = ("facts",)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Target(project=serializer.validated_data["project"])
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        targets.configure(self.user, serializer.instance, serializer.validated_data)

    def perform_destroy(self, instance: Target) -> None:
        targets.remove(self.user, instance)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def test(self, _request: Request, pk: int) -> Response:
        """Create and delete an empty stack, then refresh. `problem` says what failed."""
        targets.test(self.user, target := self.get_object())
        return Response(self.get_serializer(target).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def refresh(self, _request: Request, pk: int) -> Response:
        """Ask again for the cloud's types, flavors, images, networks and quotas."""
        targets.refresh(self.user, target := self.get_object())
        return Response(self.get_serializer(target).data)


@filtered
class Deployments(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.RetrieveModelMixin, View):
    model = Deployment
    filters = {"project": "target__project", "design": "version__design"}
    related = ("version__design", "target")
    deferred = ("target__facts", "version__identities", "version__positions")

    def get_serializer_class(self) -> Any:
        return DeploymentDetailSerializer if self.action == "retrieve" else DeploymentSerializer

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = launching.deploy(self.user, **serializer.validated_data)

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(["post"], detail=True, url_path="delete")
    def delete_stack(self, _request: Request, pk: int) -> Response:
        """Delete the stack. The deployment stays, as history."""
        return Response(
            RunSerializer(deployments.delete_stack(self.user, self.get_object())).data, 202
        )


@filtered
class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, View):
    model = Run
    serializer_class = RunSerializer
    filters = {"deployment": "deployment"}
    related = ("user",)
