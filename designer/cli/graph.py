"""`hotplate graph`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import defaultdict

from designer.cli import inputs
from designer.cli.terminal import printable
from designer.engine.hot import graph
from designer.engine.hot.check import check
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    analysis = check(files, root, environments)
    if analysis.stack is None:
        raise InputError(str(analysis.run.unreadable[root]))
    drawn = graph.build(analysis.stack)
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
