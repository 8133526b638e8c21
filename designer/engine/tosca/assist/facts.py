"""Panels that only tell: of an instance, a step, or a type that another file defines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.model.views import FormField, Link
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries
from designer.engine.tosca import graph
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.entities import Collection, Entity, NodeTemplate
from designer.engine.tosca.running.inputs import as_text
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.things import Instance, facet
from designer.engine.tosca.types import Type

_MOST = 60


def _to(label: str, node: NodeTemplate) -> Link:
    return Link(label, node.name, [node.module.topology_key, "node_templates", node.name])


def links_of(analysis: Analysis, entity: Entity) -> list[Link]:
    """Both ways, so that an extension is found from the node that it extends."""
    topology = analysis.service
    if isinstance(entity, Collection):
        return [_to("Member", own) for own in entity.members[:_MOST]]
    if not isinstance(entity, NodeTemplate):
        return []
    sample = analysis.ev.instances(entity.name)[0]
    found = [
        _to("Extends" if own.entity.is_a("extends") else f"Its {own.link.name}", own.target.node)
        for own in sample.out
        if own.target
    ]
    found += [
        _to(
            "Extended by" if own.entity.is_a("extends") else f"The {own.link.name} of",
            own.source.node,
        )
        for own in sample.into
    ]
    collections = (*topology.groups.values(), *topology.policies)
    found += [
        Link("In the group" if own.path[1] == "groups" else "Under the policy", own.name, own.path)
        for own in collections
        if entity in own.members
    ]
    return found[:_MOST]


def relatives(analysis: Analysis, kind: Type) -> list[Link]:
    def to(label: str, own: Type) -> Link:
        here = own.module is analysis.module
        return Link(
            label,
            own.name,
            [f"{own.kind}_types", own.name] if here else ["#types", graph.type_label(own)],
        )

    known = graph.shown_types(analysis).values()
    found = [to("Derives from", kind.parent)] if kind.parent in known and kind.parent else []
    found += [to("Parent of", own) for own in known if own.parent is kind]
    return (
        found
        + [_to("The type of", own) for own in analysis.service.nodes.values() if own.type is kind]
    )[:_MOST]


def _of_type(kind: Type) -> Iterator[tuple[str, Any]]:
    for section in ("properties", "attributes"):
        for name, own in getattr(kind, section).items():
            yield (
                f"{section}.{name}",
                f"{own.type}"
                + ", required" * (own.required and section == "properties" and not own.default),
            )
    yield from ((f"offers {name}", own.type) for name, own in kind.capabilities.items())
    yield from (
        (f"needs {name}", own.node or own.capability) for name, own in kind.requirements.items()
    )
    yield from (
        (f"interface {name}", ", ".join(own.operations)) for name, own in kind.interfaces.items()
    )


def _of_instance(analysis: Analysis, own: Instance) -> Iterator[tuple[str, Any]]:
    service = analysis.by_default
    for name in dict.fromkeys(each.link.name for each in own.out):
        yield (
            name,
            ", ".join([str(each.target) for each in own.out if each.link.name == name][:_MOST]),
        )
    yield "used by", ", ".join(str(each.source) for each in own.into[:_MOST]) or None
    yield from ((name, service.world.property(own, name)) for name in own.node.shape.properties)
    for word in entries(child(own.node.body, "capabilities")):
        for name in entries(child(own.node.body, "capabilities", word, "properties")):
            if thing := facet(own, word):
                yield f"{word}.{name}", service.world.property(thing, name)
    for step in [each for each in service.deploy.steps if each.instance is own][:_MOST]:
        about = "" if step.thing is own else f" for {step.thing.target}"  # type: ignore[attr-defined]
        yield from (
            (f"{step.name}{about} reads {name}", value)
            for name, value in step.inputs.items()
            if name not in ("SOURCE", "TARGET", "TARGETS")
        )


def _of_step(step: Step) -> Iterator[tuple[str, Any]]:
    yield (
        "script",
        ", ".join(own.name for own in step.scripts)
        or "None. The target supplies it, or there is nothing to do.",
    )
    yield "runs on", step.machine if step.scripts else None
    yield "after", "\n".join(map(str, step.after[:_MOST])) or None
    yield from ((f"reads {name}", value) for name, value in step.inputs.items())
    yield from (
        (f"returns {name}", f"{thing}.{word}") for name, (thing, word) in step.outputs.items()
    )


def about(analysis: Analysis, lens: str, name: str) -> FormField:
    form = FormField([f"#{lens}", name], name, "map", "literal", fixed=True)
    rows: Iterator[tuple[str, Any]]
    if lens == "types" and (kind := graph.shown_types(analysis).get(name)):
        rows, form.help, form.links = _of_type(kind), kind.help, relatives(analysis, kind)
        form.entity = (
            f"{kind.kind} type, {'built in' if kind.module.built_in else 'in ' + kind.module.path}"
        )
        if not kind.module.built_in:
            form.links.insert(
                0,
                Link(
                    "Edit it in",
                    kind.module.path,
                    [f"{kind.kind}_types", kind.name],
                    kind.module.path,
                ),
            )
    elif lens == "instances" and (
        found := [own for own in analysis.by_default.world.all if str(own) == name]
    ):
        rows, form.entity = _of_instance(analysis, found[0]), "instance"
        form.links = [_to("An instance of", found[0].node)]
    elif lens in ("deploy", "undeploy") and (
        steps := [own for own in getattr(analysis.by_default, lens).steps if own.id == name]
    ):
        rows, form.entity = _of_step(steps[0]), "step"
        form.links = [_to("A step of", steps[0].instance.node)]
    else:
        raise InputError(f"There is no {name} any more.")
    form.children = [
        FormField(
            [*form.path, label], label, "string", "literal", value=as_text(value)[:2000], fixed=True
        )
        for label, value in dict(rows).items()
        if value is not None
    ]
    return form
