"""References that Heat accepts, and that fail or hang once the stack is being built."""

from __future__ import annotations

from designer.engine.hot.instances import Props
from designer.engine.hot.kinds import WRONG_REFERENCE
from designer.engine.hot.rules.hooks import on_type
from designer.engine.hot.values import MOST_VALUES, resource_of, weigh
from designer.engine.model.diagnostics import rule

NAME_AS_TEXT = rule("name-as-text", "warning", "A resource is named in text, with no get_resource.")
INDEX = rule("index-not-replaced", "warning", "%index% stands where Heat does not replace it.")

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
        p.refuse(
            "resource", "Only a ResourceGroup replaces %index%. Here it stays as it is.", INDEX
        )
