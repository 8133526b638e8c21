"""`hotplate graph`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import defaultdict

from designer.cli import inputs
from designer.cli.terminal import printable
from designer.engine import dialects


def run(arguments: Namespace) -> int:
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    drawn = dialects.graph(
        dialects.check(files, root, environments, variables=inputs.pairs(arguments.var)), root
    )
    edges = drawn.all_edges()
    if arguments.format == "json":
        nodes = [{"id": node.name, "type": node.type} for node in drawn.nodes]
        print(json.dumps({"nodes": nodes, "edges": [edge._asdict() for edge in edges]}))
        return 0
    needs = defaultdict(list)
    for edge in edges:
        needs[edge.source].append(f"  needs {edge.target} ({edge.label or edge.kind})")
    for node in drawn.nodes:
        print(*map(printable, [f"{node.name}: {node.type}", *needs[node.name]]), sep="\n")
    return 0
