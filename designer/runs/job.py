"""One step of a run, under a lease, as a driver sees it."""

from __future__ import annotations

import re
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from designer.accounts.sealing import seal, unseal
from designer.designs import storage
from designer.engine.hot import launch, submission
from designer.engine.hot.check import check
from designer.engine.hot.stack import Stack
from designer.runs import targets
from designer.runs.models import Deployment, Run, Target

LEASE = timedelta(seconds=180)
MASK = "******"


class LeaseLostError(Exception):
    pass


class Job:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.deployment = run.deployment
        self.version = self.deployment.version

    @classmethod
    def claim(cls, run_id: int) -> Job | None:
        now = timezone.now()
        with transaction.atomic():
            due = Run.objects.filter(id=run_id, status=Run.Status.RUNNING, due__lte=now)
            if not due.update(due=now + LEASE, fence=F("fence") + 1):
                return None
            related = "deployment__target", "deployment__version__design"
            return cls(
                Run.objects.select_related(*related)
                .defer("deployment__target__facts")
                .get(id=run_id)
            )

    @cached_property
    def values(self) -> dict[str, Any]:
        return dict(unseal(self.deployment.sealed_values))

    @cached_property
    def stack(self) -> Stack:
        version = self.version
        stack = check(
            storage.files_of(version), version.root, version.environments, values=self.values
        ).stack
        assert stack is not None, "it was checked before the run began"
        return stack

    @cached_property
    def _secrets(self) -> re.Pattern[str]:
        found = {*launch.secrets(self.stack), *targets.secrets_of(self.deployment.target)}
        spellings = found | {repr(own)[1:-1] for own in found}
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
        return self._secrets.sub(MASK, value) if isinstance(value, str) and value else value

    def record(self, deployment: dict[str, Any] | None = None, **fields: Any) -> None:
        """Raises LeaseLostError if another worker has the run, or it was cancelled."""
        with transaction.atomic():
            # The deployment first, as `delete_stack` locks them in that order.
            if deployment:
                Deployment.objects.filter(id=self.deployment.id).update(**deployment)
            mine = Run.objects.filter(
                id=self.run.id, fence=self.run.fence, status=Run.Status.RUNNING
            )
            if not mine.update(**fields):
                raise LeaseLostError

    def begin(self, step: str) -> None:
        self.record(step=step, due=timezone.now() + LEASE)

    def wait(self, seconds: float, deployment: dict[str, Any] | None = None, **fields: Any) -> None:
        fields = {"message": "", "failing_since": None} | fields
        self.record(deployment, due=timezone.now() + timedelta(seconds=seconds), **fields)

    def succeed(
        self, message: str, outputs: list[dict[str, Any]] | None = None, **fields: Any
    ) -> None:
        state = Deployment.State.ACTIVE
        if self.run.action == Run.Action.DELETE:
            state = Deployment.State.DELETED
        elif self.deployment.target.kind == Target.Kind.REHEARSAL:
            state = Deployment.State.REHEARSED
        changes = {"state": state, "sealed_outputs": seal(outputs) if outputs else ""}
        self.record(
            changes,
            status=Run.Status.SUCCEEDED,
            step="done",
            message=message,
            finished=timezone.now(),
            **fields,
        )

    def fail(self, reason: str, **fields: Any) -> None:
        message, file, line, resource = submission.blame(self.stack, self.scrub(reason))
        if resource and "resources" not in fields:
            fields["resources"] = self.run.resources | {
                resource: {"status": "failed", "reason": message}
            }
        self.give_up(message, file=file, line=line, **fields)

    def give_up(self, message: str, **fields: Any) -> None:
        changes = {"state": Deployment.State.FAILED}
        self.record(
            changes, status=Run.Status.FAILED, message=message, finished=timezone.now(), **fields
        )
