"""What a run will do, and whether someone must agree to it first."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from designer.designs import merging
from designer.engine import dialects
from designer.engine.model.changes import Disruption, Effect, Impact, gravity, worst
from designer.runs.job import Job
from designer.runs.models import Run


class Step(NamedTuple):
    node: str
    impact: Impact
    disruption: Disruption
    reason: str
    destructive: bool


def predicted(job: Job, earlier: Iterable[Run]) -> list[tuple[str, Effect]]:
    found = []
    for run in earlier:
        renamed = merging.renamed(run.version, job.version)
        found += [
            (own.node, Effect(own.impact, own.disruption, " ".join(own.reasons)))
            for own in dialects.compare(job.analysis_of(run), job.analysis, renamed).changes
        ]
    return found


def from_nothing(job: Job) -> list[tuple[str, Effect]]:
    built = job.stack.resources.items()
    return [(name, Effect("create")) for name, own in built if own.header.enabled is not False]


def may_go_on(job: Job, effects: list[tuple[str, Effect]], stack_state: Any = None) -> bool:
    """Records the plan. False if the run now waits for a confirmation of it."""
    by_node: dict[str, list[Effect]] = {}
    for node, effect in effects:
        by_node.setdefault(node, []).append(effect)
    totals = {node: worst(own) for node, own in sorted(by_node.items())}
    plan = [
        Step(node, *own[:2], job.scrub(own.reason), _is_destructive(own))._asdict()
        for node, own in sorted(totals.items(), key=lambda own: gravity(own[1]), reverse=True)
        if own.impact != "none"
    ]
    digest = hashlib.sha256(json.dumps([plan, stack_state]).encode()).hexdigest()
    if digest == job.run.confirmed or not any(own["destructive"] for own in plan):
        job.record(plan=plan, plan_digest=digest)
        return True
    again = "The stack has changed since the confirmation, which is void." * bool(job.run.confirmed)
    job.wait(
        0, plan=plan, plan_digest=digest, confirmed="", status=Run.Status.WAITING, message=again
    )
    return False


def _is_destructive(own: Effect) -> bool:
    return own.impact in ("replace", "delete", "unknown") or own.disruption in (
        "data-loss",
        "unknown",
    )
