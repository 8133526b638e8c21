"""Set Django up for a command that works on this machine's database."""

from __future__ import annotations

import os

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from designer.engine.source.limits import InputError

_MIGRATING = 0x486F7470


def set_up() -> None:
    os.umask(0o077)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "designer.settings")
    django.setup()


def applied_migrations() -> list[tuple[str, str]]:
    """Django would carry on with a later release's tables, and a backup would lack columns."""
    loader = MigrationLoader(connection)
    known = {*loader.disk_migrations}
    known |= {own for each in loader.disk_migrations.values() for own in each.replaces}
    applied = {own for own in loader.applied_migrations if own[0] in loader.migrated_apps}
    if applied - known:
        raise InputError("A later Hotplate has used this database. Upgrade, or restore a backup.")
    return sorted(applied & loader.graph.nodes.keys())


def migrate() -> None:
    """Several processes may start at once. PostgreSQL makes them take turns."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
    applied_migrations()
    call_command("migrate", verbosity=0)
    connection.close()
