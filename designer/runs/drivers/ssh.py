"""Run a service's steps on existing machines. What is done is kept in the deployment's ledger."""

from __future__ import annotations

import hashlib
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from designer.accounts.sealing import seal, unseal
from designer.clouds.ssh import Connection, Outcome, UnreachableError
from designer.engine.model.changes import Effect, Impact
from designer.engine.source.cache import Cache
from designer.engine.source.limits import InputError
from designer.engine.tosca.running import packing
from designer.engine.tosca.running.ledger import Digests, Ledger
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.running.world import deferred_in, machine_of, owner_of
from designer.engine.tosca.things import Thing
from designer.runs import machines, planning, services
from designer.runs.job import Job
from designer.runs.launches import MASK
from designer.runs.models import Event, Run, Target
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
    work = _Work(job)
    try:
        if job.run.submitted or work.begin():
            work.advance()
    except InputError as error:
        since = job.run.failing_since or timezone.now()
        waited = timezone.now() - since
        # While a step may be running, only its machine can say how it ended.
        if not job.run.cancelling and (
            work.running or (isinstance(error, UnreachableError) and waited < _PATIENCE)
        ):
            stalled = waited.total_seconds() > settings.STALL_SECONDS
            work.save(
                wait=min(30, 2 + waited.total_seconds() / 4),
                message=f"Trying again. {error}",
                failing_since=since,
                stalled=stalled,
            )
        else:
            work.save()
            job.give_up(job.scrub(str(error)))


