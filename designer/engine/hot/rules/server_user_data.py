"""A config resource as `user_data` is looked up only in the RAW and SOFTWARE_CONFIG formats."""

from __future__ import annotations

from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.hot.values import resource_of
from designer.engine.model.diagnostics import rule

RULE = rule("user-data-format", "warning", "A server gets a config's id in place of its content.")


@on_type("OS::Nova::Server")
def check(p: Props) -> None:
    name = resource_of(p.values.get("user_data"))
    if name and p["user_data_format"] == "HEAT_CFNTOOLS":
        kind = p.checker.ev.ask("resource", name).type
        if kind and "OS::Heat::SoftwareConfig" in kind.lineage:
            message = (
                f"The server gets the id of {name}, not its content. Set user_data_format: RAW."
            )
            p.refuse("user_data", message, RULE)
