"""Wake runs, and take one step of each. No task waits, so a long run holds no worker."""

from __future__ import annotations

import logging
import traceback
from contextlib import suppress
from datetime import timedelta
from importlib import import_module

from django.db import InterfaceError, OperationalError
from django.db.models import F, Q
from django.utils import timezone

from designer.celery import app, every
from designer.engine.source.limits import InputError
from designer.runs import drift
from designer.runs.job import Job, LeaseLostError, renew_leases
from designer.runs.models import Run, Target

_RESEND = timedelta(seconds=10)
_DRIVERS = {
    Target.Kind.REHEARSAL: "rehearsal",
    Target.Kind.OPENSTACK: "heat",
    Target.Kind.SSH: "ssh",
}
log = logging.getLogger(__name__)


@app.task
def advance(run_id: int) -> None:
    job = Job.claim(run_id)
    if job is None:
        return
    driver = _DRIVERS[Target.Kind(job.deployment.target.kind)]
    with job, suppress(LeaseLostError):
        try:
            import_module(f"designer.runs.drivers.{driver}").step(job)
        except InputError as error:
            job.give_up(_masked(job, str(error)))
        except (LeaseLostError, InterfaceError, OperationalError):
            raise  # the database was away or busy: the lease ends, and the step is taken again
        except Exception as error:  # noqa: BLE001 - a run must end, whatever goes wrong
            # Without the exception's own text, which could hold a secret.
            place = "".join(traceback.format_tb(error.__traceback__))
            log.error("Run %s failed with %s\n%s", run_id, type(error).__name__, place)
            job.give_up("Hotplate failed unexpectedly. The server's log says where.")


def _masked(job: Job, message: str) -> str:
    try:
        return str(job.scrub(message))
    except InputError as error:  # the secrets cannot be read, which is the deeper fault
        return str(error)


def wake(run_id: int) -> None:
    advance.delay(run_id)


@every(0.25)
def sweep() -> None:
    """A lost message only delays a run: it is sent again."""
    now = timezone.now()
    unsent = Q(woken__lt=F("due")) | Q(woken__lt=now - _RESEND)
    ids = list(
        Run.objects.filter(unsent, status=Run.Status.RUNNING, due__lte=now).values_list(
            "id", flat=True
        )
    )
    if ids:
        Run.objects.filter(id__in=ids).update(woken=now)
    for run_id in ids:
        wake(run_id)


every(3)(renew_leases)


@app.task
def check_drift(deployment_id: int) -> None:
    drift.check(deployment_id)


@every(1)
def sweep_drift() -> None:
    for id in drift.claim_due():
        check_drift.delay(id)
