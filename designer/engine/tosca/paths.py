"""Follow the path at the start of get_property and its kin, to the things that it means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from designer.engine.tosca.modules import Module
from designer.engine.tosca.things import UNKNOWN, Deferred, Facet, Instance, Relation, Thing, facet

if TYPE_CHECKING:
    from designer.engine.tosca.evaluator import Evaluator


class PathError(Exception):
    def __init__(self, message: str, word: Any = None, names: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.word, self.names = word, names


class Reached(NamedTuple):
    """No things at all means that the path leads out of what is known."""

    things: list[Thing]
    rest: list[Any]
    many: bool = False
    doubt: str = ""
    """Which instance was taken, where the path left that open."""


def has(thing: Thing, name: Any, section: str) -> bool:
    shape = thing.entity.shape
    if not isinstance(name, str) or thing.entity.type is None:
        return True
    return name in shape.properties or (section == "attributes" and name in shape.attributes)


def _start(ev: Evaluator, word: Any, here: Thing | None) -> list[Any]:
    if word == "SELF":
        if here is None and ev.topology and not ev.in_type:
            raise PathError("SELF means nothing here. Name a node.")
        return [here] if here else []
    if ev.topology is None or ev.in_type or type(word) is Deferred:
        return []
    if isinstance(word, str) and word in ev.topology.nodes:
        return ev.instances(word)
    if isinstance(word, str) and word in ev.topology.relationships:
        return [Thing(ev.topology.relationships[word])]
    raise PathError(f"There is no node {word}.", word, ev.topology.nodes)


class _Walk:
    def __init__(self, ev: Evaluator, steps: list[Any]) -> None:
        self.ev, self.steps, self.at, self.many, self.doubt = ev, steps, 1, False, ""

    def next(self) -> Any:
        self.at += 1
        return self.steps[self.at - 1] if self.at <= len(self.steps) else None

    def peek(self) -> Any:
        return self.steps[self.at] if self.at < len(self.steps) else None

    def index(self) -> Any:
        """An index may be left out."""
        own = self.peek()
        given = type(own) in (int, Deferred) or own == "ALL"
        self.many |= own == "ALL"
        return self.next() if given and self.at + 1 < len(self.steps) else None

    def pick(self, things: list[Any], index: Any) -> list[Any]:
        if index == "ALL" or not self.ev.expanded:
            return things if index == "ALL" else things[:1]
        if type(index) is Deferred:
            return []
        if index is None and len(things) > 1:
            self.doubt = _doubt(things)
        if index is not None and not 0 <= index < len(things):
            raise PathError(f"There is no index {index}: there are only {len(things)}.")
        return things[:1] if index is None else [things[index]]


def _doubt(things: list[Any]) -> str:
    return (
        f"There are {len(things)} to read from, and {things[0]} is used." if len(things) > 1 else ""
    )


def reach(
    ev: Evaluator, module: Module, steps: list[Any], here: Thing | None, section: str
) -> Reached:
    return follow_old(ev, steps, here, section) if module.major == 1 else _follow(ev, steps, here)


def _follow(ev: Evaluator, steps: list[Any], here: Thing | None) -> Reached:
    """The grammar of 2.0."""
    walk, things = _Walk(ev, steps), _start(ev, steps[0], here)
    if steps[0] != "SELF":
        things = walk.pick(things, walk.index())
    while things and (word := walk.peek()) in ("RELATIONSHIP", "CAPABILITY", "SOURCE", "TARGET"):
        walk.next()
        first: Any = things[0]
        if isinstance(first, Instance) and word in ("RELATIONSHIP", "CAPABILITY"):
            name, kind = walk.next(), first.node.type
            if kind is None or not isinstance(name, str):
                return Reached([], [])
            known = kind.requirements if word == "RELATIONSHIP" else kind.capabilities
            if name not in known:
                noun = "requirement" if word == "RELATIONSHIP" else "capability"
                raise PathError(f"{first.node} has no {noun} {name}.", name, known)
            if word == "CAPABILITY":
                things = [own for each in things if (own := facet(each, name))]
                continue
            index = walk.index()
            lists = [[own for own in each.out if own.link.name == name] for each in things]
            things = [own for each in lists for own in walk.pick(each, index)]
        elif isinstance(first, Facet) and word == "RELATIONSHIP":
            index, name = walk.index(), first.entity.name
            lists = [[own for own in each.owner.into if own.capability == name] for each in things]
            things = [own for each in lists for own in walk.pick(each, index)]
        elif isinstance(first, Relation) and word != "RELATIONSHIP":
            things = [end for each in things if (end := _end(each, word))]
        elif type(first) is Thing:
            return Reached([], [])
        else:
            raise PathError(f"{word} cannot follow {first} in a path.")
    return Reached(things, steps[walk.at :], walk.many, walk.doubt)


def _end(relation: Relation, word: str) -> Thing | None:
    if word == "CAPABILITY":
        return facet(relation.target, relation.capability)
    return relation.source if word == "SOURCE" else relation.target


def follow_old(ev: Evaluator, steps: list[Any], here: Thing | None, section: str) -> Reached:
    """The grammar of 1.x: a node or a keyword, then perhaps a capability or a requirement."""
    word, rest = steps[0], steps[1:]
    here = here.owner if isinstance(here, Facet) else here
    near = here.source if isinstance(here, Relation) else here
    if word in ("HOST", "SOURCE", "TARGET") and (ev.in_type or type(here) is Thing):
        return Reached([], [])
    if word == "HOST":
        if not isinstance(near, Instance) or near.node.host is None:
            raise PathError("HOST means nothing here: this is not hosted on a node.")
        hosts = near.hosts()
        for host in hosts:
            if not (found := _inside(host, rest, section)).things or has(
                found.things[0], found.rest[0], section
            ):
                return found
        if hosts and hosts[-1].node.host is None:
            raise PathError(f"No host of {near.node} has {rest[0]}.")
        return Reached([], [])
    if word in ("SOURCE", "TARGET"):
        if not isinstance(here, Relation):
            raise PathError(f"{word} means something only in a relationship.")
        things, doubt = [own for own in [_end(here, word)] if own], ""
    else:
        things, doubt = _nearest(_start(ev, word, here), here)
    if not things or not isinstance(things[0], Instance):
        if things and isinstance(things[0], Relation) and not has(things[0], rest[0], section):
            return _inside(things[0].source, rest, section)  # processors read SELF either way
        return Reached(things, rest)
    found = _inside(things[0], rest, section)
    return found._replace(doubt=doubt or found.doubt)


def _nearest(things: list[Any], here: Thing | None) -> tuple[list[Any], str]:
    """Of a template's instances, the one that `here` is, stands on, or is related to."""
    if len(things) < 2:
        return things, ""
    node = things[0].node
    for near in _circles(here):
        if found := list(dict.fromkeys(own for own in near if own.node is node)):
            things = found
            break
    return things[:1], _doubt(things)


