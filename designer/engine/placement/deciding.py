"""From what a stack wants and what a target allows, to a report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from designer.engine.placement import conflicts, reports
from designer.engine.placement.inventory import Inventory
from designer.engine.placement.problem import Finding, Host, Policy, Problem, Server
from designer.engine.placement.reports import PlacementReport, Verdict
from designer.engine.placement.search import solve


def refusal(source: str, found: list[Finding], verdict: Verdict = "impossible") -> PlacementReport:
    summary = " ".join([reports.VERDICTS[verdict], *(own.message for own in found[:5])])
    return PlacementReport(verdict, summary, source, [], found, [], [], {}, {})


def decide(
    servers: Sequence[Server],
    policies: Sequence[Policy],
    inventory: Inventory,
    unknown: list[str],
    given: Mapping[str, Mapping[str, str]] | None = None,
) -> PlacementReport:
    """`given` is the answer so far. Any other value would replace a running server or volume."""
    if beyond := list(_beyond_reach(policies, inventory)):
        return refusal(inventory.source, beyond)
    unknown, servers = list(unknown), _bound_to(servers, inventory)
    problem = Problem(servers, list(_within_reach(policies, inventory, unknown)), inventory.hosts)
    verdict, hosts, core = solve(problem)
    if verdict in ("impossible", "unknown"):
        found = list(conflicts.explain(core)) if core else []
        return refusal(inventory.source, found, verdict)._replace(unknown=[*dict.fromkeys(unknown)])
    answer = _answer(servers, hosts, inventory, given or {}, unknown)
    if not (inventory.may_pin and all(own.key for own in servers)):
        unknown.append("Nova chooses for a server that is not pinned, so it may land elsewhere.")
    return PlacementReport(
        verdict=verdict,
        summary=reports.VERDICTS[verdict],
        source=inventory.source,
        unknown=[*dict.fromkeys(unknown)],
        conflicts=[],
        unmet=list(reports.unmet(problem.policies, hosts)),
        places=reports.places(servers, policies, hosts),
        hosts={name: own.name or own.zone for name, own in hosts.items()},
        answer=answer,
    )


def _bound_to(servers: Sequence[Server], inventory: Inventory) -> list[Server]:
    """With only the fixed places that mean something in this inventory."""
    zones = {own.zone for own in inventory.hosts}
    stored = frozenset(inventory.volume_zones) & zones

    def bound(server: Server) -> Server:
        if server.zone not in zones and inventory.is_sample:  # a design names a real cloud's zones
            server = server._replace(zone="", host="")
        # A keyed server's zone is its volume's, which binds it only if Nova has that zone too.
        if server.zone not in zones and server.key:
            server = server._replace(zone="")
        if inventory.zones_only:
            server = server._replace(host="")
        if stored != zones and server.key and server.volumes and not server.running:
            server = server._replace(among=stored)
        return server

    return list(map(bound, servers))


def _answer(
    servers: Sequence[Server],
    hosts: Mapping[str, Host],
    inventory: Inventory,
    given: Mapping[str, Mapping[str, str]],
    unknown: list[str],
) -> dict[str, dict[str, str]]:
    answer: dict[str, dict[str, str]] = {"zones": {}, "volume_zones": {}}
    for own in (own for own in servers if own.key):
        host = hosts[own.name]
        storage = host.zone
        if inventory.volume_zones and host.zone not in inventory.volume_zones:
            storage = inventory.volume_zones[0]
            if own.volumes:
                unknown.append(f"Cinder has no zone {host.zone}, so its volumes go to {storage}.")
        pinned = f"{host.zone}:{host.name}" if inventory.may_pin else host.zone
        for name, fresh in (("zones", pinned), ("volume_zones", storage)):
            earlier = given.get(name, {}).get(own.key)
            answer[name][own.key] = earlier if earlier and own.running else fresh
    return answer


def _needs_pins(policy: Policy, inventory: Inventory) -> bool:
    return not (policy.by_nova or policy.level == "zone" or inventory.may_pin)


def _beyond_reach(policies: Sequence[Policy], inventory: Inventory) -> Iterator[Finding]:
    for own in policies:
        if _needs_pins(own, inventory) and own.rule == "together" and not own.weight:
            message = (
                f"{own}, and this target does not pin hosts. Use a server group, or make it soft."
            )
            yield own.finding(message)


def _within_reach(
    policies: Sequence[Policy], inventory: Inventory, unknown: list[str]
) -> Iterator[Policy]:
    """Without pins, only different zones make sure of different hosts or racks."""
    for own in policies:
        if _needs_pins(own, inventory):
            unknown.append(f"{own.name} is applied to zones, as this target does not pin hosts.")
            yield own._replace(level="zone")
        elif inventory.zones_only and own.level != "zone" and own.rule != "together":
            unknown.append(f"Only Nova can tell whether there are enough hosts for {own.name}.")
        else:
            yield own
