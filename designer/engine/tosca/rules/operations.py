"""The interfaces that a template assigns: their names, inputs, outputs and scripts."""

from __future__ import annotations

from designer.engine.source.tree import Map, Node, Seq, child, entries, string
from designer.engine.tosca import codes, fitting, interfaces, queries
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.interfaces import Interface
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.rules import artifacts
from designer.engine.tosca.schemas import Schemas
from designer.engine.tosca.things import Thing

_NOTHING = Interface()


def check(ev: Evaluator, entity: Entity, here: Thing) -> None:
    module, declared = entity.module, entity.declared_interfaces
    for name, key, body, _ in entries(child(entity.body, "interfaces")).values():
        own = declared.get(name)
        if own is None and module.major == 1:  # by the name of its type, or with a type
            kind = module.find("interface_type", string(child(body, "type")) or name)
            own = kind and kind.interface
        if own is None and entity.type:
            message = f"{entity.type} has no interface {name}."
            module.found.unknown(codes.UNKNOWN_PROPERTY, key, name, declared, message)
        own = own or _NOTHING
        _inputs(ev, module, child(body, "inputs"), own.inputs, here)
        written = interfaces.operations_in(body, module.major)
        for pairs, known in (
            (written, own.operations),
            (entries(child(body, "notifications")), own.notifications),
        ):
            for word, word_key, operation, _ in pairs.values():
                if word not in known and own.type:
                    message = f"{own.type} has no operation {word}."
                    module.found.unknown(codes.UNKNOWN_PROPERTY, word_key, word, known, message)
                if type(operation) is not Map:
                    continue
                keys = operation.entries
                if "inputs" in keys:
                    schemas = own.inputs | known[word].inputs if word in known else {}
                    _inputs(ev, module, keys["inputs"].value, schemas, here)
                if "outputs" in keys:
                    _outputs(ev, module, keys["outputs"].value, here)
                if "implementation" in keys and type(keys["implementation"].value) is Map:
                    artifacts.check_implementation(ev, module, operation, here)


def _inputs(ev: Evaluator, module: Module, node: Node | None, known: Schemas, here: Thing) -> None:
    for name, _, written, _ in entries(node).values():
        if value := interfaces.given_value(written, module.major):
            fitting.read(ev, known.get(name), Written(module, value), here, name)


def _outputs(ev: Evaluator, module: Module, node: Node, here: Thing) -> None:
    for name, key, path, _ in entries(node).values():
        if isinstance(path, Seq) and len(path.items) > 1:
            steps = [string(own) or "" for own in path.items[:2]] + [
                ev.evaluate(module, own, here) for own in path.items[2:]
            ]
            if not any(isinstance(own, dict | list) for own in steps):
                queries.Query(ev, module, path, path.items, here).answer("get_attribute", steps)
        elif module.major == 2 or not isinstance(path, Map):
            message = f"{name} needs the attribute that takes it, such as [SELF, address]."
            module.found.add(codes.VALUE, key, message)
