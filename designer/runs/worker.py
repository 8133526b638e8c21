"""A worker. The one that `hotplate serve` starts ends when its standard input closes."""

from __future__ import annotations

import os
import sys
import threading
import warnings

from designer.celery import app


def _follow_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)  # safe at any point: a run's state is in the database


def work() -> None:
    os.environ["C_FORCE_ROOT"] = os.environ["CELERY_SKIP_CHECKS"] = "1"
    warnings.filterwarnings("ignore", module="celery.platforms")  # it runs as the server does
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=threads", "--concurrency=10", *quiet])


if __name__ == "__main__":
    threading.Thread(target=_follow_parent, daemon=True).start()
    work()
