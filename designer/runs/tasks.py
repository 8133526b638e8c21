"""Wake runs, and take one step of each. No task waits, so a long run holds no worker."""

from __future__ import annotations

import logging
import threading
import traceback
from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from typing import Any

from celery.signals import worker_ready
from django.db import close_old_connections
from django.db.models import F, Q
from django.utils import timezone

from designer.celery import app
from designer.engine.source.limits import InputError
from designer.runs.job import Job, LeaseLostError
from designer.runs.models import Run, Target

SWEEP_SECONDS = 0.25
_RESEND = timedelta(seconds=5)
_DRIVERS = {Target.Kind.REHEARSAL: "rehearsal", Target.Kind.OPENSTACK: "heat"}
log = logging.getLogger(__name__)


@app.task
def advance(run_id: int) -> None:
    job = Job.claim(run_id)
    if job is None:
        return
    driver = import_module(
        f"designer.runs.drivers.{_DRIVERS[Target.Kind(job.deployment.target.kind)]}"
    )
    with suppress(LeaseLostError):
        try:
            driver.step(job)
        except InputError as error:
            job.give_up(str(error))
        except LeaseLostError:
            raise
        except Exception as error:  # noqa: BLE001 - a run must end, whatever goes wrong
            # Without the exception's own text, which could hold a secret.
            place = "".join(traceback.format_tb(error.__traceback__))
            log.error("Run %s failed with %s\n%s", run_id, type(error).__name__, place)
            job.give_up("Hotplate failed unexpectedly. The server's log says where.")


def wake(run_id: int) -> None:
    advance.apply_async((run_id,), retry=False)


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


def _sweep_forever() -> None:
    while not threading.Event().wait(SWEEP_SECONDS):
        try:
            sweep()
        except Exception:
            log.exception("The sweeper could not reach the database or the broker")
            close_old_connections()
            threading.Event().wait(5)


@worker_ready.connect
def _start_sweeper(**_more: Any) -> None:
    threading.Thread(target=_sweep_forever, daemon=True).start()
