"""`hotplate place`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import yaml

from designer.cli import inputs
from designer.cli.disk import Disk
from designer.cli.terminal import printable
from designer.engine import placing
from designer.engine.hot.placing import as_environment
from designer.engine.placement import inventory
from designer.engine.placement.deciding import decide, refusal
from designer.engine.placement.reports import VERDICTS, Domain
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    file = Disk().get(arguments.inventory)
    if file is None:
        raise InputError(f"{arguments.inventory} does not exist.")
    hosts = inventory.read(arguments.inventory, file)._replace(may_pin=not arguments.zones_only)
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    census = placing.census_of(
        files,
        root,
        environments,
        inputs.pairs(arguments.set),
        hosts.flavors,
        inputs.pairs(arguments.var),
    )
    if errors := census.errors() + census.unread:
        report = refusal(hosts.source, errors)
    else:
        report = decide(census.servers(hosts.flavors), census.policies, hosts, census.unknown)
    feasible = report.verdict in ("best", "found")
    if feasible and arguments.answer:
        Path(arguments.answer).write_text(yaml.safe_dump(as_environment(report.answer)), "utf-8")
    if arguments.format == "json":
        conflict = list(dict.fromkeys(own.resource for own in report.conflicts))
        print(
            json.dumps(
                {"feasible": feasible, "placement": report.hosts, "conflict": conflict}
                | report.as_json()
            )
        )
    else:
        found = [f"{own.file}:{own.line}: {own.message}" for own in report.conflicts + report.unmet]
        for line in (VERDICTS[report.verdict], *_tree(report.places, ""), *found, *report.unknown):
            print(printable(line))
    return int(not feasible)


def _tree(places: list[Domain], margin: str) -> Iterator[str]:
    for own in places:
        yield f"{margin}{own.level} {own.name}" + (
            "" if own.inside else f": {', '.join(own.servers)}"
        )
        yield from _tree(own.inside, margin + "  ")
