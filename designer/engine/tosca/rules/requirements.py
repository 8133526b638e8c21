"""A node's requirements: their targets, relationships and counts."""

from __future__ import annotations

from designer.engine.model.diagnostics import Fix
from designer.engine.model.graph import cycles
from designer.engine.source.tree import Map, child, entries, plain
from designer.engine.tosca import codes, fitting, matching
from designer.engine.tosca.entities import Link, NodeTemplate
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.matching import Matcher
from designer.engine.tosca.modules import Written
from designer.engine.tosca.rules import assignments, operations
from designer.engine.tosca.things import Instance, Relation, facet
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.types import INTEGER


def check_count(ev: Evaluator, written: Written, here: Instance | Relation, name: str) -> None:
    value = fitting.read(ev, INTEGER, written, here, name)
    if type(value) is int and value < 0:
        written.module.found.add(codes.VALUE, written.node, f"{name} cannot be negative.")


def check(ev: Evaluator, matcher: Matcher, instance: Instance) -> None:
    node = instance.node
    for relation in instance.out:
        link = relation.link
        if link.position < 0:
            _check_open(link)
            continue
        if node.type and link.name not in node.type.requirements:
            whole = node.module.major == 1 and link.named and link.relationship.type
            message = f"{node.type} has no requirement {link.name}."
            node.module.found.unknown(
                codes.UNKNOWN_PROPERTY,
                link.key,
                link.name,
                node.type.requirements,
                message,
                "warning" if whole else None,
            )
        _check_target(ev, matcher, relation)
        if link.index:
            check_count(ev, Written(node.module, link.index), relation, "An index")
        if type(link.body) is Map:
            _check_details(ev, relation)
    if instance.out:
        _check_numbers(node)


def _check_open(link: Link) -> None:
    node = link.source
    if "substitute" in node.directives or child(
        node.module.root, node.module.topology_key, "substitution_mappings"
    ):
        return
    message, fix = f"{node} needs a target for {link.name}.", None
    if link.target:
        message += f" As it stands, {link.target} is used."
        connect = {
            "op": "connect",
            "source": node.name,
            "target": link.target.name,
            "way": link.name,
        }
        fix = Fix(f"Connect it to {link.target}", connect)
    node.module.found.add(codes.OPEN_REQUIREMENT, node.key, message, fix=fix)


def _check_target(ev: Evaluator, matcher: Matcher, relation: Relation) -> None:
    link, module = relation.link, relation.link.source.module
    kind = link.target.type if link.target and link.named else link.node_type
    why = matcher.fit(link, kind)[1]
    if why and not link.relationship.is_a("extends"):
        # Processors of 1.x check little of this, and many files in use would not pass.
        severity = module.strictly
        message = f"{link.name} cannot lead to {link.target if link.named else kind}: {why}."
        module.found.add(codes.REQUIREMENT, link.key, message, severity)
    elif link.named and not matching.passes(ev, relation):
        module.found.add(
            codes.REQUIREMENT, link.key, f"{link.target} does not pass the node_filter."
        )


def _check_details(ev: Evaluator, relation: Relation) -> None:
    link, own = relation.link, relation.link.relationship
    module, keys, wanted = own.module, entries(link.body), link.rule.relationship.type
    if "relationship" in keys:
        if wanted and own.type and not own.type.is_a(wanted):
            message = f"{link.name} makes a {wanted}, and {own.type} does not derive from that."
            module.found.add(codes.REQUIREMENT, keys["relationship"].key, message, module.strictly)
        assignments.check(ev, own, relation, lenient=module.major == 1 and own.body is None)
        operations.check(ev, own, relation)
    if module.major == 1:
        return
    if "count" in keys:
        check_count(ev, Written(module, keys["count"].value), relation, "count")
    if "node_filter" in keys:
        open_end = Relation(
            link,
            relation.source,
            relation.target if link.named else None,
            relation.capability,
            relation.index,
        )
        ev.evaluate(module, keys["node_filter"].value, open_end)
    offer = facet(relation.target, relation.capability) if link.named else None
    shape = offer.entity.shape if offer else link.rule.capability
    known = shape.properties if shape else None
    for name, key, value, _ in entries(child(link.body, "allocation")).values():
        if known is not None and name not in known:
            module.found.unknown(
                codes.UNKNOWN_PROPERTY, key, name, known, f"The capability has no property {name}."
            )
        fitting.read(ev, known.get(name) if known else None, Written(module, value), relation, name)


def _check_numbers(node: NodeTemplate) -> None:
    totals: dict[str, list[int]] = {}
    for link in node.links:
        count = plain(child(link.body, "count")) if child(link.body, "count") else 1
        totals.setdefault(link.name, []).append(
            count if type(count) is int and link.position >= 0 else -1
        )
    for link in node.links:
        counts, rule = totals.pop(link.name, [-1]), link.rule
        if -1 not in counts and not rule.low <= sum(counts) <= rule.high:
            bound = f"at least {rule.low}" if sum(counts) < rule.low else f"at most {rule.high}"
            message = f"{node} has {sum(counts)} of {link.name}, and its type wants {bound}."
            node.module.found.add(codes.REQUIREMENT, link.key, message, node.module.strictly)


def check_cycles(topology: Topology) -> None:
    """Such a template is valid, and only a workflow of its own can deploy it."""
    needs = {
        node: [own.target for own in node.links if own.target and own.named]
        for node in topology.nodes.values()
        if not node.logical
    }
    for cycle in () if "deploy" in topology.workflows else cycles(needs):
        path = " → ".join(own.name for own in (*cycle, cycle[0]))
        link = next(own for own in cycle[0].links if own.target is cycle[1 % len(cycle)])
        topology.found.add(codes.CYCLE, link.key, f"These wait for each other: {path}.", "warning")
