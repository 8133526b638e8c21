"""A service as one HOT template. What cannot be expressed is reported in the service's world."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple

from designer.engine.source import render
from designer.engine.source.bundle import Files
from designer.engine.source.style import Style
from designer.engine.source.tree import child, string
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.heat import machines, networks
from designer.engine.tosca.heat.output import Json, Output
from designer.engine.tosca.heat.software import Software
from designer.engine.tosca.running.plan import count_derived
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.world import attributes_in
from designer.engine.tosca.things import Instance, Thing

NAME = "heat-template.yaml"
_MOST_STEPS = 50_000
"""Of deploying and undeploying. By default, Heat itself stops at 1,000 resources."""
_REFUSED = ("ip_range_start", "ip_range_end", "bitrate_requirement", "boot_order")


class Compiled(NamedTuple):
    text: str
    inputs: dict[str, str]
    """The input that gives each parameter its value."""
    owners: dict[str, Thing]
    """What each resource stands for."""


def free_path(files: Files, root: str) -> str:
    """Beside the root, from where the compiled template names its scripts."""
    path = posixpath.join(posixpath.dirname(root), NAME)
    while files.get(path):
        path = path.replace(".yaml", "_.yaml")
    return path


def compile_to_hot(
    service: Service, settings: dict[str, Any], cloud: Any = None, path: str = ""
) -> Compiled:
    out, world = Output(service, settings, cloud), service.world
    if _is_too_large(service):
        return Compiled("", {}, {})
    service.check()
    if world.is_cut or world.budget.is_spent:
        return Compiled("", {}, {})
    instances = service.deploy.instances
    # Nodes keep their names, whatever else wants them, such as another's second instance.
    for own in sorted(instances, key=lambda own: own.index):
        out.name(own)
    values = [
        *(own for own, _ in service.outputs.values()),
        *(step.inputs for plan in (service.deploy, service.undeploy) for step in plan.steps),
    ]
    read = set(attributes_in(values))
    builders: list[tuple[Callable[[Instance], bool], Callable[[Output, Instance], list[str]]]] = [
        (networks.is_network, networks.network),
        (networks.is_port, networks.port),
        (machines.is_volume, machines.volume),
        (lambda own: own.node.is_a("objectstorage"), machines.container),
        (
            lambda own: own.node.is_a("compute"),
            lambda _, own: machines.server(out, own, (own, "public_address") in read),
        ),
        (lambda own: own.node.is_a("loadbalancer") and own.host is None, networks.balancer),
    ]
    networks.reserve(out, filter(networks.is_network, instances))
    for fits, build in builders:
        for own in [each for each in instances if each not in out.ready and fits(each)]:
            out.ready[own] = build(out, own)
    for own in instances:
        if own.node.selected and not networks.is_network(own):
            world.refuse(
                own,
                f"Heat cannot select an existing node for {own.node}. "
                "Only a network is found by its name.",
            )
        if own in out.ready and (rest := out.rest(own, *_REFUSED)):
            out.resources[out.ready[own][0]].setdefault("metadata", {}).update(rest)
    for policy in world.service.policies:
        machines.policy(out, policy)
    Software(out, path or world.analysis.root).add()
    return Compiled(_text(out), out.inputs, out.owners)


def _is_too_large(service: Service) -> bool:
    world = service.world
    steps = sum(
        len(getattr(service, name).steps)
        if name in world.service.workflows
        else count_derived(world, name)
        for name in ("deploy", "undeploy")
    )
    if steps > _MOST_STEPS:
        world.refuse(
            world.all[0], f"At most {_MOST_STEPS:,} steps are compiled, and this has {steps:,}."
        )
    return steps > _MOST_STEPS


def _text(out: Output) -> str:
    service, topology = out.service, out.world.service
    resources: Json = {}
    for name, body in out.resources.items():
        place = out.owners[name]
        resources[name] = {"type": body["type"]} | {
            key: list(own) if key == "depends_on" else out.express(own, place)
            for key in ("depends_on", "properties", "metadata")
            if (own := body.get(key))
        }
    outputs: Json = {}
    for name, (value, help) in service.outputs.items():
        place = Thing(Entity(name, topology.module, topology.outputs[name].key, None, None))
        outputs[name] = ({"description": help} if help else {}) | {
            "value": out.express(value, place)
        }
    description = string(child(topology.module.root, "description")) or "Compiled from TOSCA."
    sections = {
        "description": description.strip(),
        "parameters": out.parameters,
        "resources": resources,
        "outputs": outputs,
    }
    parts = [render.entry(key, own, Style(), 0) for key, own in sections.items() if own]
    return "\n\n".join(["heat_template_version: 2018-08-31", *parts]) + "\n"
