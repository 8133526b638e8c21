"""The steps of a workflow that the template declares."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from designer.engine.model.graph import layers
from designer.engine.source.tree import Node, Pair, child, entries, string
from designer.engine.tosca import codes
from designer.engine.tosca.definitions import named
from designer.engine.tosca.modules import Written
from designer.engine.tosca.rules.workflows import called, following, operation_of
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.things import Instance, Thing

if TYPE_CHECKING:
    from designer.engine.tosca.running.plan import Plan

MOST_STEPS = 200_000
_TOO_LARGE = f"A workflow has at most {MOST_STEPS:,} steps and waits between them."
_DEEPEST = 20
_UNSUPPORTED = ("preconditions", "precondition", "implementation", "filter", "on_failure")


def steps(plan: Plan, name: str) -> list[Step]:
    builder = _Builder(plan)
    builder.workflow(name, "", [], ())
    return builder.steps


def _merged(lists: Iterable[list[Step]]) -> list[Step]:
    """Many instances may share one list, which is then read once."""
    distinct = {id(own): own for own in lists}.values()
    return list(dict.fromkeys(step for own in distinct for step in own))


class _Builder:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.world, self.service = plan, plan.world, plan.world.service
        self.steps: list[Step] = []
        self.room = MOST_STEPS

    def refuse(self, node: Node, message: str) -> None:
        self.world.found(self.service.module).add(codes.WORKFLOW, node, message)

    def _need_plain(self, body: Node) -> None:
        for pair in (own for key in _UNSUPPORTED if (own := entries(body).get(key))):
            self.refuse(pair.key, f"Hotplate cannot run a workflow that has {pair.name}.")

    def workflow(
        self, name: str, prefix: str, before: list[Step], above: tuple[str, ...]
    ) -> list[Step]:
        """Returns the steps that end it."""
        _, key, body, _ = self.service.workflows[name]
        written = entries(child(body, "steps"))
        self.room -= 100 + len(written)
        if self.room < 0:
            self.refuse(key, _TOO_LARGE)
            return before
        self._need_plain(body)
        needs: dict[str, list[str]] = {own: [] for own in written}
        for own, pair in written.items():
            for node in following(pair.value, "on_success"):
                needs.get(string(node) or "", []).append(own)
        waves, stuck = layers(needs)
        if stuck or name in above or len(above) > _DEEPEST:
            self.refuse(key, f"{name} runs in a circle, or is inlined more than {_DEEPEST} deep.")
            return before
        ends: dict[str, list[Step]] = {}
        for own in (own for wave in waves for own in wave):
            start = _merged(ends[each] for each in needs[own]) or before
            ends[own] = self._step(written[own], f"{prefix}{own}:", start, (*above, name))
        last = ends.keys() - {each for own in needs.values() for each in own}
        return [step for own in ends if own in last for step in ends[own]] or before

    def _step(
        self, pair: Pair, prefix: str, before: list[Step], above: tuple[str, ...]
    ) -> list[Step]:
        self._need_plain(pair.value)
        target, way = (
            string(child(pair.value, key)) or "" for key in ("target", "target_relationship")
        )
        nodes = (
            [own.name for own in self.service.groups[target].members]
            if target in self.service.groups
            else [target]
        )
        instances = [
            own for node in nodes for own in self.world.instances(node) if not own.node.logical
        ]
        things: list[Thing] = (
            [r for own in instances for r in own.out if r.link.name == way] if way else [*instances]
        )
        ends = dict.fromkeys(things, before)
        for at, activity in enumerate(named(child(pair.value, "activities"))):
            place = f"{prefix}{at}:"
            if activity.name == "inline":
                before = _merged(ends.values()) or before
                name = called(activity.value, "workflow")[1]
                if name in self.service.workflows:
                    before = self.workflow(name, place, before, above)
                else:
                    self.refuse(
                        activity.value,
                        f"Only a declared workflow can be run inline. For {name}, use delegate.",
                    )
                ends = dict.fromkeys(things, before)
                continue
            for thing in things:
                if chain := self._activity(thing, activity, place):
                    chain[0].needs += ends[thing]
                    self.steps += chain
                    self.room -= len(chain) + len(ends[thing])
                    ends[thing] = chain[-1:]
                if self.room < 0:
                    self.refuse(pair.key, _TOO_LARGE)
                    return before
        return _merged(ends.values()) or before

    def _activity(self, thing: Thing, activity: Pair, prefix: str) -> list[Step]:
        if activity.name == "delegate":
            name = called(activity.value, "workflow")[1]
            if name in ("deploy", "undeploy") and isinstance(thing, Instance):
                return self.plan.chain(thing, name, prefix)
            self.refuse(
                activity.value, "Only deploy and undeploy can be delegated, and only for a node."
            )
        elif activity.name == "call_operation":
            step = Step(
                self.world,
                thing,
                *operation_of(thing.entity, called(activity.value, "operation")[1]),
                prefix,
            )
            given = entries(child(activity.value, "inputs"))
            step.given = {
                name: Written(self.service.module, own.value) for name, own in given.items()
            }
            return [step]
        return []
