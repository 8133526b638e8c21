"""Take a run through its course on existing machines: plan, remove, build, conclude."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction

from designer.clouds.ssh import UnreachableError
from designer.engine.model.changes import Effect
from designer.engine.source.cache import Cache
from designer.engine.source.limits import InputError
from designer.engine.tosca.running.ledger import Digests
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.running.world import deferred_in
from designer.runs import machines, planning, services
from designer.runs.drivers.performing import Performer
from designer.runs.job import Job
from designer.runs.launches import MASK
from designer.runs.models import Run, Target
from designer.runs.progress import Progress

_TURN = 4
"""Seconds for which a worker stays with a run whose steps keep ending."""
_PATIENCE = timedelta(minutes=2)
_digests: Cache[Digests] = Cache(100_000)


def _of(run: Run) -> Digests:
    key = run.id, run.created
    if (found := _digests.get(key)) is None:
        found = Digests(services.of_run(run))
        _digests.put(key, found, len(found.steps) + 1000)
    return found


def step(job: Job) -> None:
    work = Performer(job, None if job.run.action == Run.Action.DELETE else _of(job.run))
    try:
        if job.run.submitted or _begin(job, work):
            _advance(job, work)
    except InputError as error:
        work.save()
        may_pass = isinstance(error, UnreachableError) and job.failing_for < _PATIENCE
        # While a step may be running, only its machine can say how it ended.
        if job.run.cancelling or not (work.running or may_pass):
            raise
        job.try_again(error)


def _begin(job: Job, work: Performer) -> bool:
    """False while the run waits: for an earlier run's step to end, or for a confirmation."""
    own = job.deployment
    for id, left in list(work.running.items()):
        if machines.connect(own.target, left["machine"]).look(left["folder"]).state == "running":
            work.save(wait=2, message=f"Waiting for {id} of an earlier run to end.")
            return False
        work.cut[id] = work.running.pop(id)["instance"]
    work.save()
    if work.new and not planning.may_go_on(job, list(_effects(work, work.new))):
        return False
    with transaction.atomic():
        own.target = Target.objects.select_for_update().get(id=own.target_id)
        instances = work.new.service.deploy.instances if work.new else []
        own.machines = machines.assign(own.target, own, instances)
        work.cut.clear()
        job.submit()
        work.save(step="watching")
    return True


def _effects(work: Performer, new: Digests) -> Iterator[tuple[str, Effect]]:
    going, changed = work.ledger.sort(new)
    present = {str(own) for own in new.identity}
    for name in present - work.ledger.instances.keys():
        yield name, Effect("create")
    for name in changed:
        yield name, Effect("update", "downtime", "It is stopped, configured and started again.")
    for name in going - present:
        yield name, Effect("delete", "downtime", "It is no longer in the service.")
    for name in going & present:
        reason = "Its type, its host or its create operation has changed."
        yield name, Effect("replace", "downtime", reason)
    for id, name in work.cut.items():
        reason = f"{id} was cut off, and may have done part of its work. It runs again."
        yield name, Effect("unknown", "unknown", reason)


def _to_undo(
    job: Job, work: Performer, known: dict[int, Service]
) -> tuple[Service | None, list[Step]]:
    """An instance is removed by the version that made it, the newest first."""
    makers = {own["run"] for own in work.ledger.instances.values()} - {job.run.id}
    for id in sorted(makers, reverse=True):
        if id not in known:
            known[id] = _of(job.deployment.runs.get(id=id)).service
        if due := work.ledger.to_undo(known[id], id, work.new):
            return known[id], due
    work.ledger.sweep(work.new)
    return None, []


def _advance(job: Job, work: Performer) -> None:
    until, known = time.monotonic() + _TURN, dict[int, Service]()
    while time.monotonic() < until:
        service, pending = _to_undo(job, work, known)
        undoing = service is not None
        if work.new and not undoing:
            service, steps = work.new.service, work.new.service.deploy.steps
            pending = [own for own in steps if not work.ledger.is_done(own, work.new)]
            untouched = {own.id: Progress("unchanged", owner=str(own.instance)) for own in steps}
            work.rows = untouched | work.rows
        if service is None:
            return _conclude(job, work)
        for own in pending:
            if work.rows.get(own.id, Progress("unchanged")).status == "unchanged":
                work.rows[own.id] = Progress("waiting", owner=str(own.instance))
        failed = next((own for own in pending if work.rows[own.id].status == "failed"), None)
        stopping = bool(failed or job.run.cancelling)
        if stopping and not work.running:
            return _stop(job, work, failed)
        if not pending:
            return _conclude(job, work)
        if not work.turn(service, set(pending), undoing=undoing, may_start=not stopping):
            break
    return work.save(wait=0 if time.monotonic() > until else 1)


def _stop(job: Job, work: Performer, failed: Step | None) -> None:
    work.save()
    if failed is None:
        return job.give_up("Cancelled. The steps that had started have ended.")
    module, node = failed.scripts[0].written
    reason = work.rows[failed.id].reason
    message = f"{failed} failed. {reason} Its log is under Events. A retry resumes here."
    return job.give_up(message, file=module.path, line=module.source.document.line(node))


def _outputs(job: Job, work: Performer, service: Service) -> Iterator[dict[str, Any]]:
    read = partial(work.attribute, service)
    for name, (value, _) in service.outputs.items():
        hidden = any(own.function == "get_input" for own in deferred_in(value))
        try:
            shown = MASK if hidden else service.world.settle(value, read)
            yield {"name": name, "value": job.scrub(shown), "error": ""}
        except InputError as error:
            yield {"name": name, "value": None, "error": job.scrub(str(error))}


def _conclude(job: Job, work: Performer) -> None:
    own = job.deployment
    work.ledger.conclude(job.run.id)
    outputs = list(_outputs(job, work, work.new.service)) if work.new else []
    kept = {name: each for name, each in own.machines.items() if name in work.ledger.instances}
    for name in set(own.machines.values()) - set(kept.values()):
        with suppress(InputError):
            machines.connect(own.target, name).remove(own.mark.hex)
    own.machines = kept
    message = "The service is up." if work.new else "The service is removed from its machines."
    with transaction.atomic():
        work.save()
        job.succeed(message, outputs)
