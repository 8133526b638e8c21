"""Derive the order of deploying and undeploying from the relations between instances."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from designer.engine.model.graph import cycles, layers
from designer.engine.tosca import codes
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.running import declared
from designer.engine.tosca.running.steps import Step, lifecycle
from designer.engine.tosca.running.world import World, attributes_in
from designer.engine.tosca.things import Instance, Relation, Thing, owner_of

_DEPLOY = (
    *("create", "pre_configure_target", "pre_configure_source", "configure"),
    *("post_configure_target", "post_configure_source", "start", "add_target"),
)
_UNDEPLOY = ("remove_target", "remove_source", "stop", "delete")
_OF_NODES = ("create", "configure", "start", "stop", "delete")


class Plan:
    """`steps` are in an order in which they can run. A cycle or a limit leaves it empty."""

    def __init__(self, world: World, name: str = "deploy") -> None:
        self.world, self.name = world, name
        self._scripts: dict[Entity, tuple[str, dict[str, str]]] = {}
        self.sources: dict[tuple[Thing, str], tuple[Step, str]] = {}
        """For an attribute, the step and the output that give it its value."""
        self.instances = [own for own in world.all if not own.node.logical]
        self.is_declared = name in world.service.workflows
        steps: list[Step] = []
        if not world.is_cut:
            steps = declared.steps(self, name) if self.is_declared else self.derived(name)
        self._wait_for_values(steps)
        self.steps = self._ordered(steps)

    def scripts(self, entity: Entity, kind: str) -> tuple[str, dict[str, str]]:
        if entity not in self._scripts:
            self._scripts[entity] = lifecycle(entity, kind)
        return self._scripts[entity]

    def chain(self, instance: Instance, name: str, prefix: str = "") -> list[Step]:
        """An instance's own steps. Its create and its delete are there even with no script."""
        found: list[Step] = []
        interface, scripted = self.scripts(instance.node, "Standard")
        for word in _DEPLOY if name == "deploy" else _UNDEPLOY:
            if word not in _OF_NODES:
                found += self._of_relations(instance, word, prefix)
            elif word in scripted or word in ("create", "delete"):
                found.append(
                    Step(self.world, instance, interface, scripted.get(word, word), prefix)
                )
        for before, step in pairwise(found):
            step.needs.append(before)
        return found

    def _of_relations(self, instance: Instance, word: str, prefix: str) -> Iterator[Step]:
        seen = set()
        for relation in instance.into if word.endswith("configure_target") else instance.out:
            interface, scripted = self.scripts(relation.entity, "Configure")
            if word in scripted and _is_real(relation) and relation.link not in seen:
                # These run once for an instance, however many it relates to.
                if "configure" in word:
                    seen.add(relation.link)
                yield Step(self.world, relation, interface, scripted[word], prefix)

    def derived(self, name: str) -> list[Step]:
        self._need_lifecycles()
        if count_derived(self.world, name) > declared.MOST_STEPS:
            message = f"A plan has at most {declared.MOST_STEPS:,} steps."
            self.world.refuse(self.instances[0], message)
            return []
        chains = {own: self.chain(own, name) for own in self.instances}
        steps = [step for chain in chains.values() for step in chain]
        for instance, chain in chains.items():
            for relation in filter(_is_real, instance.out):
                other = chains[relation.target]  # type: ignore[index]
                first, last = (chain, other) if name == "deploy" else (other, chain)
                first[0].needs.append(last[-1])
            for step in self._of_relations(instance, "add_source", "") if name == "deploy" else ():
                step.needs.append(chain[-1])
                steps.append(step)
        return steps

    def _need_lifecycles(self) -> None:
        for first in (
            own for own in self.instances if not own.index and own.node.module.major == 2
        ):
            known = first.node.interfaces
            scripted = any(
                op.implementation for own in known.values() for op in own.operations.values()
            )
            if scripted and self.scripts(first.node, "Standard")[0] not in known:
                message = f"{first.node} has no Standard interface, so no order can be derived."
                self.world.refuse(first, f"{message} Declare a {self.name} workflow.")

    def _wait_for_values(self, steps: list[Step]) -> None:
        first: dict[Instance | None, Step] = {}
        by_operation: dict[tuple[Thing, str], Step] = {}
        place = {step: at for at, step in enumerate(steps)}
        for step in steps:
            first.setdefault(step.instance, step)
            if step.body:
                by_operation[step.thing, step.operation] = step
            for name, target in step.outputs.items():
                self.sources.setdefault(target, (step, name))
        inputs = [(step, word, value) for step in steps for word, value in step.inputs.items()]
        if (
            self.world.budget.is_spent
        ):  # it is refused, and ordering this much would only delay that
            return
        for step, word, value in inputs:
            for thing, name in attributes_in(value):
                operation, _, output = name.rpartition(".")
                if maker := by_operation.get((thing, operation)):
                    self.sources[thing, name] = maker, output
                source = self.sources[thing, name][0] if (thing, name) in self.sources else None
                if source and source.instance is step.instance and place[source] >= place[step]:
                    # An interface's inputs reach its earlier operations too.
                    step.inputs.pop(word, None)
                    continue
                source = source or first.get(owner_of(thing))
                if source and source.instance is not step.instance and self.name == "deploy":
                    step.needs.append(source)

    def _ordered(self, steps: list[Step]) -> list[Step]:
        needs = {step: step.needs for step in steps}
        waves, stuck = layers(needs)
        for cycle in cycles(needs) if stuck else ():
            names = list(dict.fromkeys(str(step.instance) for step in cycle))
            message = f"These wait for each other: {' → '.join([*names, names[0]])}."
            node = cycle[0].instance.node
            self.world.found(node.module).add(codes.CYCLE, node.key, message)
        ordered = [] if stuck else [step for wave in waves for step in wave]
        last: dict[Instance, Step] = {}
        for step in ordered:
            if step.machine and step.definition.implementation:
                step.previous, last[step.machine] = last.get(step.machine), step
        return ordered


def count_derived(world: World, name: str) -> int:
    """About how many steps a derived plan has, without making them."""
    words = {*_DEPLOY, "add_source"} if name == "deploy" else {*_UNDEPLOY}
    scripted = cache(lambda entity, kind: words & lifecycle(entity, kind)[1].keys())
    always, total = words & {"create", "delete"}, 0
    for instance in (own for own in world.all if not own.node.logical):
        total += len(always | scripted(instance.node, "Standard"))
    links = Counter(own.link for each in world.all for own in each.out)
    for link, relations in links.items():
        ends = [link.source, link.target or link.source]
        sources, targets = (min(relations, len(world.instances(own.name))) for own in ends)
        for word in (
            () if any(own.logical for own in ends) else scripted(link.relationship, "Configure")
        ):
            once = targets if word.endswith("target") else sources
            total += once if "configure" in word else relations
    return total


def _is_real(relation: Relation) -> bool:
    return not (
        relation.target is None or relation.target.node.logical or relation.source.node.logical
    )
