"""What may stand at each path: the grammar, narrowed by the types that the file uses."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.engine.source.tree import Node, Path, child, string
from designer.engine.tosca import grammar, variables
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.entities import Entity, NodeTemplate
from designer.engine.tosca.interfaces import Interface, Operation
from designer.engine.tosca.schemas import Schema, of_type
from designer.engine.tosca.types import INTEGER, data_type


class Slot(NamedTuple):
    shape: str
    node: Node | None
    help: str = ""
    schema: Schema | None = None
    owner: Any = None
    """The entity, interface or operation whose part this is."""
    keys: dict[str, Any] | None = None
    """For a map of names, those that the type declares, each with its definition."""
    section: str = ""


class Slots:
    def __init__(
        self, analysis: Analysis, settings: Node | None = None, *, is_settings: bool = False
    ) -> None:
        self.analysis, self.topology = analysis, analysis.service
        self.major = self.topology.module.major
        self.root = (
            Slot("settings", settings) if is_settings else Slot("file", self.topology.module.root)
        )

    def at(self, path: Path) -> Slot:
        slot = self.root
        for step in path:
            slot = self.below(slot, step)
        return slot

    def offered(self, slot: Slot) -> list[str] | None:
        """The keys of a map that has fixed ones."""
        if slot.schema and slot.schema.type:
            return list(slot.schema.type.properties) if slot.schema.base == "complex" else None
        if slot.shape == "settings":
            return list(variables.SECTIONS)
        if own := grammar.constructs(self.major).get(slot.shape):
            direct = isinstance(slot.owner, Interface) and self.is_flat(slot)
            return [*slot.owner.operations, "inputs"] if direct else list(own.keys)
        return None if slot.keys is None else list(slot.keys)

    def is_flat(self, slot: Slot) -> bool:
        """Whether operations stand directly in this interface."""
        written = getattr(slot.node, "entries", {}).keys()
        if self.major == 2 or "operations" in written:
            return False
        return self.topology.module.version < (1, 3) or not written.isdisjoint(
            slot.owner.operations
        )

    def below(self, parent: Slot, step: str | int) -> Slot:
        node = child(parent.node, step)
        if parent.shape in ("settings", "sets"):
            return self._in_settings(parent, str(step), node)
        if parent.schema:
            kind = parent.schema.type
            schema = (
                kind.properties.get(str(step))
                if kind and parent.schema.base == "complex"
                else parent.schema.entries
            )
            return Slot("value", node, schema.help if schema else "", schema)
        shape = grammar.below(parent.shape, step, parent.node, self.major)
        construct = grammar.constructs(self.major).get(parent.shape)
        slot = Slot(
            shape, node, construct.help.get(str(step), "") if construct else "", owner=parent.owner
        )
        if parent.keys is not None:
            return self._named(parent, slot, parent.keys.get(str(step)), str(step))
        return self._narrowed(parent, slot, step)

    def _named(self, parent: Slot, slot: Slot, thing: Any, name: str) -> Slot:
        if isinstance(thing, Schema):
            return slot._replace(schema=thing, help=thing.help, section=parent.section)
        if parent.section == "capabilities" and (thing := parent.owner.capability(name)):
            return slot._replace(owner=thing, help=thing.type.help if thing.type else "")
        return slot._replace(owner=thing, help=getattr(thing, "help", ""))

    def _narrowed(self, parent: Slot, slot: Slot, step: str | int) -> Slot:
        owner, topology, name = parent.owner, self.topology, str(step)
        tables = {
            "{node}": topology.nodes,
            "{group}": topology.groups,
            "{relationship}": topology.relationships,
            "{policy}": {own.name: own for own in topology.policies},
        }
        if parent.shape in tables:
            return slot._replace(owner=tables[parent.shape].get(name))  # type: ignore[attr-defined]
        if parent.shape == "<requirement>" and isinstance(owner, NodeTemplate) and owner.type:
            link = next((own for own in owner.links if own.position == step), None)
            return slot._replace(
                keys=dict.fromkeys(owner.type.requirements, link and link.relationship)
            )
        if slot.shape == "node_filter":
            return slot._replace(owner=None)
        if name in ("count", "instance_count") and slot.shape == "value":
            return slot._replace(schema=INTEGER)
        if name in ("default", "value") and parent.shape in (*grammar.DEFINITIONS, "input"):
            return slot._replace(schema=self._declared(parent.node))
        if (
            isinstance(owner, Entity)
            and owner.type
            and name in ("properties", "attributes")
            and parent.shape != "requirement"
        ):
            return slot._replace(keys=owner.schemas(name), section=name)
        if (
            isinstance(owner, Entity)
            and owner.type
            and slot.shape in ("{capability}", "{assigned_interface}")
        ):
            return slot._replace(
                keys=owner.type.capabilities
                if name == "capabilities"
                else owner.declared_interfaces,
                section=name,
            )
        if isinstance(owner, Interface) and name in ("operations", "notifications"):
            return slot._replace(keys=getattr(owner, name))
        if isinstance(owner, Interface) and name in owner.operations:
            return slot._replace(owner=owner.operations[name], help=owner.operations[name].help)
        if isinstance(owner, Interface | Operation) and name == "inputs":
            return slot._replace(keys=owner.inputs, section="inputs")
        return slot

    def _declared(self, definition: Node | None) -> Schema | None:
        kind = data_type(self.topology.module, string(child(definition, "type")))
        return of_type(kind) if kind else None

    def _in_settings(self, parent: Slot, name: str, node: Node | None) -> Slot:
        defaults = dict.fromkeys(self.analysis.settings.defaults)
        if parent.shape == "sets":
            return Slot("{any}", node, keys=defaults)
        shape = {"variable_sets": "sets", "use_set": "set"}.get(name, "{any}")
        return Slot(
            shape,
            node,
            variables.SECTIONS.get(name, ""),
            keys=self.topology.inputs if name == "input_values" else None,
        )
