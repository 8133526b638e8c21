"""One step of a run, under a lease, as a driver sees it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from designer.accounts.models import AuditEntry
from designer.accounts.sealing import seal, unseal
from designer.engine.hot import launch, submission
from designer.engine.hot.check import Analysis, check
from designer.engine.hot.stack import Stack
from designer.engine.model.words import words_in
from designer.engine.source.limits import InputError
from designer.runs import services, targets
from designer.runs.launches import MASK
from designer.runs.models import Deployment, Event, Run, Target
from designer.runs.progress import Progress

LEASE = timedelta(seconds=15)
"""Renewed while its worker lives, so a run waits no longer than this for one that has died."""
_held: set[Job] = set()


class LeaseLostError(Exception):
    pass


def renew_leases() -> None:
    for job in list(_held):
        job.mine.filter(leased=True).update(due=timezone.now() + LEASE)


def parameters_of(run: Run) -> dict[str, Any]:
    return dict(unseal(run.sealed_values)["heat" if run.compiled else "all"])


class Job:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.deployment = run.deployment
        self.version = run.version
        self._analyses: dict[int, Any] = {}
        self.mine = Run.objects.filter(id=run.id, fence=run.fence, status=Run.Status.RUNNING)

    @classmethod
    def claim(cls, run_id: int) -> Job | None:
        now = timezone.now()
        with transaction.atomic():
            due = Run.objects.filter(id=run_id, status=Run.Status.RUNNING, due__lte=now)
            if not due.update(due=now + LEASE, fence=F("fence") + 1, leased=True):
                return None
            rows = Run.objects.select_related("deployment__target", "version__design")
            large = "deployment__target__facts", "version__identities", "version__positions"
            return cls(rows.defer(*large).get(id=run_id))

    def __enter__(self) -> None:
        _held.add(self)

    def __exit__(self, *_error: object) -> None:
        _held.discard(self)

    @cached_property
    def values(self) -> dict[str, Any]:
        return parameters_of(self.run)

    def analysis_of(self, run: Run) -> Any:
        """Of what Heat gets, if that is the target."""
        if run.id not in self._analyses:
            is_hot = run.compiled or not services.is_tosca(run.version)
            self._analyses[run.id] = (
                check(*services.for_heat(run.version, run.compiled), values=parameters_of(run))
                if is_hot
                else services.of_run(run).world.analysis
            )
        return self._analyses[run.id]

    @property
    def analysis(self) -> Analysis:
        return self.analysis_of(self.run)  # type: ignore[no-any-return]

    @property
    def stack(self) -> Stack:
        if self.analysis.stack is None:
            raise InputError(f"{self.version} cannot be read.")
        return self.analysis.stack

    @cached_property
    def earlier(self) -> list[Run]:
        """The runs whose inputs the stack may hold: the last good one, and each attempt since."""
        found = []
        for own in self.deployment.runs.filter(id__lt=self.run.id, submitted=True).iterator(10):
            found.append(own)
            if own.status == Run.Status.SUCCEEDED:
                break
        return found

    @cached_property
    def _secrets(self) -> re.Pattern[str]:
        found = {
            word for own in (self.run, *self.earlier) for word in _secrets_in(self.analysis_of(own))
        }
        found |= set(targets.secrets_of(self.deployment.target))
        spellings = found | {write(own)[1:-1] for own in found for write in (repr, json.dumps)}
        # A short value is masked only as a whole word, or it would shred every message.
        parts = [
            re.escape(own) if len(own) > 3 else rf"\b{re.escape(own)}\b"
            for own in sorted(spellings, key=len, reverse=True)
        ]
        return re.compile("|".join(parts) or "(?!)")

    def scrub(self, value: Any) -> Any:
        """Clouds repeat values in their messages and outputs."""
        if isinstance(value, dict):
            return {self.scrub(key): self.scrub(own) for key, own in value.items()}
        if isinstance(value, list):
            return [self.scrub(own) for own in value]
        if not isinstance(value, str) or not value:
            return value
        # PostgreSQL stores no zero byte, and no database stores half a surrogate pair.
        return self._secrets.sub(MASK, value).replace("\0", "").encode(errors="replace").decode()

    def record(
        self, deployment: dict[str, Any] | None = None, events: Sequence[Event] = (), **fields: Any
    ) -> None:
        """Raises LeaseLostError if another worker has the run, or it was cancelled."""
        with transaction.atomic():
            if deployment:
                Deployment.objects.filter(id=self.deployment.id).update(**deployment)
            if not self.mine.update(**fields):
                raise LeaseLostError
            Event.objects.bulk_create(events, ignore_conflicts=True)

    def submit(self, **fields: Any) -> None:
        """From here on the cloud may hold this run's inputs."""
        run, changes = self.run, {}
        if run.action != Run.Action.DELETE:
            state = "creating" if run.action == Run.Action.CREATE else "updating"
            changes = _inputs(run) | {"state": state}
        run.submitted = True
        self.record(changes, step="submitting", submitted=True, progressed=timezone.now(), **fields)

    def wait(self, seconds: float, deployment: dict[str, Any] | None = None, **fields: Any) -> None:
        fields = {"message": "", "failing_since": None, "stalled": False, "leased": False} | fields
        self.record(deployment, due=timezone.now() + timedelta(seconds=seconds), **fields)

    @property
    def failing_for(self) -> timedelta:
        now = timezone.now()
        return now - (self.run.failing_since or now)

    def try_again(self, error: Exception) -> None:
        seconds = self.failing_for.total_seconds()
        self.wait(
            min(30, 2 + seconds / 4),
            message=f"Trying again. {self.scrub(str(error))}",
            failing_since=self.run.failing_since or timezone.now(),
            stalled=seconds > settings.STALL_SECONDS,
        )

    def succeed(
        self,
        message: str,
        outputs: list[dict[str, Any]] | None = None,
        deployment: dict[str, Any] | None = None,
        **fields: Any,
    ) -> None:
        state = Deployment.State.ACTIVE
        if self.run.action == Run.Action.DELETE:
            state = Deployment.State.DELETED
        elif self.deployment.target.kind == Target.Kind.REHEARSAL:
            state = Deployment.State.REHEARSED
        changes: dict[str, Any] = {
            "state": state,
            "sealed_outputs": seal(outputs) if outputs else "",
        }
        changes |= {"drift_due": None} if state == Deployment.State.DELETED else {}
        self._finish(Run.Status.SUCCEEDED, message, changes | (deployment or {}), **fields)

    def fail(self, reason: str, *, rolled_back: bool = False, **fields: Any) -> None:
        message, file, line, resource = submission.blame(self.stack, self.scrub(reason))
        if self.run.compiled:
            line = self.run.compiled["owners"].get(resource, ["", 0])[1]
            file = self.version.root * bool(line)
        if resource and "resources" not in fields:
            failed = Progress("failed", message)._asdict()
            fields["resources"] = self.run.resources | {resource: failed}
        good = rolled_back and self.earlier and self.earlier[0].status == Run.Status.SUCCEEDED
        changes = _inputs(self.earlier[0]) | {"state": "active"} if good else None
        self.give_up(message, changes, file=file, line=line, **fields)

    def give_up(
        self, message: str, deployment: dict[str, Any] | None = None, **fields: Any
    ) -> None:
        """A stack that was not touched stays as it was."""
        touched = self.run.submitted or self.run.action != Run.Action.UPDATE
        status = Run.Status.CANCELLED if self.run.cancelling else Run.Status.FAILED
        self._finish(
            status, message, deployment or ({"state": "failed"} if touched else {}), **fields
        )

    def _finish(self, status: str, message: str, deployment: dict[str, Any], **fields: Any) -> None:
        own = self.deployment
        fields |= {"step": "done", "finished": timezone.now(), "stalled": False}
        with transaction.atomic():
            self.record(deployment, status=status, message=message, **fields)
            subject = f"{self.run.action} of {own.name} on {own.target}"
            AuditEntry.record(
                self.run.user, own.target.project_id, f"run.{status}", subject, own.link
            )


def _secrets_in(analysis: Any) -> list[str]:
    if isinstance(analysis, Analysis):
        return launch.secrets(analysis.stack) if analysis.stack else []
    world = analysis.by_default.world
    return words_in([world.secret(name) for name in world.hidden])


def _inputs(run: Run) -> dict[str, Any]:
    given = seal(unseal(run.sealed_values)["given"])
    return {"version": run.version_id, "values": run.values, "sealed_values": given}
