"""Many people typing at once, each in their own draft of one design."""

from __future__ import annotations

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import shapes
from benchmarks.cases import seconds
from benchmarks.rest import Draft
from tests.support.server import Server

PEOPLE, RESOURCES, SECONDS = 50, 50, 30


def run(home: Path, database: str) -> None:
    home.mkdir()
    server = Server(home, HOTPLATE_DATABASE_URL=database).create_administrator()
    try:
        design = server.design({shapes.ROOT: shapes.tiers(RESOURCES)})
        drafts = [Draft(server.colleague(f"p{n}", "editor"), design) for n in range(PEOPLE)]
        for label, some, pause in (
            ("one person", drafts[:1], 0.2),
            (f"{PEOPLE} people, an edit each second", drafts, 1.0),
            (f"{PEOPLE} people, with no pause", drafts, 0.0),
        ):
            with ThreadPoolExecutor(len(some)) as pool:
                each = pool.map(_type, some, range(len(some)), [pause] * len(some))
                times = [1000 * own for person in each for own in person]
            slow = statistics.quantiles(times, n=20)[-1]
            print(
                f"  {label}: {len(times) / SECONDS:.0f} edits a second,"
                f" median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms"
            )
        lost = sum(own.person.get(own.path)["texts"][shapes.ROOT] != own.text for own in drafts)
        print(f"  drafts that lost an edit: {lost}")
    finally:
        server.stop()


def _type(draft: Draft, seed: int, pause: float) -> list[float]:
    """Pauses are random, as people do not take turns. Any error ends the benchmark."""
    dice, end, times = random.Random(seed), time.monotonic() + SECONDS, []
    at = draft.text.index("echo ready") + len("echo ")
    while time.monotonic() + (wait := pause * dice.expovariate(1)) < end:
        time.sleep(wait)
        times.append(seconds(draft.type, at, dice.choice("abcdefghij")))
    return times
