"""Before anything is built: quotas, Heat's own preview, and resources that have failed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from designer.clouds import facts
from designer.clouds.addresses import Json, stack_path
from designer.clouds.connection import CloudError
from designer.clouds.heat import Heat
from designer.engine.hot import catalogue
from designer.engine.hot.compare import effects
from designer.engine.hot.rules.size import usage
from designer.engine.model.changes import Effect
from designer.runs import drift, planning, targets
from designer.runs.job import Job
from designer.runs.models import Run

_DOUBT = (
    "Heat's preview would replace it, but also says that of unchanged resources that refer to"
    " others. The stack has failed or changed elsewhere, so we cannot rule it out."
)


def before_create(job: Job, heat: Heat, body: Json) -> None:
    _check_quotas(job, heat, [])
    heat.call("POST", "/stacks/preview", body)
    planning.may_go_on(job, planning.from_nothing(job))


def before_update(
    job: Job, heat: Heat, stack: Json, listed: dict[str, Json], method: str, body: Json
) -> bool:
    path, status = job.deployment.path, stack["stack_status"]
    if status.endswith("IN_PROGRESS"):
        raise CloudError(
            f"The stack is {status}, by something other than this run. Try later.", 409
        )
    _check_quotas(job, heat, job.earlier)
    changes = heat.call(method, f"{path}/preview", body)["resource_changes"]
    replaced = {own["resource_name"] for own in changes["replaced"]}
    doubtful = {name for name in replaced if _reads_others(job, name)}
    if doubtful and len(job.earlier) == 1 and drift.is_as_left(heat, job.deployment):
        changes["replaced"] = [
            own for own in changes["replaced"] if own["resource_name"] not in doubtful
        ]
    previewed = _previewed(changes, listed, doubtful)
    found = [*planning.predicted(job, job.earlier), *_failed(listed), *previewed]
    state = [
        [stack[key] for key in ("stack_status", "updated_time", "tags")],
        sorted(
            [name, own["physical_resource_id"], own["resource_status"], own["updated_time"] or ""]
            for name, own in listed.items()
        ),
    ]
    return planning.may_go_on(job, found, state)


def _reads_others(job: Job, name: str) -> bool:
    """Heat's preview cannot resolve references, and calls these replaced though nothing changed."""
    resource = job.stack.resources.get(name)
    return resource is not None and any(own.kind != "depends_on" for own in resource.uses)


def _loss(own: Json, impact: str, reason: str) -> Effect:
    kind = catalogue.find(own["resource_type"])
    lost = effects.of_losing(kind, {}) if kind and own["physical_resource_id"] else Effect()
    return Effect(impact, lost.disruption, f"{reason} {lost.reason}".strip())  # type: ignore[arg-type]


def _failed(listed: dict[str, Json]) -> Iterator[tuple[str, Effect]]:
    for name, own in listed.items():
        if own["resource_status"].endswith("FAILED") and not stack_path(own, "nested"):
            yield name, _loss(own, "replace", "It has failed, and Heat replaces what has failed.")


def _previewed(
    changes: Json, listed: dict[str, Json], doubtful: set[str]
) -> Iterator[tuple[str, Effect]]:
    """Heat's preview does not look into nested stacks reliably, so ours speaks for those."""
    for key, impact in (("replaced", "replace"), ("deleted", "delete")):
        for name in (own["resource_name"] for own in changes[key]):
            own = listed.get(name)
            if own and own["resource_status"] != "INIT_COMPLETE":
                if name in doubtful:
                    yield name, _loss(own, "unknown", _DOUBT)
                else:
                    yield name, _loss(own, impact, "Heat's preview says so.")
            elif key == "replaced":
                yield name, Effect("create")
    yield from ((own["resource_name"], Effect("create")) for own in changes["added"])


def _check_quotas(job: Job, heat: Heat, earlier: list[Run]) -> None:
    cloud, present = targets.cloud_of(job.deployment.target), Counter[str]()
    for stack in filter(None, (job.analysis_of(own).stack for own in earlier)):
        present |= usage(stack, cloud)
    more = usage(job.stack, cloud) - present
    del more["resources"]
    free = facts.free_quotas(heat.connection) if more else {}
    short = [
        f"{amount:,} more {what}, and {free[what]:,} are left"
        for what, amount in more.items()
        if amount > free.get(what, amount)
    ]
    if short:
        raise CloudError(f"The quota is too small. This needs {'; '.join(short)}.", 400)
