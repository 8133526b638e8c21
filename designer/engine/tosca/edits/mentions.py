"""Where a file names a node, an input, a type or another entry."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.source.tree import Node, Scalar, Seq, child, entries, items, string, walk
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.definitions import named
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.modules import Module
from designer.engine.tosca.rules import names, workflows
from designer.engine.tosca.variables import Replaced

KINDS = {"resource": "node", "parameter": "input"}
"""What the grammar calls the entries that operations know by other names."""
_OF_NODES = (
    "get_property",
    "get_attribute",
    "get_artifact",
    "get_operation_output",
    "available_allocation",
)


def _in_calls(analysis: Analysis, module: Module) -> Iterator[tuple[str, Node]]:
    own_inputs = [
        (entries(child(pair.value, "inputs")), set(walk(pair.value)))
        for pair in analysis.service.workflows.values()
    ]
    for node in walk(module.root):
        if (call := call_of(node, module.major)) and call[1]:
            first = (items(call[1]) or [call[1]])[0]
            if call[0] == "get_input" and not any(
                string(first) in declared and node in inside for declared, inside in own_inputs
            ):
                yield "input", first
            elif call[0] in _OF_NODES and string(first) not in ("SELF", "SOURCE", "TARGET", "HOST"):
                yield "node|relationship", first
            elif call[0] == "get_nodes_of_type":
                yield "node_type", first
        for pair in entries(child(node, "outputs")).values():
            if isinstance(pair.value, Seq) and pair.value.items:
                yield "node", pair.value.items[0]


def mentions(analysis: Analysis, module: Module) -> Iterator[tuple[Scalar, str, Any]]:
    """Each name, with the kind and the thing that it means."""
    topology = analysis.service if module is analysis.module else None
    for kinds, node in [*module.references, *(_in_calls(analysis, module) if topology else ())]:
        if isinstance(node, Scalar) and (name := string(node)):
            yield node, *names.meaning(module, topology, kinds, name)
    for workflow in topology.workflows.values() if topology else ():
        for step in entries(child(workflow.value, "steps")).values():
            for own in (
                each for each in named(child(step.value, "activities")) if each.name == "inline"
            ):
                if isinstance(node := workflows.called(own.value, "workflow")[0], Scalar):
                    yield node, "workflow", None


def of(analysis: Analysis, kind: str, wanted: set[str]) -> list[Scalar]:
    """In the root, for an entry of its service. A variable's value is not text of this file."""
    found = mentions(analysis, analysis.service.module)
    return [
        node
        for node, own, _ in found
        if own == KINDS.get(kind, kind) and node.value in wanted and not isinstance(node, Replaced)
    ]
