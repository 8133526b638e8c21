"""Heat's own types."""

from __future__ import annotations

from designer.engine.hot import codes
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.hot.values import Unknown, resource_of
from designer.engine.model.fields import Field, Kind

_VALUE_KINDS: dict[str, Kind] = {
    "string": "string",
    "number": "number",
    "boolean": "boolean",
    "comma_delimited_list": "list",
    "json": "map",
}


@on_type("OS::Heat::AccessPolicy")
def access_policy(p: Props) -> None:
    for name in p["AllowedResources"] or ():
        if isinstance(name, str) and not p.checker.ev.ask("resource", name):
            p.refuse("AllowedResources", f"There is no resource {name}.", codes.UNKNOWN_RESOURCE)


@on_type("OS::Heat::AutoScalingGroup")
def scaling_group(p: Props) -> None:
    p.ordered("min_size", "max_size")
    p.ordered("min_size", "desired_capacity")
    p.ordered("desired_capacity", "max_size")


@on_type("OS::Heat::Delay")
def delay(p: Props) -> None:
    jitter = (p["max_jitter"] or 0) * (p["jitter_multiplier"] or 0)
    if (p["min_wait"] or 0) + jitter > 3600:
        message = "This can wait longer than an hour, which is a stack's default timeout."
        p.refuse("min_wait", message, severity="warning")


@on_type("OS::Heat::RandomString")
def random_string(p: Props) -> None:
    parts = [*p.each("character_classes"), *p.each("character_sequences")]
    least = sum(part["min"] or 0 for part in parts)
    if p["length"] is not None and least > p["length"]:
        p.refuse("length", f"length must be at least {least}, the sum of the minimums.")


@on_type("OS::Heat::ScalingPolicy")
def scaling_policy(p: Props) -> None:
    p.only_with("min_adjustment_step", "adjustment_type", "percent_change_in_capacity")


@on_type("OS::Heat::SoftwareComponent")
def software_component(p: Props) -> None:
    seen: set[str] = set()
    for config in p.each("configs"):
        actions = {own for own in config["actions"] or () if isinstance(own, str)}
        if twice := sorted(actions & seen):
            config.refuse("actions", f"An earlier config already handles {twice[0]}.")
        seen |= actions


@on_type("OS::Heat::SoftwareDeployment")
def software_deployment(p: Props) -> None:
    ev, name = p.checker.ev, resource_of(p.values.get("server"))
    kind = name and ev.ask("resource", name).type
    if kind and kind.name == "OS::Nova::Server":
        written = ev.ask("user data format", name)
        if isinstance(written, str) and written not in ("", "SOFTWARE_CONFIG"):
            message = f"To take deployments, {name} needs user_data_format: SOFTWARE_CONFIG."
            p.refuse("server", message)


@on_type("OS::Heat::Value")
def value(p: Props) -> None:
    kind, given = _VALUE_KINDS.get(p["type"]), p.values.get("value")
    if kind and given is not None and type(given) is not Unknown:
        p.checker.check(Field(kind), given, (*p.path, "value"))
