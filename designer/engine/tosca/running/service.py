"""A service with its two plans, and what must hold of it on any target."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designer.engine.model import codes as common
from designer.engine.source import bundle
from designer.engine.source.tree import child, entries, string
from designer.engine.tosca import fitting
from designer.engine.tosca.functions import FUNCTIONS
from designer.engine.tosca.rules.service import output
from designer.engine.tosca.running.plan import Plan
from designer.engine.tosca.running.steps import Script, Step, artifact
from designer.engine.tosca.running.world import World, deferred_in
from designer.engine.tosca.things import UNKNOWN, Instance, Thing, facet

if TYPE_CHECKING:
    from designer.engine.tosca.check import Analysis

_COMPUTABLE = {*FUNCTIONS, "get_input", "get_attribute", "get_artifact", "index"}


class Service:
    def __init__(
        self, analysis: Analysis, values: Mapping[str, Any], *, final: bool = False
    ) -> None:
        self.world = World(analysis, values, final=final)

    @cached_property
    def deploy(self) -> Plan:
        return Plan(self.world)

    @cached_property
    def undeploy(self) -> Plan:
        return Plan(self.world, "undeploy")

    @cached_property
    def outputs(self) -> dict[str, tuple[Any, str]]:
        """Each one's value and description."""
        found = {}
        for name in self.world.service.outputs:
            schema, written = output(self.world.service, name)
            found[name] = (
                written and fitting.read(self.world, schema, written, None, name),
                schema.help,
            )
        return found

    def files(self) -> set[str]:
        """The scripts and artifacts of its steps that are in the design."""
        steps = [*self.deploy.steps, *self.undeploy.steps]
        return {
            own.path for step in steps for own in (*step.scripts, *self.artifacts_of(step).values())
        } - {""}

    def read_values(self, instance: Instance) -> None:
        """For what it reports: with real inputs, a value may fail its constraints."""
        offers = (
            facet(instance, own) for own in entries(child(instance.node.body, "capabilities"))
        )
        for thing in filter(None, (instance, *offers)):
            for name in entries(child(thing.entity.body, "properties")):
                self.world.property(thing, name)

    def read_samples(self) -> None:
        """For what it reports: all that the first instance of each node reads, and the outputs."""
        for first in self._firsts():
            self.read_values(first)
            for thing, interface, operation in _scripted(first):
                _ = Step(self.world, thing, interface, operation).inputs
        _ = self.outputs

    def _firsts(self) -> list[Instance]:
        return [own[0] for own in self.world.by_node.values() if own]

    def check(self) -> None:
        world = self.world
        for instance in self.deploy.instances:
            self.read_values(instance)
            if "substitute" in instance.node.directives:
                world.refuse(
                    instance,
                    "Hotplate does not deploy a substitution. "
                    f"Put the nodes that stand for {instance.node} here.",
                )
        steps = [own for plan in (self.deploy, self.undeploy) for own in plan.steps if own.scripts]
        if world.is_cut or world.budget.is_spent:  # all else would only follow from that
            return
        for step in steps:
            self._check_step(step)
        self._warn_of_unused({(step.thing.entity, step.operation) for step in steps})
        _ = self.outputs

    def _check_step(self, step: Step) -> None:
        world, node = self.world, step.instance.node
        if step.machine is None or string(child(step.body, "operation_host")) == "ORCHESTRATOR":
            world.refuse(
                step.instance,
                f"{step.operation} of {node} needs a machine to run on. Host it on one.",
            )
        for script in [*step.scripts, *self.artifacts_of(step).values()]:
            if not script.path:
                self._report_missing(script)
        for own in deferred_in(step.inputs):
            if own.function not in _COMPUTABLE:
                why = f"it calls {own.function}"
                if own is UNKNOWN:
                    why = "a value that it reads is not known"
                world.refuse(
                    step.thing, f"The inputs of {step.operation} cannot be computed: {why}."
                )

    def _report_missing(self, script: Script) -> None:
        module, node = script.written
        path = bundle.resolve(module.path, script.name)
        self.world.analysis.run.missing.setdefault(path, script.name)
        message = f"{script.name or 'This file'} is not in the design. Add it as {path}."
        self.world.found(module).add(common.MISSING_FILE, node, message)

    def artifacts_of(self, step: Step) -> dict[tuple[Instance, str], Script]:
        """Those that its inputs ask for."""
        asked = (
            own.arguments for own in deferred_in(step.inputs) if own.function == "get_artifact"
        )
        return {
            (owner, name): artifact(self.world, owner, owner.node.artifacts[name])
            for owner, name in asked
        }

    def _warn_of_unused(self, used: set[Any]) -> None:
        idle: dict[Thing, list[str]] = defaultdict(list)
        for first in self._firsts():
            for thing, interface, operation in _scripted(first):
                if (thing.entity, f"{interface}.{operation}") not in used:
                    idle[thing].append(f"{interface}.{operation}")
        for thing, names in idle.items():
            message = f"Neither deploy nor undeploy runs {', '.join(names)}."
            self.world.refuse(thing, message, severity="warning")
        for own in self.world.service.groups.values():
            if pair := entries(own.body).get("interfaces"):
                message = "A group's operations are never run."
                self.world.found(own.module).add(common.STRUCTURE, pair.key, message, "warning")


def _scripted(instance: Instance) -> Iterator[tuple[Thing, str, str]]:
    """Each operation with a script, of an instance and of one relation for each of its links."""
    for thing in (instance, *{own.link: own for own in instance.out}.values()):
        for name, interface in thing.entity.interfaces.items():
            for word, operation in interface.operations.items():
                if operation.implementation:
                    yield thing, name, word
