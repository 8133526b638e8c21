"""The Celery application. Its messages only wake a run; the database holds the truth."""

import logging
import os
import threading
from collections.abc import Callable

from celery import Celery
from celery.signals import worker_ready
from django.db import close_old_connections

Job = Callable[[], None]

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "designer.settings")
app = Celery("hotplate", include=["designer.runs.tasks", "designer.notices.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    # A sender gives up at once, since a sweeper sends again. By default kombu keeps a request
    # waiting for six seconds on a broker that is down, and for ever on a Redis that is silent.
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 4, "socket_timeout": 10},
    task_publish_retry=False,
    broker_connection_max_retries=None,  # a worker outlasts any outage
)


def every(seconds: float) -> Callable[[Job], Job]:
    """Run in each worker, on a thread of its own. Celery's beat would need another process."""

    def register(job: Job) -> Job:
        def forever() -> None:
            while not threading.Event().wait(seconds):
                try:
                    job()
                except Exception:
                    logging.getLogger(job.__module__).exception("The database or broker is away")
                    close_old_connections()
                    threading.Event().wait(5)

        def start(**_more: object) -> None:
            threading.Thread(target=forever, daemon=True).start()

        worker_ready.connect(start, weak=False, dispatch_uid=f"{job.__module__}.{job.__name__}")
        return job

    return register
