"""Start a run's steps on their machines, see how they end, and keep that in the ledger."""

from __future__ import annotations

import hashlib
from functools import partial
from typing import Any

from django.utils import timezone

from designer.accounts.sealing import seal, unseal
from designer.clouds.ssh import Connection, Outcome
from designer.engine.tosca.running import packing
from designer.engine.tosca.running.ledger import Digests, Ledger
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.running.world import machine_of, owner_of
from designer.engine.tosca.things import Thing
from designer.runs import machines
from designer.runs.job import Job
from designer.runs.models import Event
from designer.runs.progress import Progress

_ADDRESSES = ("private_address", "public_address", "ip_address")


class Performer:
    def __init__(self, job: Job, new: Digests | None) -> None:
        """`new` is what is to be deployed. A deletion has none."""
        self.job, self.new, self.deployment = job, new, job.deployment
        sealed = self.deployment.sealed_ledger
        self.ledger = Ledger(unseal(sealed) if sealed else {})
        self.running: dict[str, dict[str, Any]] = self.ledger.state.setdefault("running", {})
        """Each step that may be on its way: its `machine`, `folder` and `instance`."""
        self.cut: dict[str, str] = self.ledger.state.setdefault("cut", {})
        """Steps whose end nobody saw, with their instances."""
        self.rows = {name: Progress(**own) for name, own in job.run.resources.items()}
        self._events: list[Event] = []

    def save(self, wait: float | None = None, **fields: Any) -> None:
        changes = {"sealed_ledger": seal(self.ledger.state), "machines": self.deployment.machines}
        fields["events"] = self._events
        fields["resources"] = {name: own._asdict() for name, own in self.rows.items()}
        if self._events:
            fields["progressed"] = timezone.now()
        if wait is None:
            self.job.record(changes, **fields)
        else:
            self.job.wait(wait, changes, **fields)
        self._events = []

    def turn(self, service: Service, pending: set[Step], *, undoing: bool, may_start: bool) -> bool:
        """Start all that is ready, then look at all that runs. True if a step has ended."""
        held, active, moved = set[Step](), [], False
        for own in (service.undeploy if undoing else service.deploy).steps:
            is_ready = held.isdisjoint(own.after)
            if own in pending and is_ready and may_start and own.id not in self.running:
                if self.new and not undoing:
                    self.ledger.begin(own, self.new, self.job.run.id)
                self.rows[own.id] = Progress(
                    "in_progress", started=timezone.now().isoformat(), owner=str(own.instance)
                )
                if not own.scripts:
                    self._end(own, Outcome("ended", 0, "", {}), {}, undoing)
                    moved = True
                    continue
                self._start(service, own)
            if own.id in self.running:
                active.append(own)
            if own in pending or not is_ready:
                held.add(own)
        for own in active:
            patience = 0 if moved else 0.5 / len(active)
            outcome = self._machine(own).look(self.running[own.id]["folder"], patience)
            if outcome.state == "absent":  # its worker died between recording and starting it
                self._start(service, own)
            elif outcome.state != "running":
                self._end(own, outcome, {} if undoing else _outputs_of(service, own), undoing)
                self.save()
                moved = True
        return moved

    def attribute(self, service: Service, thing: Thing, name: str) -> Any:
        owner = owner_of(thing)
        known = self.ledger.attributes.get(str(owner), {}).get(f"{thing} {name}")
        if known is None and name in _ADDRESSES and owner:
            held = self.deployment.machines.get(str(machine_of(owner)))
            listed = self.deployment.target.machines
            known = next((own["host"] for own in listed if own["name"] == held), None)
        return service.world.property(thing, name, "attributes") if known is None else known

    def _machine(self, step: Step) -> Connection:
        return machines.connect(self.deployment.target, self.deployment.machines[str(step.machine)])

    def _start(self, service: Service, step: Step) -> None:
        connection = self._machine(step)
        digest = hashlib.sha256(step.id.encode()).hexdigest()[:16]
        folder = f"{self.deployment.mark.hex}/{self.job.run.id}-{digest}"
        read = partial(self.attribute, service)
        files = packing.files_for(service, step, connection.folder(folder), read)
        machine, instance = connection.machine.name, str(step.instance)
        self.running[step.id] = {"machine": machine, "folder": folder, "instance": instance}
        self._tell(step, "IN_PROGRESS", f"On {machine}.")
        self.save()
        connection.start(folder, files)

    def _end(
        self, step: Step, outcome: Outcome, outputs: dict[str, tuple[Thing, str]], undoing: bool
    ) -> None:
        self.running.pop(step.id, None)
        reason = ""
        if outcome.state == "lost":
            reason = "It was cut off, and may have done part of its work."
            self.cut[step.id] = str(step.instance)
        elif outcome.code in packing.TIMED_OUT:
            reason = f"It was killed, or did not end within {step.timeout} s."
        elif outcome.code:
            reason = f"It ended with exit code {outcome.code}."
        elif missing := outputs.keys() - outcome.outputs.keys():
            reason = f"It wrote nothing to $heat_outputs_path.{min(missing)}."
        elif undoing:
            self.ledger.undo(step)
        elif self.new:
            self.ledger.finish(step, self.new)
            for name, (thing, word) in outputs.items():
                known = self.ledger.attributes.setdefault(str(owner_of(thing)), {})
                known[f"{thing} {word}"] = outcome.outputs[name]
        status = "failed" if reason else "deleted" if undoing else "complete"
        self.rows[step.id] = self.rows[step.id]._replace(
            status=status, reason=reason, ended=timezone.now().isoformat()
        )
        if step.scripts:
            self._tell(step, "FAILED" if reason else "COMPLETE", reason, outcome.log)

    def _tell(self, step: Step, status: str, reason: str, log: str = "") -> None:
        event = Event(
            run=self.job.run, cloud_id=hashlib.sha256(f"{step.id} {status}".encode()).hexdigest(),
            time=timezone.now(), resource=step.id, status=status, reason=reason,
            log=self.job.scrub(log),
        )  # fmt: skip
        self._events.append(event)


def _outputs_of(service: Service, step: Step) -> dict[str, tuple[Thing, str]]:
    """The attribute that each output of a script sets."""
    sources = service.deploy.sources.items()
    return {name: target for target, (maker, name) in sources if maker is step} | step.outputs
