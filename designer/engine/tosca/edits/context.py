"""A TOSCA file in the course of an operation."""

from __future__ import annotations

from typing import Any

from designer.engine.model.context import Editing
from designer.engine.model.words import unique
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Path, Seq, is_null
from designer.engine.tosca import grammar
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.entities import NodeTemplate
from designer.engine.tosca.modules import Module
from designer.engine.tosca.topology import Topology

SHORT_KEYS = {
    "operation": "implementation",
    "assigned_operation": "implementation",
    "implementation": "primary",
    "requirement": "node",
    "requirement_definition": "capability",
    "capability_definition": "type",
    "assigned_relationship": "type",
    "relationship_definition": "type",
    "schema": "type",
    "artifact": "file",
    "repository": "url",
}
"""The key that a construct's one-line form stands for."""
_ORDERS = {
    "file": [
        "tosca_definitions_version",
        "description",
        "metadata",
        "imports",
        *[
            f"{own}_types"
            for own in (
                "artifact",
                "data",
                "capability",
                "interface",
                "relationship",
                "node",
                "group",
                "policy",
            )
        ],
        "topology_template",
        "service_template",
    ],
    "node": [
        "type",
        "description",
        "count",
        "properties",
        "capabilities",
        "requirements",
        "interfaces",
    ],
}


class Context(Editing[Analysis]):
    @property
    def is_settings(self) -> bool:
        return self.file in self.all_environments

    def check(self) -> Analysis:
        """Each file is edited as a root, since it sees only what it imports."""
        return Analysis(
            self.workspace, self.root if self.is_settings else self.file, self.environments, {}
        )

    @property
    def topology(self) -> Topology:
        self.editor.document  # noqa: B018 - raises with the file and line if the text is broken
        return self.analysis.service

    @property
    def module(self) -> Module:
        return self.topology.module

    def path(self, *steps: str | int) -> list[str | int]:
        return [self.module.topology_key, *steps]

    def node(self, name: str) -> NodeTemplate:
        if name not in self.topology.nodes:
            raise InputError(f"{self.file} has no node {name}.")
        return self.topology.nodes[name]

    def fresh_name(self, wanted: str) -> str:
        own = self.topology
        return unique(
            wanted, {*own.nodes, *own.groups, *own.inputs, *(each.name for each in own.policies)}
        )

    def shape(self, path: Path) -> str:
        if self.is_settings:
            return "any"
        root = self.editor.document.root
        major = 1 if "simple" in str(self.editor.value("tosca_definitions_version")) else 2
        return grammar.shape_at(root, path, major)

    def put(self, path: Path, value: Any) -> None:
        """A one-line form is written out for a second key, and a new key takes its usual place."""
        editor, order = self.editor, list[str]()
        for depth in range(len(path)):
            node, shape = editor.node(*path[:depth]), self.shape(path[:depth])
            is_short = (
                not (isinstance(node, Map) or is_null(node))
                and shape in SHORT_KEYS
                and not (isinstance(node, Seq) and isinstance(path[depth], int))
            )
            if is_short and list(path[depth:]) == [SHORT_KEYS[shape]]:
                path = path[:depth]
                break
            if is_short:
                editor.set(path[:depth], {SHORT_KEYS[shape]: editor.value(*path[:depth])})
            if editor.node(*path[: depth + 1]) is None:
                order = _ORDERS.get(shape) or list(
                    getattr(grammar.constructs(2).get(shape), "keys", ())
                )
                break
        editor.set(path, value, order)

    def append(self, path: Path, value: Any) -> None:
        self.put([*path, len(self.editor.value(*path) or ())], value)

    def drop(self, path: Path) -> None:
        """Remove a value, and what it leaves empty, since 2.0 refuses most empty sections."""
        editor, path = self.editor, list(path)
        if editor.node(*path) is None and SHORT_KEYS.get(self.shape(path[:-1])) == path[-1]:
            path.pop()
        while (
            len(path) > 1
            and len(editor.value(*path[:-1]) or ()) == 1
            and not self._stays(path[:-1])
        ):
            path.pop()
        editor.remove(path[:-1], [path[-1]])

    def _stays(self, path: Path) -> bool:
        shape = self.shape(path)
        return (
            self.is_settings
            or shape in ("{node}", "node", "topology", "group", "policy", "input", "output")
            or shape.endswith("_type")
        )
