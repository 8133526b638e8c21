from __future__ import annotations

from typing import Any, NamedTuple

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from api.etags import etag
from api.serializers import runs as shapes
from api.serializers.designs import handling
from api.shapes import as_data, shape
from api.views.base import View, filtered
from designer.accounts.models import Role
from designer.designs import pictures
from designer.reviews import launching
from designer.runs import adopting, deployments, drawing, drift, steering, targets
from designer.runs.models import Deployment, Run, Target

_DONE = {204: None}


class Pulse(NamedTuple):
    stamp: str
    pause: float
    """Seconds until it is worth asking again."""


@filtered
class Targets(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    View,
):
    model = Target
    serializer_class = shapes.TargetSerializer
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

    @extend_schema(responses=shape(adopting.Candidate)(many=True))
    @action(detail=True)
    def stacks(self, _request: Request, pk: int) -> Response:
        """Those that no deployment owns."""
        return Response(as_data(adopting.candidates(self.user, self.get_object())))

    @extend_schema(request=shapes.AdoptSerializer, responses={201: shapes.DeploymentSerializer})
    @stacks.mapping.post
    def adopt(self, _request: Request, pk: int) -> Response:
        """Import one as a design and a deployment."""
        target, given = self.get_object(), self.read(shapes.AdoptSerializer)
        made = adopting.adopt(self.user, target, given["stack_id"], handling(given))
        return Response(shapes.DeploymentSerializer(made).data, 201)


@filtered
class Deployments(mixins.ListModelMixin, mixins.CreateModelMixin, View):
    model = Deployment
    filters = {"project": "target__project", "design": "version__design", "target": "target"}
    related = ("version__design", "target")
    deferred = ("sealed_ledger", "target__facts", "version__identities", "version__positions")

    def get_serializer_class(self) -> Any:
        detailed = self.action == "retrieve"
        return shapes.DeploymentDetailSerializer if detailed else shapes.DeploymentSerializer

    def retrieve(self, _request: Request, pk: int) -> Response:
        """With its newest run."""
        # One query: a second could find the run ended, and the state and outputs from before.
        related = [f"deployment__{own}" for own in self.related]
        runs = Run.visible_to(self.user).filter(deployment=pk)
        runs = runs.select_related(*related, *Runs.related)
        run = runs.defer(*[f"deployment__{own}" for own in self.deferred], *Runs.deferred).first()
        if run is None:
            raise NotFound
        context = {**self.get_serializer_context(), "run": run}
        return Response(self.get_serializer(run.deployment, context=context).data)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = launching.create(self.user, **serializer.validated_data).deployment

    @extend_schema(responses=shape(Pulse))
    @action(detail=True)
    def pulse(self, _request: Request, pk: int) -> Response:
        """For watchers: a small reply that changes whenever the deployment or its run does."""
        own = (
            "status",
            "progressed",
            "id",
            "step",
            "message",
            "stalled",
            "cancelling",
            "plan_digest",
        )
        shared = "deployment__state", "deployment__drift_checked"
        row = Run.visible_to(self.user).filter(deployment=pk).values_list(*own, *shared).first()
        if row is None:
            raise NotFound
        lively = row[0] == Run.Status.RUNNING and (timezone.now() - row[1]).total_seconds() < 10
        # With a watcher for each run, that makes at most 40 requests a second in all.
        crowd = Run.objects.filter(status=Run.Status.RUNNING).count() / 40
        return Response(as_data(Pulse(etag(repr(row)), max(crowd, 0.7 if lively else 3))))

    @extend_schema(request=shapes.SettingsSerializer, responses=_DONE)
    def partial_update(self, _request: Request, pk: int) -> Response:
        deployments.configure(self.user, self.get_object(), self.read(shapes.SettingsSerializer))
        return Response(status=204)

    @extend_schema(request=shapes.RedeploySerializer, responses={202: shapes.RunSerializer})
    @action(["post"], detail=True)
    def deploy(self, _request: Request, pk: int) -> Response:
        """Update, retry or roll back."""
        run = launching.update(self.user, self.get_object(), **self.read(shapes.RedeploySerializer))
        return Response(shapes.RunSerializer(run).data, 202)

    @extend_schema(request=shapes.NameSerializer, responses={202: shapes.RunSerializer})
    @action(["post"], detail=True, url_path="delete")
    def delete_stack(self, _request: Request, pk: int) -> Response:
        """Delete the stack, whose name confirms it. The deployment stays, as history."""
        run = deployments.delete_stack(
            self.user, self.get_object(), **self.read(shapes.NameSerializer)
        )
        return Response(shapes.RunSerializer(run).data, 202)

    @extend_schema(request=None, responses=_DONE)
    @action(["post"], detail=True)
    def detach(self, _request: Request, pk: int) -> Response:
        """Stop managing it, and leave its stack alone."""
        deployments.detach(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True, url_path="drift")
    def check_drift(self, _request: Request, pk: int) -> Response:
        """The answer is in `drift` once `drift_checked` has moved on."""
        drift.request(self.user, self.get_object())
        return Response(status=202)


@filtered
class Runs(mixins.ListModelMixin, mixins.RetrieveModelMixin, View):
    model = Run
    filters = {"deployment": "deployment"}
    related = ("user", "version")
    deferred = ("version__identities", "version__positions", "sealed_values", "compiled")

    def get_serializer_class(self) -> Any:
        return shapes.RunRowSerializer if self.action == "list" else shapes.RunSerializer

    @extend_schema(responses=shapes.EventSerializer(many=True))
    @action(detail=True)
    def events(self, _request: Request, pk: int) -> Response:
        run = self.get_object()
        page = self.paginate_queryset(run.events.all())
        context = {"with_logs": self.user.may(Role.DEPLOYER, run.deployment.target.project_id)}
        return self.get_paginated_response(
            shapes.EventSerializer(page, many=True, context=context).data
        )

    @extend_schema(responses=shape(pictures.GraphChange))
    @action(detail=True)
    def instances(self, _request: Request, pk: int) -> Response:
        """The graph with the run's values: for HOT its resources, for TOSCA its instances.

        A relationship that was designed and not made is an implicit edge.
        """
        return Response(as_data(drawing.drawn(self.get_object())))

    @extend_schema(request=shapes.ConfirmPlanSerializer, responses=_DONE)
    @action(["post"], detail=True)
    def confirm(self, _request: Request, pk: int) -> Response:
        steering.confirm(self.user, self.get_object(), **self.read(shapes.ConfirmPlanSerializer))
        return Response(status=204)

    @extend_schema(request=None, responses=_DONE)
    @action(["post"], detail=True)
    def cancel(self, _request: Request, pk: int) -> Response:
        steering.cancel(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(request=shapes.NameSerializer, responses=_DONE)
    @action(["post"], detail=True, url_path="clear-hook")
    def clear_hook(self, _request: Request, pk: int) -> Response:
        """Let the resource of this name go on."""
        steering.clear_hook(self.user, self.get_object(), self.read(shapes.NameSerializer)["name"])
        return Response(status=204)
