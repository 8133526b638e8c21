"""From what a stack wants and what a target allows, to a report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from designer.engine.placement import conflicts, reports
from designer.engine.placement.inventory import Inventory
from designer.engine.placement.problem import Finding, Policy, Problem, Server
from designer.engine.placement.reports import PlacementReport, Verdict
from designer.engine.placement.search import solve


def refusal(source: str, found: list[Finding], verdict: Verdict = "impossible") -> PlacementReport:
    summary = " ".join([reports.VERDICTS[verdict], *(own.message for own in found[:5])])
    return PlacementReport(verdict, summary, source, [], found, [], [], {}, {})


def decide(
    servers: Sequence[Server], policies: Sequence[Policy], inventory: Inventory, unknown: list[str],
    given: Mapping[str, Mapping[str, str]] | None = None,
) -> PlacementReport:  # fmt: skip
    """`given` is the answer so far. Any other value would replace a running server or volume."""
    unknown, zones = list(unknown), {own.zone for own in inventory.hosts}
    if inventory.is_sample:  # a design names a real cloud's zones
        servers = [own if own.zone in zones else own._replace(zone="", host="") for own in servers]
    # A keyed server's zone is its volume's, which binds it only if Nova has that zone too.
    servers = [
        own._replace(zone="") if own.key and own.zone not in zones else own for own in servers
    ]
    if inventory.zones_only:
        servers = [own._replace(host="") for own in servers]
    if (stored := frozenset(inventory.volume_zones) & zones) != zones:
        servers = [
            own._replace(among=stored) if own.key and own.volumes and not own.running else own
            for own in servers
        ]
    if beyond := list(_beyond_reach(policies, inventory)):
        return refusal(inventory.source, beyond)
    problem = Problem(
        list(servers), list(_within_reach(policies, inventory, unknown)), inventory.hosts
    )
    verdict, hosts, core = solve(problem)
    if verdict in ("impossible", "unknown"):
        found = list(conflicts.explain(core)) if core else []
        return refusal(inventory.source, found, verdict)._replace(unknown=[*dict.fromkeys(unknown)])
    answer: dict[str, dict[str, str]] = {"zones": {}, "volume_zones": {}}
    for own in (own for own in servers if own.key):
        host = hosts[own.name]
        storage = (
            host.zone
            if host.zone in (inventory.volume_zones or zones)
            else inventory.volume_zones[0]
        )
        if own.volumes and storage != host.zone:
            unknown.append(f"Cinder has no zone {host.zone}, so its volumes go to {storage}.")
        pinned = f"{host.zone}:{host.name}" if inventory.may_pin else host.zone
        for name, fresh in (("zones", pinned), ("volume_zones", storage)):
            earlier = (given or {}).get(name, {}).get(own.key)
            answer[name][own.key] = earlier if earlier and own.running else fresh
    if not (inventory.may_pin and all(own.key for own in servers)):
        unknown.append("Nova chooses for a server that is not pinned, so it may land elsewhere.")
    return PlacementReport(
        verdict, reports.VERDICTS[verdict], inventory.source, [*dict.fromkeys(unknown)], [],
        list(reports.unmet(problem.policies, hosts)), reports.places(servers, policies, hosts),
        {name: own.name or own.zone for name, own in hosts.items()}, answer,
    )  # fmt: skip


def _needs_pins(policy: Policy, inventory: Inventory) -> bool:
    return not (policy.by_nova or policy.level == "zone" or inventory.may_pin)


def _beyond_reach(policies: Sequence[Policy], inventory: Inventory) -> Iterator[Finding]:
    for own in policies:
        if _needs_pins(own, inventory) and own.rule == "together" and not own.weight:
            message = (
                f"{own}, and this target does not pin hosts. Use a server group, or make it soft."
            )
            yield Finding(own.name, message, own.file, own.line)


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
