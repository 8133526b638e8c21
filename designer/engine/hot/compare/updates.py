"""What an update does to a resource that is there before and after."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.compare import effects
from designer.engine.hot.compare.differences import MAYBE, SAME, YES, Difference, Fate
from designer.engine.hot.compare.sides import Side
from designer.engine.model.changes import Change, Effect, FieldChange, gravity, worst
from designer.engine.source.tree import child, entries, plain

if TYPE_CHECKING:
    from designer.engine.hot.compare.stacks import Walk

# These describe a group's members, which are judged by themselves.
_MEMBER_KEYS = {
    "OS::Heat::ResourceGroup": "resource_def",
    "OS::Heat::AutoScalingGroup": "resource",
    "OS::Heat::ResourceChain": "resources",
}


class Update:
    def __init__(self, walk: Walk, old: Side, new: Side) -> None:
        self.walk, self.old, self.new = walk, old, new
        self.fate = Fate()
        self.effects: list[Effect] = []
        self.fields: list[FieldChange] = []
        self.inner: list[Change] = []

    def changes(self) -> list[Change]:
        self._judge()
        impact = worst(self.effects).impact
        self.fate.replaced = {"replace": YES, "unknown": MAYBE}.get(impact, 0)
        if impact == "replace":
            self.inner = []
            self.effects = [own for own in self.effects if own.impact == "replace"]
            self.effects.append(self._lost())
        elif self.inner and (gravest := max(self.inner, key=gravity)).impact != "none":
            reason = " ".join([f"See {gravest.node}.", *gravest.reasons[:1]])
            self.effects.append(Effect("update", gravest.disruption, reason))
        if not (self.effects or self.fields or self.inner or self.fate.outputs):
            return []
        self.walk.fates[self.new.address] = self.fate
        own = self.new.change("changed", self.effects, self.fields)
        return [own, *self.inner] if self.effects or self.fields else self.inner

    def _lost(self) -> Effect:
        old = self.old
        return self.walk.losses.of(old.frame.stack, old.resource, old.names)

    def _perhaps(self, reason: str) -> Effect:
        lost = self._lost()
        disruption = "none" if lost.disruption == "none" else "unknown"
        return Effect("unknown", disruption, reason)  # type: ignore[arg-type]

    def _judge(self) -> None:
        old, new, differ = self.old, self.new, self.walk.fates.differ
        if len(new.names) == 1 and not self._keys():
            return
        if not old.instance or not new.instance:
            if differ(old.frame.value(old.body), new.frame.value(new.body)).level:
                self.effects.append(Effect("unknown", "unknown", "Its type is not known."))
            return
        before, kind = old.instance.type, new.instance.type
        self.fate.type = kind.name
        if before.name != kind.name and not (before.template and kind.template):
            self.effects.append(Effect("replace", reason=f"It was an {before.name}."))
        elif not kind.placeholder:
            self._properties(kind)
            if effects.always_replaced(kind, new.values):
                self.effects.append(Effect("replace", reason="Every update replaces it."))
            self._contents(kind)
        elif plain(child(old.body, *old.path)) != plain(child(new.body, *new.path)):
            self.effects.append(Effect(reason="Heat builds nothing for it."))

    def _keys(self) -> bool:
        """All but the properties. False if Heat leaves the resource alone."""
        old, new, words = self.old, self.new, self.new.frame.template.words
        for key in entries(old.body) | entries(new.body):
            if key == words.properties:
                continue
            nodes, effect = (child(old.body, key), child(new.body, key)), Effect()
            if key == words.condition:
                terms = old.frame.condition(nodes[0]), new.frame.condition(nodes[1])
            else:
                terms = old.frame.value(nodes[0]), new.frame.value(nodes[1])
            if self.walk.fates.differ(*terms).level:
                effect = self._of_key(key)
            if effect.impact != "none" or plain(nodes[0]) != plain(nodes[1]):
                self.effects.append(effect)
                texts = old.text(nodes[0]), new.text(nodes[1])
                self.fields.append(FieldChange(key, *texts, effect.impact))
        return not child(new.body, "external_id")

    def _of_key(self, key: str) -> Effect:
        words = self.new.frame.template.words
        if key == words.condition:
            return self._perhaps("Its condition changes, and only a deployment can decide it.")
        if key == "external_id":
            return Effect("unknown", reason="Heat refuses another external_id: the update fails.")
        if key != words.metadata:
            return Effect()
        replaces = self.new.resource.is_a("AWS::AutoScaling::LaunchConfiguration")
        return Effect("replace" if replaces else "update", reason="Its metadata changes.")

    def _properties(self, kind: ResourceType) -> None:
        old, new = self.old, self.new
        if old.instance and new.instance and None in (old.instance[1], new.instance[1]):
            if self.walk.fates.differ(old.terms, new.terms).level:
                self.effects.append(self._perhaps("A function gives all of its properties."))
            return
        self.fate.stated = frozenset(old.values.keys() & new.values.keys())
        members = _MEMBER_KEYS.get(kind.name) if old.members() and new.members() else None
        for name in {**new.written, **old.written, **new.values, **old.values}:
            found = SAME
            if name != members and (name in old.values or name in new.values):
                found = self.walk.fates.differ(old.term(name), new.term(name))
            if found.level or name in new.written or name in old.written:
                self._property(kind, name, found)

    def _property(self, kind: ResourceType, name: str, found: Difference) -> None:
        old, new = self.old, self.new
        nodes = child(old.body, *old.path, name), child(new.body, *new.path, name)
        rewritten, effect = plain(nodes[0]) != plain(nodes[1]), Effect()
        if found.level:
            self.fate.properties[name] = found
            effect = effects.of_property(kind, name, old.values, new.values)
            if effect.impact == "update" and self._input_may_replace(kind, name):
                effect = self._perhaps("An input with replace_on_change would replace it.")
            cause = found.cause or ("" if rewritten else self._source(new.text(nodes[1])))
            said = f"{name} {'changes' if found.level == YES else 'may change'}"
            said += f": {cause}." if cause else "."
            effect = effect._replace(reason=f"{said} {effect.reason}".strip())
            if found.level == MAYBE and effect.impact == "replace":
                effect = self._perhaps(f"{said} That would replace it.")
            elif found.level == MAYBE and effect.disruption != "none":
                effect = effect._replace(disruption="unknown")
            self.effects.append(effect)
        if rewritten:
            self.fields.append(FieldChange(name, old.text(nodes[0]), new.text(nodes[1]), effect[0]))
        elif found.level:
            self.fields.append(FieldChange(name, old.shown(name), new.shown(name), effect[0]))

    def _input_may_replace(self, kind: ResourceType, name: str) -> bool:
        if "OS::Heat::SoftwareDeployment" not in kind.lineage or name in ("name", "actions"):
            return False
        sources = self.new.frame.stack.scope.run.sources.values()
        return any("replace_on_change" in own.document.text for own in sources)

    def _source(self, text: str) -> str:
        """Where a change comes from that is not in the property's own text."""
        before = self.old.resource.asked
        for question, answer in self.new.resource.asked.items():
            moved = question in before and before[question] != answer
            if moved and question[0] in ("parameter", "file", "condition"):
                name = question[1]
                if name.rpartition("/")[2] in text:
                    return f"it reads the {question[0]} {name}"
        return ""

    def _contents(self, kind: ResourceType) -> None:
        old, new, fates = self.old, self.new, self.walk.fates
        if kind.name == "OS::Heat::Value":
            sides = [old.term("value"), True], [new.term("value"), True]
            self.fate.outputs = {"value": (*sides, fates.differ(*sides))}
        elif (before := old.inside()) and (after := new.inside()):
            self.inner = self.walk.stacks(before, after)
            self.fate.outputs = {
                name: (*sides, fates.differ(*sides))
                for name in {**before.template.outputs, **after.template.outputs}
                for sides in [(before.output(name), after.output(name))]
            }
        elif kind.template and not (old.instance and old.instance.dormant):
            self.effects.append(self._perhaps("It is nested too deep to follow."))
        elif kind.name in _MEMBER_KEYS:
            self._members()

    def _members(self) -> None:
        olds, news = self.old.members(), self.new.members()
        self.fate.members = [own.address for own in news.values()]
        for key in olds | news:
            before, after = olds.get(key), news.get(key)
            sizes = [own.instance.copies if own and own.instance else 0 for own in (before, after)]
            if before and after and 0 not in sizes:
                self.inner += Update(self.walk, before, after).changes()
            if None in sizes:
                sizing = self.fate.properties.keys() & {"count", "min_size", "desired_capacity"}
                if sizing and before:
                    self.fate.resized = MAYBE
                    self.effects.append(
                        self._perhaps("It may lose members.")._replace(impact="update")
                    )
            elif sizes[0] != sizes[1]:
                self._resize(before, sizes[0] or 0, sizes[1] or 0)
        if "removal_policies" in self.fate.properties:
            self.fate.resized = YES
            reason = f"The members that it lists are deleted. {self._lost().reason}"
            self.effects.append(Effect("update", self._lost().disruption, reason.strip()))

    def _resize(self, before: Side | None, old: int, new: int) -> None:
        self.fate.resized = YES
        lost = Effect()
        if before and new < old:
            lost = self.walk.losses.of(before.frame.stack, before.resource, before.names)
            gone = before.change(
                "removed", [Effect("delete", reason=f"{old - new} of {old} members go."), lost], []
            )
            self.inner.append(gone._replace(node=f"{gone.node.rpartition('/')[0]}/{new}"))
        detail = lost.reason and f" For each that goes: {lost.reason}"
        reason = f"It goes from {old} to {new} members.{detail}"
        self.effects.append(Effect("update", lost.disruption, reason))
