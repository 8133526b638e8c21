"""Two ports that ask for the same address on the same network."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from designer.engine.hot.rules.hooks import on_stack
from designer.engine.hot.values import identity, maps
from designer.engine.model.diagnostics import rule

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

RULE = rule("duplicate-address", "warning", "Two ports ask for the same fixed address.")


@on_stack
def check(stack: Stack) -> None:
    taken: dict[tuple[Hashable, Hashable], str] = {}
    for port in stack.built("OS::Neutron::Port"):
        for wanted in maps(port.properties.get("fixed_ips")) if port.header.enabled else ():
            if address := identity(wanted.get("ip_address")):
                network = identity(port.properties.get("network")) or object()
                other = taken.setdefault((network, address), port.name)
                if other != port.name:
                    message = f"{other} asks for the same address, so one of the two ports fails."
                    related = ((None, stack.resources[other].pair.key, "The other port."),)
                    stack.found.add(RULE, port.pair.key, message, related=related)
