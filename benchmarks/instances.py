"""Planning TOSCA as its counts grow."""

from __future__ import annotations

from benchmarks.processes import whole_process
from tests.support.designs import ROOT


def run() -> None:
    for size in (10, 1000, 10_000):  # each application and each shard has its machine
        counts = ("--set", f"applications={size * 2 // 5 - 1}", "--set", f"shards={size // 10}")
        plan = ("plan", "--format", "json", ROOT / "examples/tosca-shop", *counts)
        seconds = min(whole_process(*plan) for _ in range(3))
        print(f"  plan, {size} instances: {seconds:.2f} s")
