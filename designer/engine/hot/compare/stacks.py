"""Walk two stacks side by side, in the order that Heat builds the new one."""

from __future__ import annotations

from designer.engine.hot.compare import effects
from designer.engine.hot.compare.differences import MAYBE, YES, Fate, Fates
from designer.engine.hot.compare.losses import Losses
from designer.engine.hot.compare.sides import Side
from designer.engine.hot.compare.terms import Frame
from designer.engine.hot.compare.updates import Update
from designer.engine.hot.resources import Resource
from designer.engine.model import renames
from designer.engine.model.changes import Change, Effect
from designer.engine.model.graph import layers
from designer.engine.model.renames import Renames
from designer.engine.source.tree import plain


class Walk:
    def __init__(self, renamed: Renames) -> None:
        self.fates = Fates()
        self.losses = Losses()
        self._renamed = renamed

    def stacks(self, old: Frame, new: Frame) -> list[Change]:
        before, after = old.stack.resources, new.stack.resources
        known = self._renamed.get(new.template.path, {})
        renamed = renames.between(old.template.resources, new.template.resources, known)
        moved = {name: was for was, name in renamed.items()}
        waves, _ = layers(new.stack.possible_needs)
        order = [name for wave in waves for name in wave if isinstance(name, str)]
        vague = old.stack.scope.vague or new.stack.scope.vague
        passed_alike = not vague and not self.fates.differ(old.given, new.given).level
        found: list[Change] = []
        for name in dict.fromkeys([*order, *after]):
            resource, former = after[name], before.get(moved.get(name, name))
            if resource is former and passed_alike and self._is_untouched(new, resource):
                continue
            found += self._resource(former and Side(old, former), Side(new, resource))
        kept = {*after, *moved.values()}
        gone = [Side(old, own) for name, own in before.items() if name not in kept]
        return found + [self._removed(own, own) for own in gone]

    def _is_untouched(self, frame: Frame, resource: Resource) -> bool:
        """The checker gave both sides one result, so only what it reads can have changed."""
        header = resource.header
        return (
            not resource.spots
            and header.enabled is not None
            and len(resource.instances) == 1
            and not effects.always_replaced(resource.instances[0].type, resource.properties)
            and all(
                use.active and (*frame.address, use.name) not in self.fates for use in resource.uses
            )
            and all(
                own[0] != "condition" or answer[1] is not None
                for own, answer in resource.asked.items()
            )
        )

    def _resource(self, old: Side | None, new: Side) -> list[Change]:
        was = old.resource.header.enabled if old else False
        will = new.resource.header.enabled
        if old and was is not False and will is not False and old.names == new.names:
            return Update(self, old, new).changes()
        self.fates[new.address] = Fate(replaced=YES if will else MAYBE)
        if old and was is not False and will is False:
            return [self._removed(old, new, "Its condition is now false.")]
        if old and was is not False:
            reason = f"It was called {old.names[-1]}. Heat deletes that and creates this."
            lost = self.losses.of(old.frame.stack, old.resource)
            return [new.change("renamed", [Effect("replace", reason=reason), lost], [], old)]
        if will is not False:
            reason = "" if will else "If its condition is true."
            reason = "Its condition is now true." if old and will else reason
            return [new.change("added", [Effect("create", reason=reason)], [])]
        del self.fates[new.address]
        if old and old.names == new.names and plain(old.body) == plain(new.body):
            return []
        off = Effect(reason="Its condition is false.")
        return [new.change("changed" if old else "added", [off], [])]

    def _removed(self, old: Side, shown: Side, reason: str = "") -> Change:
        if old.resource.header.enabled is False:
            return shown.change("removed", [Effect(reason="Its condition was false.")], [])
        lost = self.losses.of(old.frame.stack, old.resource)
        return shown.change("removed", [Effect("delete", reason=reason), lost], [], old)
