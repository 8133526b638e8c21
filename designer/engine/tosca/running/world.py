"""A service for given inputs: its instances, and the relations between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from designer.engine.model.diagnostics import Diagnostic, Rule
from designer.engine.model.findings import Finding, Findings, to_diagnostic
from designer.engine.model.graph import layers
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node
from designer.engine.tosca import budget, codes
from designer.engine.tosca.entities import Collection, Link, NodeTemplate
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.functions import FUNCTIONS, ArgumentError
from designer.engine.tosca.modules import Module, Written
from designer.engine.tosca.running import counts, inputs
from designer.engine.tosca.running.pairing import Pairing
from designer.engine.tosca.things import Deferred, Instance, Relation, Thing, dig
from designer.engine.tosca.things import owner_of as owner_of

if TYPE_CHECKING:
    from designer.engine.tosca.check import Analysis

MOST_INSTANCES = 20_000
_VALUES_EACH = 100
"""What an instance or a relationship adds to the budget."""
_MACHINES = ("compute", "server", "machine", "vm")


class World(Evaluator):
    """Hidden inputs stay deferred, so that nothing that is shown can hold them."""

    expanded = True
    is_cut = False
    """It is past a limit, so it lacks instances or relationships."""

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
        self.assumed: dict[Node, Diagnostic] = {}
        """Where something had to be made up, because a value that decides it is not known."""
        self._problems: dict[Module, Findings] = {}
        self._targets: dict[tuple[Instance, Link], str] = {}
        for policy in self.service.policies:
            for node in policy.members:
                self.policies[node].append(policy)
        self._multiply()
        self.all = [own for listed in self.by_node.values() for own in listed]
        self.budget.room += _VALUES_EACH * len(self.all)
        Pairing(self).relate()
        self.budget.room += _VALUES_EACH * sum(len(own.out) for own in self.all)
        self.forget()  # values that were read while relations were still missing

    def found(self, module: Module) -> Findings:
        return self.muted or self._problems.setdefault(module, Findings())

    def refuse(self, thing: Thing, message: str, node: Any = None, **more: Any) -> None:
        place = node or (thing.link.key if isinstance(thing, Relation) else thing.entity.key)
        self.found(thing.entity.module).add(codes.UNDEPLOYABLE, place, message, **more)

    def undecided(self, rule: Rule, written: Written, name: str) -> None:
        """A value that decides what is built is deferred."""
        module, node = written
        if self.final:
            message = f"{name} must be known before anything runs, and cannot be hidden."
            self.found(module).add(rule, node, message)
        elif not module.built_in and node not in self.assumed:
            message = f"{name} is not known yet, and decides what is built. Give its input a value."
            self.assumed[node] = to_diagnostic(
                module.source, Finding(rule, "warning", node, message)
            )

    def news(self, told: Iterable[Diagnostic]) -> list[Diagnostic]:
        """What a check of the text alone has not already said."""
        places = {(own.file, own.line, own.rule) for own in told}
        return [own for own in self.diagnostics() if (own.file, own.line, own.rule) not in places]

    def errors(self) -> list[Diagnostic]:
        return [own for own in self.diagnostics() if own.severity == "error"]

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
        if name in self.hidden:
            return Deferred("get_input", name, schema=self.inputs[name])
        return super().input(name)

    def secret(self, name: str) -> Any:
        return super().input(name)

    def attribute(self, thing: Thing, name: str) -> Any:
        if name in ("tosca_name", "tosca_id"):
            return thing.entity.name if name == "tosca_name" else repr(thing)
        return super().attribute(thing, name)

    def property(self, thing: Thing, name: str, section: str = "properties") -> Any:
        """An attribute's value is filled in later, with those of the attributes that it reads."""
        read = super().property
        value = read(thing, name, section)
        if section == "attributes" and (origin := thing.entity.origin(section, name)):
            problem = self.budget.charge_result(value, partial(read, section=section))
            if problem or self.budget.is_spent:
                return self.fail(*origin.written, problem or budget.SPENT)
        return value

    def targets_of(self, relation: Relation) -> str:
        """The names of the first instances that its requirement leads to."""
        source, link = relation.source, relation.link
        if (source, link) not in self._targets:
            names: dict[Link, list[str]] = defaultdict(list)
            for own in source.out:
                names[own.link].append(str(own.target))
            self._targets |= {(source, key): ",".join(own[:1000]) for key, own in names.items()}
        return self._targets[source, link]

    def _find_leaders(self) -> None:
        for node in self.service.nodes.values():
            for link in node.links:
                if link.target and (link is node.host or counts.is_binding(link)):
                    self.leaders.setdefault(node, link.target)
                elif link.target and counts.is_attachment(link):
                    self.leaders.setdefault(link.target, node)

    def _multiply(self) -> None:
        nodes = self.service.nodes.values()
        if self.service.module.major == 1:
            self._find_leaders()
        waves, _ = layers(
            {node: [self.leaders[node]] if node in self.leaders else [] for node in nodes}
        )
        sizes, total = dict.fromkeys(nodes, 1), 0
        for node in (own for wave in waves for own in wave):
            leader = self.leaders.get(node)
            # A policy that scales a machine together with its software does so once.
            shared = set(self.policies.get(leader, ()))
            policies = [own for own in self.policies.get(node, ()) if own not in shared]
            sizes[node] = counts.of(self, node, policies) * (sizes[leader] if leader else 1)
            total += sizes[node]
            if total > MOST_INSTANCES:
                message = f"A service has at most {MOST_INSTANCES:,} instances."
                self.found(node.module).add(codes.INSTANCES, node.key, message)
                sizes, self.is_cut = dict.fromkeys(nodes, 1), True
                break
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
            return dig(*arguments)
        try:
            return FUNCTIONS[value.function].apply(*arguments)
        except KeyError:
            raise InputError(f"Hotplate cannot compute {value.function}.") from None
        except ArgumentError as error:
            raise InputError(f"{value.function} {error}.") from error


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


def attributes_in(value: Any) -> list[tuple[Thing, str]]:
    return [own.arguments for own in deferred_in(value) if own.function == "get_attribute"]
