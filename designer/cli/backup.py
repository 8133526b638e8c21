"""`hotplate backup`: gzipped JSON lines, a header and then a row each, for any database."""

from __future__ import annotations

import gzip
import json
import os
from argparse import Namespace
from typing import Any

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from designer.cli import site

FORMAT = 1
_APPS = ("accounts", "designs", "notices", "runs", "reviews", "account", "socialaccount")


def models_at(migrations: list[Any]) -> dict[str, Any]:
    """As they were after these migrations, so that a backup outlives the code that wrote it."""
    state = MigrationLoader(connection).project_state([tuple(own) for own in migrations])
    found = state.apps.get_models(include_auto_created=True)
    return {
        own._meta.label: own
        for own in found
        if own._meta.app_label in _APPS and own.__name__ != "SetupLink"
    }


def run(arguments: Namespace) -> int:
    site.set_up()
    applied, partial = site.applied_migrations(), f"{arguments.file}.partial"
    if not applied:
        raise OSError("There is no database here. Set HOTPLATE_HOME or HOTPLATE_DATABASE_URL.")
    # One snapshot. SQLite's default here would also shut out every writer meanwhile.
    setattr(connection, "transaction_mode", "DEFERRED")  # noqa: B010
    with gzip.open(partial, "wt", compresslevel=3) as stream, transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        print(json.dumps({"format": FORMAT, "migrations": applied}), file=stream)
        for label, model in models_at(applied).items():
            fields = model._meta.concrete_fields
            for row in model._base_manager.iterator(100):
                values = {
                    own.attname: own.value_to_string(row)
                    for own in fields
                    if own.value_from_object(row) is not None
                }
                print(json.dumps([label, values]), file=stream)
    os.replace(partial, arguments.file)
    print("Written. It does not hold the encryption key: keep a copy of that elsewhere.")
    return 0
