"""Security group rules that Neutron refuses, or that do not do what they seem to."""

from __future__ import annotations

from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.model.diagnostics import rule

RULE = rule("security-rule", "warning", "A security group rule is refused, or has an ignored part.")
_WITH_PORTS = ("tcp", "udp", "sctp", "6", "17", "132")


@on_type("OS::Neutron::SecurityGroup")
def check_group(p: Props) -> None:
    for own in p.each("rules"):
        check_rule(own)
        low, high = own["port_range_min"], own["port_range_max"]
        if own["protocol"] in _WITH_PORTS and low and high and low > high:
            own.refuse(
                "port_range_max", "Neutron refuses a range that ends before it starts.", RULE
            )
        if own.given("remote_group_id") and own["remote_mode"] == "remote_ip_prefix":
            message = (
                "Without remote_mode: remote_group_id, this is ignored and any address gets in."
            )
            if own.absent("remote_ip_prefix"):
                own.refuse("remote_group_id", message, RULE)


@on_type("OS::Neutron::SecurityGroupRule")
def check_rule(p: Props) -> None:
    if p.absent("protocol") and p.has("port_range_min"):
        p.refuse("port_range_min", "Neutron refuses ports in a rule with no protocol.", RULE)
    if p["protocol"] in _WITH_PORTS and p.has("port_range_min") and p.absent("port_range_max"):
        p.refuse("port_range_min", "Neutron needs port_range_max too, even for one port.", RULE)
    prefix, family = p["remote_ip_prefix"], p["ethertype"]
    if prefix and family and (":" in prefix) != (family == "IPv6"):
        message = f"Neutron refuses this prefix in a rule whose ethertype is {family}."
        p.refuse("remote_ip_prefix", message, RULE)
