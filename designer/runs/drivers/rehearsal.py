"""Walk the real dependency order, and create nothing."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.utils import timezone

from designer.engine.model.changes import Effect
from designer.engine.model.graph import layers
from designer.engine.source.cache import Cache
from designer.runs import placing, planning, services
from designer.runs.job import Job
from designer.runs.models import Run
from designer.runs.progress import Progress

_PAUSE = 0.4
_MOST_PAUSES = 12


class _Order(NamedTuple):
    waves: list[list[str]]
    """Resources or steps that wait only for those of earlier waves."""
    owners: dict[str, str]
    """For TOSCA, the instance that each step belongs to."""


_orders: Cache[_Order] = Cache(200_000)


def _order(job: Job) -> _Order:
    """Kept, or the design would be checked and planned again after each pause."""
    key = job.run.id, job.run.created
    if found := _orders.get(key):
        return found
    needs: dict[Any, list[Any]]
    if services.is_tosca(job.version):
        steps = job.analysis_of(job.run).by_default.deploy.steps
        needs = {own.id: [each.id for each in own.after] for own in steps}
        owners = {own.id: str(own.instance) for own in steps}
    else:
        needs, owners = job.stack.needs(), {}
    waves = ([name for name in own if isinstance(name, str)] for own in layers(needs)[0])
    return _orders.put(key, _Order([own for own in waves if own], owners), len(needs) + 100)


def step(job: Job) -> None:
    if job.run.action == Run.Action.DELETE:
        job.succeed("A rehearsal creates nothing, so there was nothing to delete.")
        return
    if job.run.cancelling:
        job.give_up("Cancelled.")
        return
    waves, owners = _order(job)
    if not job.run.submitted:
        if not placing.rehearse(job):
            return
        if job.earlier:
            effects = planning.predicted(job, job.earlier)
        elif services.is_tosca(job.version):
            effects = [(name, Effect("create")) for name in owners.values()]
        else:
            effects = planning.from_nothing(job)
        if not planning.may_go_on(job, effects):
            return
        job.submit()
    done = job.run.resources
    ahead = [own for own in waves if own[0] not in done][: math.ceil(len(waves) / _MOST_PAUSES)]
    resources = {name: Progress("rehearsed", owner=owners.get(name, ""))._asdict() for name in done}
    if ahead:
        resources |= {
            name: Progress("in_progress", owner=owners.get(name, ""))._asdict()
            for own in ahead
            for name in own
        }
        job.wait(_PAUSE, step="watching", resources=resources, progressed=timezone.now())
    else:
        walked = _counted(len(resources), "step" if owners else "resource")
        summary = f"Walked {walked} in {_counted(len(waves), 'wave')}."
        job.succeed(f"{summary} Nothing was created, so there are no outputs.", resources=resources)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
