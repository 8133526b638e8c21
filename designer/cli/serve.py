"""`hotplate serve`: migrate, then run the web server with a worker beside it."""

from __future__ import annotations

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from argparse import Namespace

from django.conf import settings
from waitress.server import create_server

from designer.cli import site
from designer.engine.source.limits import InputError

THREADS = 16
"""Each keeps a database connection. Most only wait, for a cloud or for the database."""


def run(arguments: Namespace) -> int:
    os.umask(0o077)
    from designer.wsgi import application

    family = socket.AF_INET6 if ":" in arguments.host else socket.AF_INET
    try:
        listener = socket.create_server((arguments.host, arguments.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {arguments.port} ({error}). Try --port."
        ) from error
    site.migrate()
    _announce(settings.PUBLIC_URL or f"http://localhost:{listener.getsockname()[1]}")
    if not arguments.no_worker:
        threading.Thread(target=_keep_worker, daemon=True).start()
    # Parsed files are many small objects that live long; looking through them often stalls typing.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=1000,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # the settings say which of them count
        # Above the API's limit, so that a request a little past it is told why.
        max_request_body_size=2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    ).run()
    print("Stopped.")
    return 0


def _announce(url: str) -> None:
    from designer.accounts.setup import new_link

    link = new_link()
    print(f"Hotplate is at {url}", flush=True)
    if link:
        print(f"Create the first administrator, once, at {url}{link}", flush=True)


def _keep_worker() -> None:
    """The worker ends when its stdin closes, so it never outlives this process."""
    while True:
        command = [sys.executable, "-P", "-m", "designer.runs.worker"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            code = worker.wait()
        print(f"The worker ended with status {code}. Starting another.", file=sys.stderr)
        threading.Event().wait(2)
