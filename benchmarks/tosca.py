"""Planning TOSCA as counts grow, and editing it as nodes do."""

from __future__ import annotations

import statistics
import time

from benchmarks.processes import whole_process
from tests.support.designs import ROOT
from tests.support.server import Server

_PAIR = """\
    machine_{n}:
      type: Compute
      capabilities: {{host: {{properties: {{num_cpus: 2}}}}}}
    server_{n}:
      type: WebServer
      requirements: [host: machine_{n}, dependency: server_{before}]
"""


def _service(nodes: int) -> str:
    pairs = "".join(_PAIR.format(n=n, before=n // 2) for n in range(1, nodes // 2))
    head = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n"
    return f"{head}  node_templates:\n    server_0: {{type: Compute}}\n{pairs}"


def run(server: Server) -> None:
    print("\ntosca")
    seconds = {}
    for size in (10, 1000, 10_000):  # each application and each shard has its machine
        counts = ("--set", f"applications={size * 2 // 5 - 1}", "--set", f"shards={size // 10}")
        shop = ROOT / "examples/tosca-shop"
        seconds[size], megabytes = min(whole_process("plan", shop, *counts) for _ in range(3))
        print(f"  plan, {size} instances: {seconds[size]:.2f} s, {megabytes} MB")
    print(f"  10000 against 1000: {seconds[10_000] / seconds[1000]:.1f}x")
    for size in (20, 1000):
        draft = f"drafts/{server.design({'main.yaml': _service(size)})}"
        state, times = server.call("GET", draft), []
        for n in range(9):
            path = ["topology_template", "node_templates", f"server_{n + 1}", "description"]
            view = {"revision": state["revision"], "known": state["picture"]["graph"]["token"]}
            step = {"op": "set", "path": path, "value": "x"}
            began = time.perf_counter()
            state = server.call("POST", f"{draft}/edits", operations=[step], **view)
            times.append(time.perf_counter() - began)
        print(f"  set a field, {size} nodes: {1000 * statistics.median(times):.0f} ms")
