"""`hotplate validate`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from designer.cli import inputs, reports
from designer.cli.disk import as_posix
from designer.cli.inputs import Design
from designer.engine import dialects
from designer.engine.model.diagnostics import RULES
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    cloud = None
    if arguments.cloud:
        from designer.cli.cloud_cache import load

        cloud = load(arguments.cloud, refresh=arguments.refresh)
    if arguments.ignore:
        dialects.declare_rules()
    if unknown := set(arguments.ignore) - RULES.keys():
        raise InputError(f"There is no rule {min(unknown)}. `hotplate rules` lists them.")
    results, changed = [], set(map(_from_here, arguments.paths))
    for label, (files, root, environments, ignore) in _designs(arguments):
        found = dialects.check(
            files, root, environments, cloud=cloud, ignore=ignore + arguments.ignore,
            variables=inputs.pairs(arguments.var),
        )  # fmt: skip
        touched = {root, *environments, *found.run.reachable, *found.run.missing}
        if not arguments.affected or touched & changed:
            results.append(reports.Result(label, found.diagnostics, files))
    sys.stdout.write(reports.FORMATS[arguments.format](results, arguments.verbose))
    failing = ("error", "warning") if arguments.strict else ("error",)
    return any(own.severity in failing for result in results for own in result.diagnostics)


def _from_here(path: str) -> str:
    return as_posix(os.path.relpath(path))


def _designs(arguments: Namespace) -> list[tuple[str, Design]]:
    if arguments.affected:
        return [
            (own.root, own) for own in inputs.designs(".", arguments.environment, required=False)
        ]
    return [
        (path if os.path.isfile(path) and len(found) == 1 else design.root, design)
        for path in arguments.paths
        for found in [inputs.designs(path, arguments.environment)]
        for design in found
    ]
