"""Walk the real dependency order, and create nothing."""

from __future__ import annotations

import math

from django.utils import timezone

from designer.engine.model.graph import layers
from designer.runs import planning
from designer.runs.job import Job
from designer.runs.models import Run
from designer.runs.progress import Progress

_PAUSE = 0.4
_MOST_PAUSES = 12


def step(job: Job) -> None:
    if job.run.action == Run.Action.DELETE:
        job.succeed("A rehearsal creates nothing, so there was nothing to delete.")
        return
    if job.run.cancelling:
        job.give_up("Cancelled.")
        return
    if not job.run.submitted:
        earlier = job.earlier
        effects = planning.predicted(job, earlier) if earlier else planning.from_nothing(job)
        if not planning.may_go_on(job, effects):
            return
        job.submit()
    waves = [
        [name for name in own if isinstance(name, str)] for own in layers(job.stack.needs())[0]
    ]
    waves = [own for own in waves if own]
    done = job.run.resources
    ahead = [own for own in waves if own[0] not in done][: math.ceil(len(waves) / _MOST_PAUSES)]
    resources = {name: Progress("rehearsed")._asdict() for name in done}
    if ahead:
        resources |= {name: Progress("in_progress")._asdict() for own in ahead for name in own}
        job.wait(_PAUSE, step="watching", resources=resources, progressed=timezone.now())
    else:
        summary = f"Walked {len(resources)} resources in {len(waves)} waves."
        job.succeed(f"{summary} Nothing was created, so there are no outputs.", resources=resources)
