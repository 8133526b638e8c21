"""Each resource that a stack will have, with groups counted out and nested templates entered."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice
from typing import Any, NamedTuple

from designer.engine.hot import providers
from designer.engine.hot.compare.terms import Address, Frame, Ref, dig
from designer.engine.hot.instances import Instance
from designer.engine.hot.members import indexed
from designer.engine.hot.placing import ANSWER
from designer.engine.hot.resources import Resource
from designer.engine.hot.stack import Stack
from designer.engine.model import budget
from designer.engine.source.limits import InputError

_MOST = 100_000
_TOO_MANY = f"Placement takes at most {_MOST:,} resources."
_SCALE = 5  # unlike a check, this looks into every member of a group
_WANTED = (
    "OS::Nova::Server",
    "OS::Nova::ServerGroup",
    "OS::Cinder::Volume",
    "OS::Cinder::VolumeAttachment",
)


class Item(NamedTuple):
    kind: str
    """One of the wanted types, or `policy`."""
    address: Address
    values: dict[str, Any]
    terms: Any
    after: tuple[Address, ...]
    """What it, or anything around it, lists in depends_on."""
    frame: Frame
    resource: Resource

    @property
    def name(self) -> str:
        return "/".join(self.address)


class Expansion:
    def __init__(self, stack: Stack, *, sketch: bool = False) -> None:
        """A sketch has all that is written: each group has one member, and no condition counts."""
        self._sketch = sketch
        self.frames: dict[Address, Frame] = {}
        self.unknown: list[str] = []
        self._left = _MOST
        if not sketch and _least(stack, {}) > _MOST:
            raise InputError(_TOO_MANY)
        with budget.fresh(_SCALE):
            self.items = list(self._inside(Frame(stack), (), (stack.template.path,)))

    def follow(self, term: Any) -> Any:
        """Through the outputs of nested templates."""
        while isinstance(term, Ref) and (frame := self.frames.get(term.address)):
            name, *steps = term.steps or ("OS::stack_id",)
            term = dig(frame.output(name)[0], steps) if isinstance(name, str) else None
        return term

    def _inside(
        self, frame: Frame, after: tuple[Address, ...], above: tuple[str, ...]
    ) -> Iterator[Item]:
        for resource in frame.stack.resources.values():
            enabled = self._sketch or resource.header.enabled
            if enabled is False or not any(map(_matters, resource.instances)):
                continue
            address = (*frame.address, resource.name)
            if enabled is None:
                self.unknown.append(
                    f"{'/'.join(address)} is left out, as its condition is not known."
                )
                continue
            waits = [
                (*frame.address, own.name) for own in resource.uses if own.kind == "depends_on"
            ]
            first = resource.instances[0]
            terms = frame.properties(resource)
            item = Item(
                "", address, first.properties or {}, terms, (*after, *waits), frame, resource
            )
            yield from self._visit(item, first, above)

    def _visit(self, item: Item, instance: Instance, above: tuple[str, ...]) -> Iterator[Item]:
        self._left -= 1
        if self._left < 0:
            raise InputError(_TOO_MANY)
        members = list(item.frame.instances(item.resource, instance.names).values())
        if stack := item.frame.nested.get(instance.names):
            if item.values != instance.properties:
                stack = _with_values(stack, instance, item.values, above)
            if ANSWER in stack.template.parameters:
                yield item._replace(
                    kind="policy", values={k: v.value for k, v in stack.scope.bindings.items()}
                )
            else:
                frame = self.frames[item.address] = Frame(stack, item.address, item.terms)
                yield from self._inside(frame, item.after, (*above, stack.template.path))
        elif members:
            for own, member in self._members(item, instance, members):
                yield from self._visit(own, member, above)
        elif kinds := [own for own in _WANTED if own in instance.type.lineage]:
            yield item._replace(kind=kinds[0])

    def _members(
        self, item: Item, group: Instance, members: list[Instance]
    ) -> Iterator[tuple[Item, Instance]]:
        values, steps = item.values, members[0].path[len(group.path) :]
        names: Any = [own.names[-1] for own in members]
        if group.type.name != "OS::Heat::ResourceChain" and not self._sketch:
            size = next(
                (
                    values[own]
                    for own in ("count", "desired_capacity", "min_size")
                    if values.get(own) is not None
                ),
                None,
            )
            if not str(size).isdigit():
                self.unknown.append(f"{item.name} is left out, as its size is not known.")
                return
            removals = values.get("removal_policies")
            lists = (
                [dig(own, ["resource_list"]) for own in removals]
                if isinstance(removals, list)
                else []
            )
            gone = {str(name) for own in lists if isinstance(own, list) for name in own}
            names = islice(
                (own for own in map(str, count()) if own not in gone),
                min(int(str(size)), _MOST + 1),
            )
        word, written, terms = values.get("index_var"), dig(values, steps), dig(item.terms, steps)
        varying = {
            key: own for key, own in written.items() if word in repr(own)
        } if isinstance(word, str) and isinstance(written, dict) else {}  # fmt: skip
        for at, name in enumerate(names):
            member = members[at % len(members)]
            own = item._replace(
                address=(*item.address, name), values=member.properties or {}, terms=terms
            )
            if isinstance(word, str):
                mine = own.values | indexed(varying, word, name)
                own = own._replace(values=mine, terms=indexed(terms, word, name))
            yield own, member


def _least(stack: Stack, known: dict[Stack, int]) -> int:
    """How many are surely there, told without counting them out."""
    if stack not in known:
        known[stack] = sum(
            (own.copies or 0) * (1 + (_least(inner, known) if inner else 0))
            for resource in stack.resources.values()
            if resource.header.enabled
            for own in resource.instances
            if _matters(own)
            for inner in [stack.inner.get(own.names)]
        )
    return known[stack]


def _matters(instance: Instance) -> bool:
    return bool(instance.type.template) or any(own in instance.type.lineage for own in _WANTED)


def _with_values(
    first: Stack, instance: Instance, values: dict[str, Any], above: tuple[str, ...]
) -> Stack:
    """The check builds only a group's first member, and an index may change what is in another."""
    scope, known = first.scope, instance.type.properties.fields or {}
    given = providers.passed(instance.type, {k: v for k, v in values.items() if k in known}, (), ())
    return scope.run.nest(
        first.template.path, given, scope.registry, scope.depth, above, dormant=False
    )
