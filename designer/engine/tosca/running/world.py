"""A service for given inputs: its instances, and the relations between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.findings import Findings, to_diagnostic
from designer.engine.model.graph import layers
from designer.engine.source.limits import InputError
from designer.engine.tosca import codes
from designer.engine.tosca.entities import Collection, NodeTemplate
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.functions import FUNCTIONS, ArgumentError
from designer.engine.tosca.modules import Module
from designer.engine.tosca.running import counts, inputs
from designer.engine.tosca.running.pairing import Pairing
from designer.engine.tosca.things import Deferred, Facet, Instance, Relation, Thing

if TYPE_CHECKING:
    from designer.engine.tosca.check import Analysis

MOST_INSTANCES = 20_000
_MACHINES = ("compute", "server", "machine", "vm")


class World(Evaluator):
    """Hidden inputs stay deferred, so that nothing that is shown can hold them."""

    expanded = True

    def __init__(
        self, analysis: Analysis, values: Mapping[str, Any], *, final: bool = False
    ) -> None:
        super().__init__(analysis.service, values)
        self.analysis, self.service = analysis, analysis.service
        self.final = final
        """These are a deployment's values, so what is missing stays missing."""
        self.hidden = {name for name in self.inputs if inputs.is_hidden(self.service, name)}
        self.policies: dict[NodeTemplate | None, list[Collection]] = defaultdict(list)
        self.leaders: dict[NodeTemplate, NodeTemplate] = {}
        """In 1.x, the node whose count another follows."""
        self._problems: dict[Module, Findings] = {}
        for policy in self.service.policies:
            for node in policy.members:
                self.policies[node].append(policy)
        self._multiply()
        self.all = [own for listed in self.by_node.values() for own in listed]
        Pairing(self).relate()
        self.forget()  # values that were read while relations were still missing

    def found(self, module: Module) -> Findings:
        return self.muted or self._problems.setdefault(module, Findings())

    def refuse(self, thing: Thing, message: str, node: Any = None, **more: Any) -> None:
        place = node or (thing.link.key if isinstance(thing, Relation) else thing.entity.key)
        self.found(thing.entity.module).add(codes.UNDEPLOYABLE, place, message, **more)

    def diagnostics(self) -> list[Diagnostic]:
        """The first for each place, as every instance of a node tends to have the same."""
        first = {
            (module.source, own.node, own.rule, own.severity): own
            for module, found in self._problems.items()
            for own in reversed(found.items)
            if not module.built_in
        }
        return sorted(
            (to_diagnostic(key[0], own) for key, own in first.items()), key=lambda own: own[:8]
        )

    def input(self, name: str) -> Any:
        return Deferred("get_input", name) if name in self.hidden else super().input(name)

    def secret(self, name: str) -> Any:
        return super().input(name)

    def attribute(self, thing: Thing, name: str) -> Any:
        if name in ("tosca_name", "tosca_id"):
            return thing.entity.name if name == "tosca_name" else repr(thing)
        return Deferred("get_attribute", thing, name)

    def _multiply(self) -> None:
        nodes = self.service.nodes.values()
        for link in (
            own for node in nodes for own in node.links if own.target and node.module.major == 1
        ):
            assert link.target
            if link is link.source.host or counts.is_binding(link):
                self.leaders.setdefault(link.source, link.target)
            elif counts.is_attachment(link):
                self.leaders.setdefault(link.target, link.source)
        waves, stuck = layers(
            {node: [self.leaders[node]] if node in self.leaders else [] for node in nodes}
        )
        sizes, total = dict.fromkeys(stuck, 1), 0
        for node in (own for wave in waves for own in wave):
            leader = self.leaders.get(node)
            # A policy that scales a machine together with its software does so once.
            own = [
                each
                for each in self.policies.get(node, ())
                if each not in self.policies.get(leader, ())
            ]
            sizes[node] = counts.of(self, node, own) * (sizes[leader] if leader else 1)
            total += sizes[node]
            if total > MOST_INSTANCES:
                message = f"A service has at most {MOST_INSTANCES:,} instances."
                self.found(node.module).add(codes.INSTANCES, node.key, message)
                sizes[node], total = 1, total - sizes[node]
        self.by_node = {
            node.name: [Instance(node, n) for n in range(sizes[node])] for node in nodes
        }

    def settle(self, value: Any, attribute: Callable[[Thing, str], Any]) -> Any:
        """With everything that was deferred filled in. Raises InputError."""
        if isinstance(value, dict):
            return {key: self.settle(own, attribute) for key, own in value.items()}
        if isinstance(value, list):
            return [self.settle(own, attribute) for own in value]
        if type(value) is not Deferred:
            return value
        if value.function == "get_attribute":
            return self.settle(attribute(*value.arguments), attribute)
        if value.function == "get_artifact":
            return self.settle(
                attribute(value.arguments[0], f"artifact:{value.arguments[1]}"), attribute
            )
        if value.function == "get_input":
            return None if type(own := self.secret(*value.arguments)) is Deferred else own
        arguments = self.settle(list(value.arguments), attribute)
        if value.function == "index":
            return counts.dig(*arguments)
        try:
            return FUNCTIONS[value.function].apply(*arguments)
        except KeyError:
            raise InputError(f"Hotplate cannot compute {value.function}.") from None
        except ArgumentError as error:
            raise InputError(f"{value.function} {error}.") from error


def owner_of(thing: Thing) -> Instance | None:
    if isinstance(thing, Facet):
        return thing.owner
    return (
        thing.source
        if isinstance(thing, Relation)
        else thing
        if isinstance(thing, Instance)
        else None
    )


def machine_of(instance: Instance) -> Instance | None:
    """The lowest host, if that is a machine or anything else that others stand on."""
    bottom = instance.hosts()[-1] if instance.host else instance
    node = bottom.node
    is_machine = any(map(node.is_a, _MACHINES)) or (bottom is not instance and node.host is None)
    return bottom if is_machine else None


def deferred_in(value: Any) -> list[Deferred]:
    found, pending = [], [value]
    for own in pending:
        if isinstance(own, dict | list):
            pending.extend(own.values() if isinstance(own, dict) else own)
        elif type(own) is Deferred:
            found.append(own)
            pending.extend(own.arguments)
    return found
