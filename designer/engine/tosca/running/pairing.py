"""Which instance each requirement leads to."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from designer.engine.source.tree import child, entries
from designer.engine.tosca import codes, matching
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.measures import Measured
from designer.engine.tosca.things import Instance, Relation, facet

if TYPE_CHECKING:
    from designer.engine.tosca.running.world import World

MOST_RELATIONS = 200_000


class Pairing:
    def __init__(self, world: World) -> None:
        self.world, self.matcher = world, world.analysis.matcher
        self.room = MOST_RELATIONS
        self.used: Counter[Any] = Counter()
        self.turn = 0

    def relate(self) -> None:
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
            if self.room < 0:
                self.report(link, f"A service has at most {MOST_RELATIONS:,} relationships.")
                return

    def report(self, link: Link, message: str, rule: Any = codes.INSTANCES, **more: Any) -> None:
        self.world.found(link.source.module).add(rule, link.key, message, **more)

    def _unmet(self, link: Link, source: Instance, why: str) -> None:
        # What a type asks for and the template leaves open is already a warning.
        if (
            not link.optional
            and not source.node.logical
            and (link.position >= 0 or link.source.module.major == 2)
        ):
            lenient = link.source.module.major == 1 and not link.named
            self.report(
                link,
                f"{source} has no target for {link.name}: {why}.",
                severity="warning" if lenient else None,
            )

    def _root(self, node: NodeTemplate) -> NodeTemplate:
        for _ in range(100):
            node = self.world.leaders.get(node, node)
        return node

    def _relate_old(self, link: Link, sources: list[Instance]) -> None:
        """What shares a machine pairs up there. Everything else is a full mesh."""
        targets = self.world.instances(link.target.name) if link.target else []
        if not targets or link.target is None:
            if link.rule.low or link.target is None:
                self._unmet(
                    link,
                    sources[0],
                    f"{link.target} has no instances" if link.target else "no node fits",
                )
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

    def _relate(self, link: Link, sources: list[Instance]) -> None:
        module, self.turn = link.source.module, 0
        nodes = self.matcher.candidates(link)
        targets = [own for node in nodes for own in self.world.instances(node.name)]
        written, doubted = child(link.body, "count"), False
        for source in sources:
            count = (
                self.world.evaluate(module, written, source)
                if written
                else 1
                if link.body
                else link.rule.low
            )
            count = count if type(count) is int else 1
            first = sum(own.link.name == link.name for own in source.out) if link.position else 0
            taken: set[Instance] = set()
            for index in range(first, first + min(count, len(targets) + 1)):
                relation = self._choose(link, source, targets, taken, index)
                if relation is None or relation.target is None:
                    break
                relation.make()
                taken.add(relation.target)
                self.room -= 1
            if self.room < 0:
                return
            if len(taken) < count:
                why = (
                    f"it needs {count}, and {len(taken)} can be had"
                    if targets
                    else "no instance fits"
                )
                self._unmet(
                    link,
                    source,
                    f"there is no such instance of {link.target}" if link.index else why,
                )
                if not link.optional:
                    return
            elif 0 < count < len(targets) and not (
                doubted or link.index or link.filters or child(link.body, "allocation")
            ):
                doubted, used = True, ", ".join(str(own) for own in targets[: min(count, 3)])
                message = (
                    f"{link.name} could lead to any of {len(targets)}, "
                    f"and every {link.source} uses {used}. Choose a pattern on the edge."
                )
                self.report(link, message, codes.AMBIGUOUS)

    def _choose(
        self,
        link: Link,
        source: Instance,
        targets: list[Instance],
        taken: set[Instance],
        index: int,
    ) -> Relation | None:
        order: Any = range(len(taken), len(targets))
        allocates = bool(entries(child(link.body, "allocation")))
        if link.index:
            open_end = Relation(link, source, None, "", index)
            at = self.world.evaluate(link.source.module, link.index, open_end)
            order = (
                [at]
                if type(at) is int and 0 <= at < len(targets)
                else [0] * (type(at) is not int and bool(targets))
            )
        elif allocates:  # in turn, which also fills k:m patterns that first-fit would strand
            order = ((self.turn + n) % len(targets) for n in range(len(targets)))
        for at in order:
            target = targets[at]
            relation = Relation(
                link, source, target, self.matcher.fit(link, target.node.type)[0], index
            )
            if (
                target not in taken
                and target is not source
                and matching.passes(self.world, relation)
                and (not allocates or self._allocate(relation))
            ):
                self.turn = at + 1
                return relation
            self.room -= 1
        return None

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
