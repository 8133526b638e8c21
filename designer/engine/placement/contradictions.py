"""Hard policies that no inventory could satisfy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from designer.engine.model.words import listing
from designer.engine.placement.problem import LEVELS, Finding, Policy, Server


def find(servers: Sequence[Server], policies: Sequence[Policy]) -> Iterator[Finding]:
    """All that need not share a place can be apart, so only what must share one counts."""
    from networkx.utils import UnionFind

    hard = [own for own in policies if own.members and not own.weight]
    places: Any = UnionFind()
    ties: list[Policy] = []
    for level in LEVELS:
        for policy in hard:
            if (policy.rule, policy.level) == ("together", level):
                places.union(*policy.members)
                ties.append(policy)
        zones: dict[str, set[str]] = {}
        for server in servers if level == "zone" else ():
            if server.zone:
                zones.setdefault(places[server.name], set()).add(server.zone)
        for policy in ties:
            if len(named := zones.get(places[policy.members[0]], ())) > 1:
                message = f"{policy}, but they name the zones {listing(sorted(named), 'and')}."
                yield policy.finding(message)
        for server in servers if level == "zone" else ():
            if server.zone:
                places.union(server.name, (server.zone,))
        for policy in hard:
            found = [places[own] for own in policy.members]
            if policy.level == level and policy.shortfall(found):
                shared = set(found)
                causes = [str(own) for own in ties if places[own.members[0]] in shared]
                cause = listing(causes, "and", 3) if causes else "some name the same zone"
                if policy.shortfall(range(len(found))):
                    cause = "that takes more servers"
                yield policy.finding(f"{policy}, but {cause}.")