def _circles(here: Thing | None) -> Iterator[list[Instance]]:
    ends = [here.source, here.target] if isinstance(here, Relation) else [here]
    chain = [own for end in ends if isinstance(end, Instance) for own in (end, *end.hosts())]
    yield chain
    yield (related := [own.target for each in chain for own in each.out if own.target])
    yield [own.source for each in chain[-1:] for own in each.into if own.link.is_hosting]
    yield [host for own in related for host in own.hosts()]


def _inside(instance: Instance, rest: list[Any], section: str) -> Reached:
    kind, name = instance.node.type, rest[0]
    if (
        kind is None
        or not isinstance(name, str)
        or (len(rest) == 1 and has(instance, name, section))
    ):
        return Reached([instance], rest)
    if len(rest) == 1:  # processors also look among the capabilities
        offered = (facet(instance, own) for own in kind.capabilities if own != "feature")
        found = next((own for own in offered if own and has(own, name, section)), None)
        return Reached([found or instance], rest)
    own = facet(instance, name)
    if own and (
        has(own, rest[1], section)
        or not (name in kind.requirements or has(instance, name, section))
    ):
        return Reached([own], rest[1:])
    if name in kind.requirements or any(link.name == name for link in instance.node.links):
        relations = [each for each in instance.out if each.link.name == name and each.target]
        if not relations or relations[0].target is None:
            return Reached([], [])
        target = relations[0].target
        doubt = _doubt([each.target for each in relations])
        places = [facet(target, relations[0].capability), target, relations[0]]
        place = next((each for each in places if each and has(each, rest[1], section)), None)
        reached = Reached([place], rest[1:]) if place else _inside(target, rest[1:], section)
        return reached._replace(doubt=doubt * (target.index is not UNKNOWN))
    return Reached([instance], rest)
