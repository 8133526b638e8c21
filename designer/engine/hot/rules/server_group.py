"""Server groups that pass Heat's checks and that Nova then refuses."""

from __future__ import annotations

from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.model.diagnostics import rule

RULE = rule("server-group-policy", "warning", "A server group has policies that Nova cannot keep.")


@on_type("OS::Nova::ServerGroup")
def check(p: Props) -> None:
    policies = p["policies"]
    if policies is None:
        return
    if len(policies) != 1:
        p.refuse("policies", "A server group has exactly one policy in Nova.", RULE)
    elif p.has("rules") and isinstance(policies[0], str) and policies[0] != "anti-affinity":
        p.refuse("rules", "Nova takes rules only with the anti-affinity policy.", RULE)
