"""A service template: its inputs, nodes, groups, policies and outputs."""

from __future__ import annotations

from designer.engine.model import codes as common
from designer.engine.source.tree import child, entries, items, plain
from designer.engine.tosca import codes, definitions, fitting, grammar, schemas
from designer.engine.tosca.entities import Collection
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.matching import Matcher
from designer.engine.tosca.modules import Written
from designer.engine.tosca.rules import (
    artifacts,
    assignments,
    operations,
    requirements,
    substitution,
    types,
    workflows,
)
from designer.engine.tosca.schemas import Schema
from designer.engine.tosca.things import Instance, Thing
from designer.engine.tosca.topology import DEFAULTS_POLICY, Topology
from designer.engine.tosca.types import Type

_DIRECTIVES = ("select", "substitute", "create")


def check(ev: Evaluator, matcher: Matcher, topology: Topology) -> None:
    module = topology.module
    pair = entries(module.root).get(module.topology_key)
    if (
        pair
        and module.major == 2
        and entries(pair.value)
        and not child(pair.value, "node_templates")
    ):
        module.found.add(common.STRUCTURE, pair.key, "A service_template needs node_templates.")
    for name, schema in topology.inputs.items():
        types.check_schema(ev, schema, name)
    needy: dict[Type, list[str]] = {}
    for instances in ev.by_node.values():
        _check_node(ev, instances[0], needy)
        requirements.check(ev, matcher, instances[0])
    requirements.check_cycles(topology)
    for own in topology.relationships.values():
        assignments.check(ev, own, Thing(own), complete=module.major == 2)
        operations.check(ev, own, Thing(own))
    for own in (*topology.groups.values(), *topology.policies):
        _check_collection(ev, topology, own)
    for name in topology.outputs:
        schema, written = output(topology, name)
        if written:
            fitting.read(ev, schema, written, None, name)
        elif not schema.mapping:
            module.found.add(codes.DEFINITION, topology.outputs[name].key, f"{name} needs a value.")
    workflows.check(ev, topology)
    substitution.check(topology)


def output(topology: Topology, name: str) -> tuple[Schema, Written | None]:
    module, pair = topology.module, topology.outputs[name]
    if not grammar.is_definition(pair.value, module.major):
        return Schema(), Written(module, pair.value) if plain(pair.value) else None
    schema = schemas.refine(None, module, pair, "output")
    return schema, schema.fixed or schema.default


def _check_node(ev: Evaluator, instance: Instance, needy: dict[Type, list[str]]) -> None:
    node, module = instance.node, instance.node.module
    keys, kind, complete = entries(node.body), node.type, not node.selected
    path: list[str | int] = [module.topology_key, "node_templates", node.name]
    assignments.check(ev, node, instance, path, complete=complete)
    if kind and kind not in needy:
        needy[kind] = [
            name
            for name, offer in kind.capabilities.items()
            if any(
                own.required and not (own.default or own.fixed) for own in offer.properties.values()
            )
        ]
    written = entries(keys["capabilities"].value) if "capabilities" in keys else {}
    for name in dict.fromkeys([*written, *needy[kind]]) if kind else ():
        if offer := node.capability(name):
            lenient = module.major == 1 and name not in written
            assignments.check(
                ev,
                offer,
                instance,
                [*path, "capabilities", name],
                complete=complete,
                lenient=lenient,
            )
        elif kind:
            message = f"{kind} has no capability {name}."
            module.found.unknown(
                codes.UNKNOWN_PROPERTY, written[name].key, name, kind.capabilities, message
            )
    if "interfaces" in keys:
        operations.check(ev, node, instance)
    if "artifacts" in keys:
        for name, pair in entries(keys["artifacts"].value).items():
            artifacts.check(ev, Written(module, pair.value), instance, name)
    if pair := keys.get("count") or keys.get("instance_count"):  # type: ignore[assignment]
        requirements.check_count(ev, Written(module, pair.value), instance, pair.name)
    if module.major == 2:
        ev.evaluate(module, child(node.body, "node_filter"), instance)
        for own in items(child(node.body, "directives")):
            if (word := str(plain(own))) not in _DIRECTIVES:
                message = f"Hotplate knows no directive {word}."
                module.found.unknown(codes.PORTABILITY, own, word, _DIRECTIVES, message)


def _check_collection(ev: Evaluator, topology: Topology, own: Collection) -> None:
    module, is_group = own.module, own.path[1] == "groups"
    # Orchestrators of 1.x give the normative policies properties of their own.
    assignments.check(
        ev,
        own,
        Thing(own),
        own.path,
        lenient=module.major == 1 and not is_group and bool(own.type and own.type.module.built_in),
    )
    operations.check(ev, own, Thing(own))
    if own.type is None:
        return
    allowed = own.type.allowed(*(definitions.MEMBERS if is_group else definitions.TARGETS))
    for name, node in own.listed if allowed else ():
        member = topology.nodes.get(name) or topology.groups.get(name)
        if member and member.type and not any(map(member.type.is_a, allowed or ())):
            message = (
                f"{own.type} takes only {', '.join(map(str, allowed or ()))}, "
                f"and {name} is not one."
            )
            module.found.add(codes.MEMBER, node, message, module.strictly)
    if DEFAULTS_POLICY in own.type.names:
        known = {name for node in own.members for name in node.shape.properties}
        for name, key, _, _ in entries(child(own.body, "properties", "values")).values():
            if name not in known and own.members:
                message = f"No target of {own} has a property {name}."
                module.found.unknown(codes.UNKNOWN_PROPERTY, key, name, known, message)
