"""Walk the real dependency order, and create nothing."""

from __future__ import annotations

import math
from typing import Any

from django.utils import timezone

from designer.engine.model.changes import Effect
from designer.engine.model.graph import layers
from designer.runs import placing, planning, services
from designer.runs.job import Job
from designer.runs.models import Run
from designer.runs.progress import Progress

_PAUSE = 0.4
_MOST_PAUSES = 12


def _order(job: Job) -> tuple[dict[Any, list[Any]], dict[str, str]]:
    """What each resource or step waits for, and for TOSCA the instance that it belongs to."""
    if not services.is_tosca(job.version):
        return job.stack.needs(), {}
    steps = job.analysis_of(job.run).by_default.deploy.steps
    return {own.id: [each.id for each in own.after] for own in steps}, {
        own.id: str(own.instance) for own in steps
    }


def step(job: Job) -> None:
    if job.run.action == Run.Action.DELETE:
        job.succeed("A rehearsal creates nothing, so there was nothing to delete.")
        return
    if job.run.cancelling:
        job.give_up("Cancelled.")
        return
    needs, owners = _order(job)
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
    waves = [[name for name in own if isinstance(name, str)] for own in layers(needs)[0]]
    waves = [own for own in waves if own]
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
        summary = (
            f"Walked {len(resources)} {'steps' if owners else 'resources'} in {len(waves)} waves."
        )
        job.succeed(f"{summary} Nothing was created, so there are no outputs.", resources=resources)
