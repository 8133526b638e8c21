"""Substitution mappings join a node type's parts to those of the service inside it."""

from __future__ import annotations

from designer.engine.source.tree import Node, Scalar, Seq, child, entries, items, string
from designer.engine.tosca import codes
from designer.engine.tosca.definitions import named
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import Type

_SECTIONS = {
    "properties": "property",
    "attributes": "attribute",
    "capabilities": "capability",
    "requirements": "requirement",
    "interfaces": "interface",
}


def check(topology: Topology) -> None:
    module, body = topology.module, child(topology.body, "substitution_mappings")
    kind: Type | None = module.find("node_type", string(child(body, "node_type")))
    if body is None or kind is None:
        return
    for section, noun in _SECTIONS.items():
        node, known = child(body, section), getattr(kind, section)
        for name, key, value, _ in named(node) if isinstance(node, Seq) else entries(node).values():
            first = key.items[0] if isinstance(key, Seq) and key.items else key
            word = string(first) or name
            if (
                word not in known
                and word not in ("CAPABILITY", "RELATIONSHIP", "SELF")
                and not (noun == "attribute" and word in kind.properties)
            ):
                module.found.unknown(
                    codes.SUBSTITUTION, first, word, known, f"{kind} has no {noun} {word}."
                )
            _check_target(topology, section, child(value, "mapping") or value)
    _check_inputs(topology, kind, body)


def _check_target(topology: Topology, section: str, value: Node) -> None:
    module, listed = topology.module, items(value) or [value]

    def refer(kinds: str, node: Node) -> None:
        if isinstance(node, Scalar) and string(node):
            module.references.append((kinds, node))

    if section == "interfaces":
        for pair in entries(value).values():
            name, known = string(pair.value) or "", topology.workflows
            if name and name not in known and name not in ("deploy", "undeploy"):
                message = f"There is no workflow {name}."
                module.found.unknown(
                    codes.SUBSTITUTION, pair.value, name, known, message, module.strictly
                )
    elif section in ("properties", "attributes"):
        kind = "input" if section == "properties" else "output"
        # In 1.x a bare word may also be a constant.
        if len(listed) == 1 and (
            module.major == 2 or isinstance(value, Seq) or topology.knows(kind, string(value) or "")
        ):
            refer(kind, listed[0])
    elif isinstance(listed[0], Seq) and items(value):
        for own in listed:
            _check_target(topology, section, own)
    else:
        refer("node", listed[0])
        node = topology.nodes.get(string(listed[0]) or "")
        if (
            node
            and node.type
            and len(listed) > 1
            and (name := string(listed[1]) or "") not in getattr(node.type, section)
        ):
            message = f"{node} has no {name} among its {section}."
            module.found.unknown(
                codes.SUBSTITUTION, listed[1], name, getattr(node.type, section), message
            )


def _check_inputs(topology: Topology, kind: Type, body: Node) -> None:
    """Up to 1.1 there are no property mappings: an input takes the property of its name."""
    if topology.module.version > (1, 1) or child(body, "properties"):
        return
    for name, schema in kind.properties.items():
        if schema.required and not schema.default and name not in topology.inputs:
            message = f"{kind} has the property {name}, so this service needs such an input."
            topology.found.add(codes.SUBSTITUTION, child(body, "node_type") or body, message)
