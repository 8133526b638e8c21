"""Checks against a target that no property's constraint asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot.cloud import NOT_ON_TARGET
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_stack, on_type
from designer.engine.hot.values import show
from designer.engine.source.tree import child

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack


@on_type("OS::Nova::Server")
def check_server(p: Props) -> None:
    cloud = p.checker.ev.ask("cloud")
    if cloud is None:
        return
    zone = (p["availability_zone"] or "").partition(":")[0]  # an administrator may add :host
    cloud.check_name(p.checker, "nova.zone", zone, (*p.path, "availability_zone"))
    flavor = cloud.objects.get("nova.flavor", {}).get(p["flavor"], {})
    image = cloud.objects.get("glance.image", {}).get(p["image"], {})
    for what, unit in (("ram", "MB of RAM"), ("disk", "GB of disk")):
        if flavor and (need := image.get(f"min_{what}") or 0) > flavor[what]:
            message = f"The image needs {need} {unit}, and this flavor has {flavor[what]}."
            p.refuse("flavor", message, NOT_ON_TARGET)


@on_type("OS::Nova::Server", "OS::Neutron::Port")
def check_security_groups(p: Props) -> None:
    if p["security_groups"] and (cloud := p.checker.ev.ask("cloud")):
        for index, name in enumerate(p["security_groups"]):
            path = (*p.path, "security_groups", index)
            cloud.check_name(p.checker, "neutron.security_group", name, path)


@on_type("OS::Cinder::Volume")
def check_volume(p: Props) -> None:
    if p["availability_zone"] and (cloud := p.checker.ev.ask("cloud")):
        path = (*p.path, "availability_zone")
        cloud.check_name(p.checker, "cinder.zone", p["availability_zone"], path)


@on_stack
def check_template(stack: Stack) -> None:
    cloud, template = stack.scope.run.cloud, stack.template
    if cloud is None:
        return
    version, node = template.version, child(template.root, template.version.key)
    if node and cloud.versions is not None and version.name not in cloud.versions:
        stack.found.add(
            NOT_ON_TARGET, node, f"{cloud.name} has no template version {version.name}."
        )
    told = {finding.parameter for finding in stack.found.items if finding.rule is NOT_ON_TARGET}
    for name, parameter in template.parameters.items():
        value, secret, _ = stack.scope.bindings[name]
        for kind, argument, _ in parameter.field.constraints if name not in told else ():
            if kind == "custom" and cloud.lacks(argument, value):
                message = cloud.absence(argument, show(value, secret=secret))
                stack.found.add(NOT_ON_TARGET, parameter.pair.key, message, parameter=name)
