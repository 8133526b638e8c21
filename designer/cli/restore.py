"""`hotplate restore`."""

from __future__ import annotations

import gzip
import json
import zlib
from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from designer.cli import backup, site
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    site.set_up()
    try:
        with gzip.open(arguments.file, "rt") as stream:
            rows = map(json.loads, stream)
            _load(_prepare(next(rows)), rows)
    except (
        EOFError,
        KeyError,
        TypeError,
        StopIteration,
        gzip.BadGzipFile,
        json.JSONDecodeError,
        UnicodeError,
        zlib.error,
    ) as error:
        raise InputError(
            f"{arguments.file} is not a whole backup. Nothing was restored."
        ) from error
    site.migrate()
    print("Restored.")
    return 0


def _prepare(header: dict[str, Any]) -> dict[str, Any]:
    executor, wanted = MigrationExecutor(connection), [tuple(own) for own in header["migrations"]]
    if header["format"] > backup.FORMAT or not set(wanted) <= executor.loader.graph.nodes.keys():
        raise InputError("A later Hotplate wrote this backup. Upgrade to restore it.")
    applied = site.applied_migrations()
    used = applied and any(own._base_manager.exists() for own in backup.models_at(applied).values())
    if used:
        raise InputError("This database is in use. Restore into an empty one.")
    executor.migrate(list({app: (app, name) for app, name in wanted}.values()))
    return backup.models_at(wanted)


@transaction.atomic
def _load(models: dict[str, Any], rows: Iterator[Any]) -> None:
    for label, group in groupby(rows, lambda own: own[0]):
        model, fields = models[label], models[label]._meta.concrete_fields
        for field in fields:
            field.auto_now = field.auto_now_add = False
        made = (
            model(
                **{
                    f.attname: f.to_python(own[f.attname]) if f.attname in own else None
                    for f in fields
                }
            )
            for _, own in group
        )
        while batch := list(islice(made, 100)):
            model._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
