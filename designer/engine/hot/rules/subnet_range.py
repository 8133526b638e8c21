"""Addresses that do not lie in their subnet. Heat checks each only by itself."""

from __future__ import annotations

from contextlib import suppress
from ipaddress import ip_address, ip_network

from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.model.diagnostics import rule

RULE = rule(
    "subnet-range", "warning", "A subnet's pools, gateway or IP version do not fit its CIDR."
)


@on_type("OS::Neutron::Subnet")
def check(p: Props) -> None:
    # A value that is not an address at all is reported by its constraint.
    with suppress(ValueError, TypeError):
        network = ip_network(p["cidr"] or "", strict=False)
        if p["ip_version"] not in (None, network.version):
            p.refuse("cidr", f"Neutron needs ip_version: {network.version} for this CIDR.", RULE)
        for pool in p.each("allocation_pools"):
            start, end = ip_address(pool["start"]), ip_address(pool["end"])
            if start not in network or end not in network:
                outside = "start" if start not in network else "end"
                pool.refuse(outside, "Neutron refuses a pool outside the subnet's CIDR.", RULE)
            elif int(start) > int(end):
                pool.refuse("end", "Neutron refuses a pool that ends before it starts.", RULE)
            elif p["gateway_ip"] and int(start) <= int(ip_address(p["gateway_ip"])) <= int(end):
                p.refuse("gateway_ip", "Neutron refuses a gateway inside an allocation pool.", RULE)
