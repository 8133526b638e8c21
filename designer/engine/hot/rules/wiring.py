"""References that Heat accepts, and that fail or hang once the stack is being built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot.instances import Props
from designer.engine.hot.kinds import NAME_AS_TEXT, WRONG_REFERENCE
from designer.engine.hot.rules.hooks import on_stack, on_type
from designer.engine.hot.values import MOST_VALUES, resource_of, weigh
from designer.engine.model.diagnostics import rule
from designer.engine.source.tree import child

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

INDEX = rule("index-not-replaced", "warning", "%index% stands where Heat does not replace it.")

_NOT_REPLACED = (
    "%index% is replaced only in a ResourceGroup's resource_def. Here it stays as it is."
)

# Properties that take an id, which Heat never looks up by name.
_BY_ID = {
    "OS::Cinder::VolumeAttachment": ("instance_uuid", "volume_id"),
    "OS::Heat::SoftwareDeployment": ("server", "config"),
    "OS::Heat::ScalingPolicy": ("auto_scaling_group_id",),
    "OS::Neutron::FloatingIPAssociation": ("floatingip_id",),
}


def _by_id(type_name: str, keys: tuple[str, ...]) -> None:
    @on_type(type_name)
    def check(p: Props) -> None:
        for key in keys:
            if p[key] and p.checker.ev.ask("resource", p[key]):
                message = f"{key} takes an id. Write {{get_resource: {p[key]}}}."
                p.refuse(key, message, NAME_AS_TEXT)


for _name, _keys in _BY_ID.items():
    _by_id(_name, _keys)


@on_type("OS::Heat::WaitCondition")
def check_handle(p: Props) -> None:
    name = resource_of(p.values.get("handle"))
    kind = name and p.checker.ev.ask("resource", name).type
    if kind and not kind.template and not kind.placeholder and "Handle" not in kind.name:
        p.refuse(
            "handle",
            f"This needs a wait condition handle, but {name} is an {kind.name}.",
            WRONG_REFERENCE,
        )


@on_type("OS::Heat::AutoScalingGroup")
def check_index(p: Props) -> None:
    definition = p["resource"]
    if weigh(definition)[1] <= MOST_VALUES and "%index%" in repr(definition):
        p.refuse("resource", _NOT_REPLACED, INDEX)


@on_stack
def check_lone_index(stack: Stack) -> None:
    """Typically in the template of a group's member, which Heat never looks into."""
    marked = "%index%" in stack.template.source.document.text
    for resource in stack.resources.values() if marked else ():
        for name, value in resource.properties.items():
            if type(value) is str and "%index%" in value and name != "index_var":
                kind, node = resource.header.type, child(resource.pair.value, "properties", name)
                if node and kind and not kind.template and not resource.is_a("OS::Heat::Value"):
                    stack.found.add(INDEX, node, _NOT_REPLACED)
