"""How many instances a node has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from designer.engine.source.tree import Node, child
from designer.engine.tosca import codes, measures
from designer.engine.tosca.entities import Collection, Link, NodeTemplate
from designer.engine.tosca.modules import Written
from designer.engine.tosca.things import Deferred, Instance, Thing, dig, facet
from designer.engine.tosca.topology import Topology

if TYPE_CHECKING:
    from designer.engine.tosca.running.world import World

_BOUNDS = ("default_instances", "min_instances", "max_instances")
_PLACES = (
    ("count",),
    ("instance_count",),
    ("occurrences",),
    ("capabilities", "scalable"),
    ("properties", "vdu_profile"),
)


def is_binding(link: Link) -> bool:
    return link.relationship.is_a("bindsto") or link.relationship.is_a("virtualbindsto")


def is_attachment(link: Link) -> bool:
    return link.relationship.is_a("attachesto")


def is_written(node: NodeTemplate) -> bool:
    return any(child(node.body, *path) for path in _PLACES)


def may_vary(topology: Topology) -> bool:
    """Whether any node may have another number of instances than one."""
    scaled = any(own.is_a("scaling") for own in topology.policies)
    return scaled or any(map(is_written, topology.nodes.values()))


def of(world: World, node: NodeTemplate, policies: list[Collection]) -> int:
    """Its own. In 1.x, that many stand on each instance of its host."""
    if not policies and not is_written(node):
        return 1
    place, count, low, high = _stated(world, Instance(node, 0), policies)
    if count is None:
        count = 1 if low is None else low
    found = world.found(node.module)
    if type(count) is Deferred:
        world.undecided(codes.INSTANCES, Written(node.module, place), "A count")
        return 1
    if type(count) is not int or count < 0:
        found.add(codes.INSTANCES, place, f"The count of {node} must be a whole number, from 0.")
        return 1
    if (type(low) is int and count < low) or (type(high) is int and count > high):
        found.add(
            codes.INSTANCES, place, f"{node} would have {count} instances, outside its bounds."
        )
    return count


def _stated(
    world: World, sample: Instance, policies: list[Collection]
) -> tuple[Node, Any, Any, Any]:
    """Where it is said, the count, and its bounds. Each may be None."""
    node = sample.node
    low, high = measures.bounds(child(node.body, "occurrences")) or (None, None)
    if written := child(node.body, "count") or child(node.body, "instance_count"):
        return written, world.evaluate(node.module, written, sample), low, high
    for policy in policies:
        given = world.evaluate(node.module, child(policy.body, "properties"), Thing(policy))
        given = given if isinstance(given, dict) else {}
        if policy.is_a("scaling") and not given.keys().isdisjoint(_BOUNDS):
            return policy.key, *(given.get(own) for own in _BOUNDS)  # type: ignore[return-value]
    if node.type and "vdu_profile" in node.type.properties:
        return node.key, *_of_vdu(world, sample, policies)
    scalable, written = facet(sample, "scalable"), child(node.body, "capabilities", "scalable")
    if scalable and written:
        # A bound that is left at its default of 1 does not hold back a count that is given.
        said = [
            world.property(scalable, own) if child(written, "properties", own) else None
            for own in _BOUNDS
        ]
        return scalable.entity.key, *said  # type: ignore[return-value]
    return node.key, None, low, high


def _of_vdu(world: World, sample: Instance, policies: list[Collection]) -> tuple[Any, Any, Any]:
    """ETSI SOL001: the default instantiation level, or else the initial delta."""
    levels = [Thing(own) for own in world.service.policies if own.is_a("instantiationlevels")]
    level = world.property(levels[0], "default_level") if levels else None
    stated = [
        dig(world.property(Thing(own), name), *steps, "number_of_instances")
        for name, steps in (("levels", [level]), ("initial_delta", []))
        for own in policies
        if name in own.shape.properties
    ]
    profile = world.property(sample, "vdu_profile")
    count = next((own for own in stated if own is not None), None)
    return count, dig(profile, "min_number_of_instances"), dig(profile, "max_number_of_instances")
