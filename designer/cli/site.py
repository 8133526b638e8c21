"""Set Django up for a command that works on this machine's database."""

from __future__ import annotations

import os

import django
from django.core.management import call_command
from django.db import connection

_MIGRATING = 0x486F7470


def set_up() -> None:
    os.umask(0o077)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "designer.settings")
    django.setup()


def migrate() -> None:
    """Several processes may start at once. PostgreSQL makes them take turns."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
    call_command("migrate", verbosity=0)
    connection.close()
