"""A TOSCA file in the course of an operation."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from designer.engine.model.context import Editing
from designer.engine.model.words import unique
from designer.engine.source.documents import TOSCA_KEY
from designer.engine.source.limits import InputError
from designer.engine.source.tree import (
    Map,
    Path,
    Seq,
    child,
    entries,
    is_null,
    items,
    plain,
    string,
)
from designer.engine.tosca import grammar, versions
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.edits import removing
from designer.engine.tosca.entities import Link, NodeTemplate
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
        TOSCA_KEY,
        "description",
        "metadata",
        "imports",
        *(f"{own}_types" for own in versions.KINDS),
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

    def link_path(self, link: Link) -> list[str | int]:
        return self.path(
            "node_templates", link.source.name, "requirements", link.position, link.name
        )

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
        version = versions.number(string(child(root, TOSCA_KEY)) or "")
        is_old = version[0] == 1 if version else "topology_template" in entries(root)
        return grammar.shape_at(root, path, 1 if is_old else 2)

    def put(self, path: Path, value: Any) -> None:
        """A one-line form is written out for a second key, and a new key takes its usual place."""
        editor, order = self.editor, list[str]()
        for depth in range(len(path)):
            node, shape = editor.node(*path[:depth]), self.shape(path[:depth])
            is_position = isinstance(node, Seq) and isinstance(path[depth], int)
            is_short = shape in SHORT_KEYS and self._is_short(path[:depth]) and not is_position
            if is_short and list(path[depth:]) == [SHORT_KEYS[shape]]:
                path = path[:depth]
                break
            if is_short:
                editor.set(path[:depth], {SHORT_KEYS[shape]: editor.value(*path[:depth])})
            if editor.node(*path[: depth + 1]) is None:
                construct = grammar.constructs(2).get(shape)
                order = _ORDERS.get(shape) or list(construct.keys if construct else ())
                break
        editor.set(path, value, order)

    def append(self, path: Path, value: Any) -> None:
        self.put([*path, len(items(self.editor.node(*path)))], value)

    def write_out_requirements(self, node: NodeTemplate) -> None:
        """A copy's own list replaces its original's, so an edit has to start from that one."""
        path, inherited = (
            self.path("node_templates", node.name, "requirements"),
            child(node.body, "requirements"),
        )
        if inherited and self.editor.node(*path) is None:
            self.put(path, plain(inherited))

    def drop(self, *paths: Path) -> None:
        """Remove values, and what they leave empty, since 2.0 refuses most empty sections."""
        doomed: removing.Removals = defaultdict(set)

        def doom(path: tuple[str | int, ...]) -> None:
            parent, step = path[:-1], path[-1]
            doomed[parent].add(step)
            node = self.editor.node(*parent)
            is_emptied = len(doomed[parent]) == len(entries(node) or items(node))
            if parent and is_emptied and not self._stays(parent):
                doom(parent)

        for path in map(tuple, paths):
            if self.editor.node(*path) is not None:
                doom(path)
            elif SHORT_KEYS.get(self.shape(path[:-1])) == path[-1] and self._is_short(path[:-1]):
                doom(path[:-1])
        removing.remove(self.editor, doomed)

    def _is_short(self, path: Path) -> bool:
        node = self.editor.node(*path)
        return not (isinstance(node, Map) or is_null(node))

    def _stays(self, path: Path) -> bool:
        shape = self.shape(path)
        return (
            self.is_settings
            or shape in ("{node}", "node", "topology", "group", "policy", "input", "output")
            or shape.endswith("_type")
            # Without its own list, a copy would have its original's again.
            or (path[-1] == "requirements" and self.editor.node(*path[:-1], "copy") is not None)
        )
