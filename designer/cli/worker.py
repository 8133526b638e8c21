"""`hotplate worker`."""

from __future__ import annotations

from argparse import Namespace

from designer.cli import site
from designer.runs.worker import work


def run(_arguments: Namespace) -> int:
    site.set_up()
    site.migrate()
    work()
    return 0
