"""What goes with a resource that is deleted or replaced, down through its nested stacks."""

from __future__ import annotations

from designer.engine.hot.compare import effects
from designer.engine.hot.evaluator import Evaluator
from designer.engine.hot.resources import Resource
from designer.engine.hot.stack import Stack
from designer.engine.model.changes import Effect, worst
from designer.engine.source.tree import child


class Losses:
    def __init__(self) -> None:
        self._known: dict[Stack, Effect] = {}

    def of(self, stack: Stack, resource: Resource, names: tuple[str, ...] = ()) -> Effect:
        """With `names`, of that member of a group alone."""
        names, body = names or (resource.name,), resource.pair.value
        if child(body, "external_id"):
            return Effect(reason="It is external, so Heat leaves it alone.")
        if not resource.instances:
            return Effect("none", "unknown", "Its type is not known.")
        found = [
            self._of_member(effects.of_losing(own.type, own.properties or {}), own.names, names)
            for own in resource.instances
            if own.names[: len(names)] == names and own.copies != 0
        ]
        if resource.spots:
            found += [
                self._of_stack(stack.inner[own.names])
                for own in resource.instances
                if own.names[: len(names)] == names and own.copies != 0 and own.names in stack.inner
            ]
        lost, node = worst(found), child(body, stack.template.words.deletion_policy)
        policy = node and len(names) == 1 and str(Evaluator(stack.scope).value(node)).title()
        if policy == "Retain":
            disruption = "none" if lost.disruption == "none" else "downtime"
            return Effect("none", disruption, "The old one is retained, outside the stack.")  # type: ignore[arg-type]
        if policy == "Snapshot":
            return lost._replace(reason=f"{lost.reason} Heat takes a backup first.")
        return lost

    def _of_member(self, lost: Effect, own: tuple[str, ...], names: tuple[str, ...]) -> Effect:
        inner = own != names and lost.reason
        return lost._replace(reason=f"For each member: {lost.reason}") if inner else lost

    def _of_stack(self, stack: Stack) -> Effect:
        if stack not in self._known:
            found = [
                lost._replace(reason=lost.reason and f"It holds {name}. {lost.reason}")
                for name, own in stack.resources.items()
                if own.header.enabled is not False
                for lost in [self.of(stack, own)]
            ]
            self._known[stack] = worst(found)
        return self._known[stack]