class _Work:
    def __init__(self, job: Job) -> None:
        self.job, self.run, self.deployment, self.target = (
            job,
            job.run,
            job.deployment,
            job.deployment.target,
        )
        self.ledger = Ledger(
            unseal(self.deployment.sealed_ledger) if self.deployment.sealed_ledger else {}
        )
        self.running: dict[str, dict[str, Any]] = self.ledger.state.setdefault("running", {})
        """Each step that may be on its way: its `machine`, `folder` and `instance`."""
        self.cut: dict[str, str] = self.ledger.state.setdefault("cut", {})
        """Steps whose end nobody saw, with their instances."""
        self.new = None if self.run.action == Run.Action.DELETE else _of(self.run)
        self.rows = {name: Progress(**own) for name, own in self.run.resources.items()}
        self.events: list[Event] = []
        self._old: dict[int, Service] = {}

    def save(self, wait: float | None = None, **fields: Any) -> None:
        changes = {"sealed_ledger": seal(self.ledger.state), "machines": self.deployment.machines}
        fields |= {
            "events": self.events,
            "resources": {name: own._asdict() for name, own in self.rows.items()},
        }
        fields |= {"progressed": timezone.now()} if self.events else {}
        if wait is None:
            self.job.record(changes, **fields)
        else:
            self.job.wait(wait, changes, **fields)
        self.events = []

    def machine(self, step: Step) -> Connection:
        return machines.connect(self.target, self.deployment.machines[str(step.machine)])

    def to_undo(self) -> tuple[Service | None, list[Step]]:
        """An instance is removed by the version that made it, the newest first."""
        for id in sorted(
            {own["run"] for own in self.ledger.instances.values()} - {self.run.id}, reverse=True
        ):
            if id not in self._old:
                self._old[id] = _of(self.deployment.runs.get(id=id)).service
            if due := self.ledger.to_undo(self._old[id], id, self.new):
                return self._old[id], due
        self.ledger.sweep(self.new)
        return None, []

    def begin(self) -> bool:
        """False while the run waits: for an earlier run's step to end, or for a confirmation."""
        for id, own in list(self.running.items()):
            if machines.connect(self.target, own["machine"]).look(own["folder"]).state == "running":
                self.save(wait=2, message=f"Waiting for {id} of an earlier run to end.")
                return False
            self.cut[id] = self.running.pop(id)["instance"]
        self.save()
        if self.new and not planning.may_go_on(self.job, self._effects(self.new)):
            return False
        with transaction.atomic():
            wanted = (
                [own for own in self.new.service.deploy.instances if machine_of(own) is own]
                if self.new
                else []
            )
            self.target = Target.objects.select_for_update().get(id=self.target.id)
            self.deployment.machines = machines.assign(self.target, self.deployment, wanted)
            self.cut.clear()
            self.job.submit()
            self.save(step="watching")
        return True

    def _effects(self, new: Digests) -> list[tuple[str, Effect]]:
        going, changed = self.ledger.sort(new)
        present = {str(own) for own in new.identity}
        lost: dict[Impact, str] = {
            "delete": "It is no longer in the service.",
            "replace": "Its type, its host or its create operation has changed.",
        }
        return [
            *((name, Effect("create")) for name in present - self.ledger.instances.keys()),
            *(
                (name, Effect("update", "downtime", "It is stopped, configured and started again."))
                for name in changed
            ),
            *(
                (name, Effect(impact, "downtime", lost[impact]))
                for impact in lost
                for name in (going & present if impact == "replace" else going - present)
            ),
            *(
                (
                    name,
                    Effect(
                        "unknown",
                        "unknown",
                        f"{id} was cut off, and may have done part of its work. It runs again.",
                    ),
                )
                for id, name in self.cut.items()
            ),
        ]

    def advance(self) -> None:
        until = time.monotonic() + _TURN
        while time.monotonic() < until:
            old, pending = self.to_undo()
            service = old or (self.new.service if self.new else None)
            if service is None:
                return self._conclude()
            steps = service.undeploy.steps if old else service.deploy.steps
            if not old and self.new:
                pending = [own for own in steps if not self.ledger.is_done(own, self.new)]
                self.rows = {
                    own.id: Progress("unchanged", owner=str(own.instance)) for own in steps
                } | self.rows
            for own in pending:
                if self.rows.get(own.id, Progress("unchanged")).status == "unchanged":
                    self.rows[own.id] = Progress("waiting", owner=str(own.instance))
            failed = next((own for own in pending if self.rows[own.id].status == "failed"), None)
            if (failed or self.run.cancelling) and not self.running:
                return self._stop(failed)
            if not pending:
                return self._conclude()
            if not self._turn(
                service,
                steps,
                set(pending),
                undoing=bool(old),
                may_start=not (failed or self.run.cancelling),
            ):
                break
        return self.save(wait=0 if time.monotonic() > until else 1)

    def _turn(
        self,
        service: Service,
        steps: list[Step],
        pending: set[Step],
        *,
        undoing: bool,
        may_start: bool,
    ) -> bool:
        """Start all that is ready, then look at all that runs. True if a step has ended."""
        held, active, moved = set[Step](), [], False
        for own in steps:
            is_ready = held.isdisjoint(own.after)
            if own in pending and is_ready and may_start and own.id not in self.running:
                if self.new and not undoing:
                    self.ledger.begin(own, self.new, self.run.id)
                self.rows[own.id] = Progress(
                    "in_progress", started=timezone.now().isoformat(), owner=str(own.instance)
                )
                if own.scripts:
                    self._start(service, own)
                else:
                    self._end(own, Outcome("ended", 0, "", {}), undoing)
                    moved = True
                    continue
            active += [own] * (own.id in self.running)
            if own in pending or not is_ready:
                held.add(own)
        for own in active:
            outcome = self.machine(own).look(
                self.running[own.id]["folder"], 0 if moved else 0.5 / len(active)
            )
            if outcome.state == "absent":  # its worker died between recording and starting it
                self._start(service, own)
            elif outcome.state != "running":
                self._end(own, outcome, undoing, service)
                self.save()
                moved = True
        return moved

    def _start(self, service: Service, step: Step) -> None:
        connection = self.machine(step)
        digest = hashlib.sha256(step.id.encode()).hexdigest()[:16]
        folder = f"{self.deployment.mark.hex}/{self.run.id}-{digest}"
        files = packing.files_for(
            service, step, connection.folder(folder), lambda *own: self._attribute(service, *own)
        )
        self.running[step.id] = {
            "machine": connection.machine.name,
            "folder": folder,
            "instance": str(step.instance),
        }
        self._tell(step, "IN_PROGRESS", f"On {connection.machine.name}.")
        self.save()
        connection.start(folder, files)

    def _tell(self, step: Step, status: str, reason: str, log: str = "") -> None:
        id = hashlib.sha256(f"{step.id} {status}".encode()).hexdigest()
        self.events.append(
            Event(
                run=self.run,
                cloud_id=id,
                time=timezone.now(),
                resource=step.id,
                status=status,
                reason=reason,
                log=self.job.scrub(log),
            )
        )

    def _end(
        self, step: Step, outcome: Outcome, undoing: bool, service: Service | None = None
    ) -> None:
        self.running.pop(step.id, None)
        returned = (
            {
                name: target
                for target, (maker, name) in service.deploy.sources.items()
                if maker is step
            }
            | step.outputs
            if service and not undoing
            else {}
        )
        reason = ""
        if outcome.state == "lost":
            reason, self.cut[step.id] = (
                "It was cut off, and may have done part of its work.",
                str(step.instance),
            )
        elif outcome.code:
            timed_out = outcome.code in packing.TIMED_OUT
            reason = (
                f"It was killed, or did not end within {step.timeout} s."
                if timed_out
                else f"It ended with exit code {outcome.code}."
            )
        elif missing := returned.keys() - outcome.outputs.keys():
            reason = f"It wrote nothing to $heat_outputs_path.{min(missing)}."
        elif undoing:
            self.ledger.undo(step)
        elif self.new:
            self.ledger.finish(step, self.new)
            for name, (thing, word) in returned.items():
                self.ledger.attributes.setdefault(str(owner_of(thing)), {})[f"{thing} {word}"] = (
                    outcome.outputs[name]
                )
        status = "failed" if reason else "deleted" if undoing else "complete"
        self.rows[step.id] = self.rows[step.id]._replace(
            status=status, reason=reason, ended=timezone.now().isoformat()
        )
        if step.scripts:
            self._tell(step, "FAILED" if reason else "COMPLETE", reason, outcome.log)

    def _attribute(self, service: Service, thing: Thing, name: str) -> Any:
        owner = owner_of(thing)
        known = self.ledger.attributes.get(str(owner), {}).get(f"{thing} {name}")
        if known is None and name in ("private_address", "public_address", "ip_address") and owner:
            held = self.deployment.machines.get(str(machine_of(owner)))
            known = next((own["host"] for own in self.target.machines if own["name"] == held), None)
        return service.world.property(thing, name, "attributes") if known is None else known

    def _stop(self, failed: Step | None) -> None:
        self.save()
        if failed is None:
            return self.job.give_up("Cancelled. The steps that had started have ended.")
        module, node = failed.scripts[0].written
        message = (
            f"{failed} failed. {self.rows[failed.id].reason} Its log is under Events. "
            "A retry resumes here."
        )
        return self.job.give_up(message, file=module.path, line=module.source.document.line(node))

    def _conclude(self) -> None:
        self.ledger.conclude(self.run.id)
        outputs = []
        for name, (value, _) in self.new.service.outputs.items() if self.new else ():
            service = self.new.service  # type: ignore[union-attr]
            hidden = any(own.function == "get_input" for own in deferred_in(value))
            try:
                shown = (
                    MASK
                    if hidden
                    else service.world.settle(
                        value, lambda *own, s=service: self._attribute(s, *own)
                    )
                )
                outputs.append({"name": name, "value": self.job.scrub(shown), "error": ""})
            except InputError as error:
                outputs.append({"name": name, "value": None, "error": self.job.scrub(str(error))})
        kept = {
            name: own
            for name, own in self.deployment.machines.items()
            if name in self.ledger.instances
        }
        for name in set(self.deployment.machines.values()) - set(kept.values()):
            with suppress(InputError):
                machines.connect(self.target, name).remove(self.deployment.mark.hex)
        self.deployment.machines = kept
        with transaction.atomic():
            self.save()
            self.job.succeed(
                "The service is up." if self.new else "The service is removed from its machines.",
                outputs,
            )
