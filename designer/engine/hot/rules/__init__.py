"""Rules about particular types and particular mistakes. `docs/contributing.md` adds one."""

from designer.engine.hot.rules import (  # noqa: F401 - importing a rule registers it
    cloud_config_merge,
    cycles,
    disabled_reference,
    duplicate_address,
    floating_ip_race,
    hidden_output,
    names,
    security_rule,
    server_group,
    server_network,
    server_user_data,
    size,
    subnet_range,
    swallowed_section,
    target,
    unused_parameter,
    wiring,
)
from designer.engine.hot.rules.hooks import check_instance, check_stack
from designer.engine.hot.rules.types import aws, cinder, heat, neutron, nova, services  # noqa: F401

__all__ = ["check_instance", "check_stack"]
