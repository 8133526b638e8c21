"""Declared workflows: each step leads somewhere, and each call has what its operation needs."""

from __future__ import annotations

from designer.engine.source.tree import Node, Pair, child, entries, items, string
from designer.engine.tosca import codes, fitting, schemas
from designer.engine.tosca.definitions import named
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.modules import Written
from designer.engine.tosca.rules import types
from designer.engine.tosca.things import Deferred, Instance
from designer.engine.tosca.topology import Topology


def following(step: Node, key: str) -> list[Node]:
    node = child(step, key)
    return items(node) or ([node] if node and string(node) else [])


def called(node: Node, key: str) -> tuple[Node, str]:
    """Of an activity, in its short or its long form."""
    own = child(node, key) or node
    return own, string(own) or ""


def operation_of(entity: Entity, name: str) -> tuple[str, str]:
    """The interface may be given by its own name or by its type's."""
    interface, _, operation = name.rpartition(".")
    by_type = (n for n, own in entity.interfaces.items() if own.type and own.type.name == interface)
    return interface if interface in entity.interfaces else next(by_type, interface), operation


def check(ev: Evaluator, topology: Topology) -> None:
    module = topology.module
    for workflow in topology.workflows.values():
        own = schemas.refine_all({}, module, child(workflow.value, "inputs"), "input")
        ev.inputs = topology.inputs | own
        for name, schema in own.items():
            types.check_schema(ev, schema, name)
        steps = entries(child(workflow.value, "steps"))
        for step in steps.values():
            for node in following(step.value, "on_success") + following(step.value, "on_failure"):
                if (name := string(node) or "") not in steps:
                    module.found.unknown(
                        codes.WORKFLOW, node, name, steps, f"There is no step {name}."
                    )
            _check_step(ev, topology, step.value)
    ev.inputs = topology.inputs


def _check_step(ev: Evaluator, topology: Topology, step: Node) -> None:
    found, target = topology.found, ev.instances(string(child(step, "target")) or "")
    entity: Entity | None = target[0].node if target else None
    if target and (way := child(step, "target_relationship")):
        links = {own.name: own.relationship for own in target[0].node.links}
        entity = links.get(name := string(way) or "")
        if entity is None:
            found.unknown(
                codes.WORKFLOW, way, name, links, f"{target[0]} has no requirement {name}."
            )
    for activity in named(child(step, "activities")):
        if activity.name == "inline":
            node, name = called(activity.value, "workflow")
            if name not in topology.workflows and name not in ("deploy", "undeploy"):
                found.unknown(
                    codes.WORKFLOW, node, name, topology.workflows, f"There is no workflow {name}."
                )
        elif activity.name == "call_operation" and entity and entity.type:
            _check_call(ev, entity, target[0], activity)


def _check_call(ev: Evaluator, entity: Entity, here: Instance, activity: Pair) -> None:
    module, (node, name) = entity.module, called(activity.value, "operation")
    first, second = operation_of(entity, name)
    interface = entity.interfaces.get(first)
    if interface is None or second not in interface.operations:
        known = [f"{n}.{op}" for n, own in entity.interfaces.items() for op in own.operations]
        module.found.unknown(
            codes.WORKFLOW, node, name, known, f"{entity} has no operation {name}."
        )
        return
    given = entries(child(activity.value, "inputs"))
    wanted = interface.inputs | interface.operations[second].inputs
    for word, key, written, _ in given.values():
        schema = wanted.get(word)
        value = fitting.read(ev, schema, Written(module, written), here, word)
        source = value.schema if type(value) is Deferred else None
        if schema and schema.type and source and source.type:
            widens = source.base == "integer" and schema.base == "float"
            if not (source.type.is_a(schema.type) or widens):
                module.found.add(
                    codes.WORKFLOW, key, f"{word} takes {schema.type}, and gets {source.type}."
                )
            elif schema.required and not (source.required or source.default or schema.default):
                module.found.add(
                    codes.WORKFLOW, key, f"{word} is required, and its input is optional."
                )
    for word, schema in wanted.items() if module.major == 2 else ():
        if schema.required and not (word in given or schema.default or schema.fixed):
            module.found.add(codes.WORKFLOW, node, f"{name} needs the input {word}.")
