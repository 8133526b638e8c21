"""Nova has needed a server's networks since API version 2.37."""

from __future__ import annotations

from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.model.diagnostics import rule

RULE = rule("server-without-network", "warning", "A server has no networks.")


@on_type("OS::Nova::Server")
def check(p: Props) -> None:
    if p.absent("networks") or p["networks"] == []:
        message = (
            "A current Nova refuses a server with no networks. "
            "List one, or use allocate_network: auto or none."
        )
        p.refuse("networks", message, RULE)
