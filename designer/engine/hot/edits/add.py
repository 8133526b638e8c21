"""Add a resource that deploys as it stands, as far as that can be arranged."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from designer.engine.hot.edits.context import Context
from designer.engine.model.words import snake
from designer.engine.source import bundle
from designer.engine.source.limits import InputError

_NAMES = {"net": "network", "volume_attachment": "attachment", "random_string": "secret"}


def _ask(context: Context, name: str, constraint: str) -> dict[str, str]:
    definition = {"type": "string", "constraints": [{"custom_constraint": constraint}]}
    return context.parameter_for(name, definition)


def public_network(context: Context) -> dict[str, str]:
    return _ask(context, "public_network", "neutron.network")


def _free_cidr(context: Context) -> str:
    text = context.editor.document.text
    blocks = (f"10.{n // 256}.{n % 256}." for n in range(1, 65536))
    return next(block for block in blocks if block not in text) + "0/24"


_STARTERS: dict[str, Callable[[Context], dict[str, Any]]] = {
    "OS::Nova::Server": lambda context: {
        "image": _ask(context, "image", "glance.image"),
        "flavor": _ask(context, "flavor", "nova.flavor"),
    },
    "OS::Nova::ServerGroup": lambda _: {"policies": ["anti-affinity"]},
    "OS::Cinder::Volume": lambda _: {"size": 1},
    "OS::Neutron::Subnet": lambda context: {"cidr": _free_cidr(context)},
    "OS::Neutron::Router": lambda context: {
        "external_gateway_info": {"network": public_network(context)}
    },
    "OS::Neutron::FloatingIP": lambda context: {"floating_network": public_network(context)},
    "OS::Heat::SoftwareConfig": lambda _: {"group": "script", "config": "#!/bin/sh\n"},
    "OS::Heat::ResourceGroup": lambda _: {"count": 2, "resource_def": {"type": "OS::Heat::None"}},
    "OS::Octavia::Listener": lambda _: {"protocol": "HTTP", "protocol_port": 80},
    "OS::Octavia::Pool": lambda _: {"protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"},
}


def add_resource(
    context: Context, type: str, name: str | None = None, properties: dict[str, Any] | None = None
) -> str:
    """`type` is a type's name, or the bundle path of a template."""
    context.need_hot()
    if not type.strip():
        raise InputError("Choose a type.")
    is_file = context.workspace.get(type) is not None
    stem = snake(
        type.rpartition("/")[2].rpartition(".")[0] if is_file else type.rpartition("::")[2]
    )
    name = name or context.fresh_name(_NAMES.get(stem, stem))
    context.check_new_name(name, "resources")
    values = (_STARTERS[type](context) if type in _STARTERS else {}) | (properties or {})
    body = {"type": bundle.relative(context.file, type) if is_file else type}
    context.put(["resources", name], body | ({"properties": values} if values else {}))
    context.select = [name]
    return name


def depend(context: Context, name: str, on: str) -> None:
    context.need(name, on)
    words = context.template.words
    path = [words.resources, name, words.depends_on]
    present = context.editor.value(*path)
    if isinstance(present, list):
        if on not in present:
            context.editor.append(path, on)
    elif present != on:
        context.put(path, [present, on] if present else on)
