"""Which instance each requirement leads to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from designer.engine.source.tree import child, entries
from designer.engine.tosca import budget, codes, matching
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.measures import Measured
from designer.engine.tosca.modules import Written
from designer.engine.tosca.things import Deferred, Instance, Relation, facet

if TYPE_CHECKING:
    from designer.engine.tosca.running.world import World

MOST_RELATIONS = 200_000
_MOST_MISSES = 200_000
"""Instances that a filter or an allocation turns down."""


class Pairing:
    def __init__(self, world: World) -> None:
        self.world, self.matcher = world, world.analysis.matcher
        self.room, self.misses = MOST_RELATIONS, 0
        self._targets: dict[Any, list[Instance]] = {}
        self.used: Counter[Any] = Counter()
        self.made: Counter[tuple[Instance, str]] = Counter()
        self.turn = 0

    def relate(self) -> None:
        if self.world.is_cut:
            return
        links = [link for node in self.world.service.nodes.values() for link in node.links]
        # Hosts first, as filters may read through them. What is optional takes what is left.
        for link in sorted(
            links, key=lambda own: (own.optional, not own.is_hosting, not own.named)
        ):
            sources = self.world.instances(link.source.name)
            if link.source.selected or not sources:
                continue
            if link.source.module.major == 1:
                self._relate_old(link, sources)
            else:
                self._relate(link, sources)
            if limit := self._limit_passed():
                self.report(link, limit)
                self.world.is_cut = True
                return

    def _limit_passed(self) -> str:
        if self.room < 0:
            return f"A service has at most {MOST_RELATIONS:,} relationships."
        if self.misses > _MOST_MISSES:
            return f"More than {_MOST_MISSES:,} instances were tried in vain. Give an index."
        return budget.SPENT if self.world.budget.is_spent else ""

    def report(self, link: Link, message: str, rule: Any = codes.INSTANCES, **more: Any) -> None:
        self.world.found(link.source.module).add(rule, link.key, message, **more)

    def _unmet(self, link: Link, source: Instance, why: str) -> None:
        is_old = link.source.module.major == 1
        # What a type asks for and the template leaves open is already a warning.
        if not (link.optional or source.node.logical or (is_old and link.position < 0)):
            message = f"{source} has no target for {link.name}: {why}."
            self.report(link, message, severity="warning" if is_old and not link.named else None)

    def _root(self, node: NodeTemplate) -> NodeTemplate:
        for _ in range(100):
            node = self.world.leaders.get(node, node)
        return node

    def _relate_old(self, link: Link, sources: list[Instance]) -> None:
        """What shares a machine pairs up there. Everything else is a full mesh."""
        targets = self.world.instances(link.target.name) if link.target else []
        if not targets or link.target is None:
            if link.rule.low or link.target is None:
                why = f"{link.target} has no instances" if link.target else "no node fits"
                self._unmet(link, sources[0], why)
            return
        groups = 1
        if len(sources) > 1 and len(targets) > 1:
            leaders = self.world.leaders
            if leaders.get(link.source) is link.target or leaders.get(link.target) is link.source:
                groups = min(len(sources), len(targets))
            elif (root := self._root(link.source)) is self._root(link.target):
                groups = len(self.world.instances(root.name))
        each, of_targets = len(sources) // groups, len(targets) // groups
        self.room -= len(sources) * of_targets
        for source in sources if self.room >= 0 else ():
            start = source.index // each * of_targets
            for index, target in enumerate(targets[start : start + of_targets]):
                if target is not source:
                    Relation(link, source, target, link.capability, index).make()

    def _candidates(self, link: Link) -> list[Instance]:
        if link.named and link.target:
            return self.world.instances(link.target.name)
        question = self.matcher.question(link), link.node_type
        if question not in self._targets:
            nodes = self.matcher.fitting(link)
            self._targets[question] = [
                own for node in nodes for own in self.world.instances(node.name)
            ]
        found = self._targets[question]
        if self.matcher.takes(link, link.source):
            return [own for own in found if own.node is not link.source]
        return found

    def _count(self, link: Link, source: Instance) -> int:
        if written := child(link.body, "count"):
            count = self.world.evaluate(link.source.module, written, source)
            if type(count) is Deferred:
                self.world.undecided(
                    codes.INSTANCES, Written(link.source.module, written), "A count"
                )
            return count if type(count) is int else 1
        return 1 if link.body else link.rule.low

    def _relate(self, link: Link, sources: list[Instance]) -> None:
        targets, self.turn = self._candidates(link), 0
        wanted = [self._count(link, source) for source in sources]
        if not link.optional and sum(min(own, len(targets)) for own in wanted) > self.room:
            self.room = -1
            return
        is_chosen = bool(link.index or link.filters or child(link.body, "allocation"))
        for source, count in zip(sources, wanted, strict=True):
            made = self._make(link, source, targets, count)
            if self._limit_passed():
                return
            if made < count:
                why = f"it needs {count}, and {made} can be had" if targets else "no instance fits"
                if link.index:
                    why = f"there is no such instance of {link.target}"
                self._unmet(link, source, why)
                if not link.optional:
                    return
            elif 0 < count < len(targets) and not is_chosen:
                is_chosen, used = True, ", ".join(map(str, targets[: min(count, 3)]))
                message = (
                    f"{link.name} could lead to any of {len(targets)}, "
                    f"and every {link.source} uses {used}. Choose a pattern on the edge."
                )
                self.report(link, message, codes.AMBIGUOUS)

    def _make(self, link: Link, source: Instance, targets: list[Instance], count: int) -> int:
        """Returns how many relations could be made."""
        first, taken = self.made[source, link.name], set[Instance]()
        allocates = bool(entries(child(link.body, "allocation")))
        # Allocations go in turn, which also fills k:m patterns that first-fit would strand.
        start, size = self.turn if allocates else 0, len(targets)
        order: Iterator[int] = (own % size for own in range(start, start + size))
        while len(taken) < count and self.room >= 0:
            index = first + len(taken)
            for at in self._indexed(link, source, index, size) if link.index else order:
                target = targets[at]
                capability = (
                    link.capability if link.named else self.matcher.fit(link, target.node.type)[0]
                )
                relation = Relation(link, source, target, capability, index)
                if (
                    target not in taken
                    and target is not source
                    and matching.passes(self.world, relation)
                    and (not allocates or self._allocate(relation))
                ):
                    relation.make()
                    taken.add(target)
                    self.turn, self.room = at + 1, self.room - 1
                    break
                self.misses += 1
            else:
                break
        self.made[source, link.name] += len(taken)
        return len(taken)

    def _indexed(self, link: Link, source: Instance, index: int, size: int) -> list[int]:
        module, open_end = link.source.module, Relation(link, source, None, "", index)
        at = self.world.evaluate(module, link.index, open_end)
        if type(at) is Deferred and link.index:
            self.world.undecided(codes.INSTANCES, Written(module, link.index), "An index")
            at = 0
        return [at] if type(at) is int and 0 <= at < size else []

    def _allocate(self, relation: Relation) -> bool:
        offer, link, wanted = facet(relation.target, relation.capability), relation.link, {}
        for name, pair in entries(child(link.body, "allocation")).items() if offer else ():
            assert offer
            most: Any = self.world.property(offer, name)
            amount: Any = self.world.evaluate(link.source.module, pair.value, relation)
            if isinstance(most, Measured):
                most, amount = most.key, getattr(most.read(amount), "key", None)
            if isinstance(most, int | float) and isinstance(amount, int | float):
                key = offer.owner, relation.capability, name
                wanted[key] = amount
                if self.used[key] + amount > most:
                    return False
        self.used.update(wanted)
        return True
