"""`python -m benchmarks [PART]...`. docs/performance.md says what each part measures."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from benchmarks import archive, commands, crowd, instances, pages, peers, placement, rest, runs
from benchmarks.cases import Case
from benchmarks.shapes import SHAPES, one_file
from tests.support.server import Server

INTERFACES = {"commands": commands.run, "rest": rest.run, "browser": pages.run}
PARTS = [*INTERFACES, "archive", "crowd", "peers", "instances", "placement"]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("parts", nargs="*", default=PARTS, help=f"{', '.join(PARTS)} or runs")
parser.add_argument("--shape", action="append", choices=[*SHAPES, "mixed"])
parser.add_argument("--size", action="append", type=int, help="20, 1,000 and 10,000 by default")
parser.add_argument("--heat", help="a command that runs Heat's validation on a file")
parser.add_argument("--generator", help="a command that prints a template of {size} resources")
parser.add_argument("--database", action="append", default=[], help="a URL, besides SQLite")
parser.add_argument("--runs", type=int, default=200)
arguments = parser.parse_args()


def generated(size: int) -> str:
    return subprocess.check_output(shlex.split(arguments.generator.format(size=size)), text=True)


def show(timings: Iterable[tuple[str, str, float]]) -> None:
    """A row for each feature: its milliseconds at each size, and the growth to the last."""
    rows = defaultdict(list)
    for label, feature, seconds in timings:
        rows[label, feature].append(1000 * seconds)
    for (label, feature), times in rows.items():
        growth = f"{times[-1] / times[-2]:6.1f}x" if len(times) > 1 and times[-2] else ""
        cells = "".join(f"{own:8.0f}" for own in times)
        print(f"  {label:13}{feature:17}{cells} ms{growth}", flush=True)


def measure(part: str, server: Server) -> None:
    every = SHAPES | ({"mixed": one_file(generated)} if arguments.generator else {})
    shapes = {label: every[label] for label in arguments.shape or every}
    if part in INTERFACES:
        for label, shape in shapes.items():
            cases = (
                Case(server, label, shape, own) for own in arguments.size or (20, 1000, 10_000)
            )
            show((label, *own) for case in cases for own in INTERFACES[part](case))
    elif part == "peers":
        for label in shapes.keys() & {"tiers", "dense", "scripts", "mixed"}:
            print(f" {label}")
            if arguments.heat:
                peers.heat(Case(server, label, shapes[label], 1000), arguments.heat)
            peers.panning(Case(server, label, shapes[label], 5000))
    elif part == "crowd":
        for n, database in enumerate(["", *arguments.database]):
            print(f" {database or 'SQLite'}")
            crowd.run(server.home / f"crowd{n}", database)
    elif part == "archive":
        show(archive.run(server))
    elif part == "runs":
        runs.run(server, arguments.runs)
    else:
        {"instances": instances.run, "placement": placement.run}[part]()


os.environ["HOTPLATE_REQUESTS_PER_MINUTE"] = "1000000"  # one user stands for many here
for part in arguments.parts:
    print(f"\n{part}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder)).create_administrator()
        try:
            measure(part, server)
        finally:
            server.stop()
