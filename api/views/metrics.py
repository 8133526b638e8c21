"""Figures for Prometheus. They come from the database, so every process gives the same."""

from __future__ import annotations

from collections.abc import Iterator

from django.db.models import Count, Min
from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector
from rest_framework.decorators import api_view
from rest_framework.request import Request

from designer.accounts.models import User
from designer.notices.models import Delivery
from designer.runs.models import Deployment, Run


class _Figures(Collector):
    def __init__(self, user: User) -> None:
        self.runs, self.deployments = Run.visible_to(user), Deployment.visible_to(user)

    def collect(self) -> Iterator[Gauge]:
        for name, rows, label in (
            ("runs", self.runs, "status"),
            ("deployments", self.deployments, "state"),
        ):
            gauge = Gauge(f"hotplate_{name}", f"How many there are, by {label}.", labels=[label])
            for value, count in rows.order_by().values_list(label).annotate(Count("id")):
                gauge.add_metric([value], count)
            yield gauge
        running, now = self.runs.filter(status=Run.Status.RUNNING), timezone.now()
        late = max(0, (now - (running.aggregate(own=Min("due"))["own"] or now)).total_seconds())
        yield Gauge(
            "hotplate_run_delay_seconds", "The longest that a run has awaited a worker.", late
        )
        yield Gauge(
            "hotplate_stalled_runs", "Runs with no news.", running.filter(stalled=True).count()
        )
        drifted = self.deployments.exclude(state__in=Deployment.ENDED).exclude(drift=[]).count()
        yield Gauge("hotplate_drifted_deployments", "Those with a finding.", drifted)
        yield Gauge("hotplate_unsent_messages", "E-mail and webhooks.", Delivery.objects.count())


@extend_schema(exclude=True)
@api_view(["GET"])
def metrics(request: Request) -> HttpResponse:
    assert isinstance(request.user, User)
    registry = CollectorRegistry()
    registry.register(_Figures(request.user))
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
