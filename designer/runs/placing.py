"""Decide where a run's servers go before Heat is called, and see afterwards where they are."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from designer.clouds.addresses import Json
from designer.designs import storage
from designer.engine.hot.compare.terms import dig
from designer.engine.hot.placing import ANSWER
from designer.engine.hot.placing.census import Census
from designer.engine.placement import inventory, reports
from designer.engine.placement.inventory import Inventory
from designer.engine.placement.problem import Host, Server, Size
from designer.engine.placing import census_of
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.runs import services
from designer.runs.job import Job
from designer.runs.models import Target

if TYPE_CHECKING:
    from designer.clouds.heat import Heat
    from designer.clouds.hosts import Located


def _census(job: Job) -> Census:
    owners = job.run.compiled.get("owners", {})
    return Census(job.stack, {name: (job.version.root, own[1]) for name, own in owners.items()})


def _flavors(target: Target) -> dict[str, Size]:
    listed = target.facts.get("objects", {}).get("nova.flavor", [])
    return {
        own[key]: Size(own["vcpus"], own["ram"], own["disk"])
        for own in listed
        for key in ("id", "name")
    }


def _from_text(target: Target) -> Inventory:
    own = inventory.read("inventory", File((target.inventory or inventory.SAMPLE).encode()))
    if not target.inventory:
        own = own._replace(
            source="Rehearsal's sample. An admin can edit it under Targets.", is_sample=True
        )
    return own._replace(flavors=_flavors(target) | own.flavors)


def _located(heat: Heat, listed: Mapping[str, Json]) -> dict[str, Located]:
    from designer.clouds import hosts  # the SDK is slow to import

    found = hosts.locate(heat.connection, {own["physical_resource_id"] for own in listed.values()})
    return {
        name: found[id]
        for name, own in listed.items()
        if (id := own["physical_resource_id"]) in found
    }


def _scrubbed(job: Job, value: Any) -> Any:
    """A hidden value may be any word, so the report's own words and the answer are left alone."""
    if isinstance(value, dict):
        kept = ("verdict", "level", "answer", "hosts")
        return {k: v if k in kept else _scrubbed(job, v) for k, v in value.items()}
    return [_scrubbed(job, own) for own in value] if isinstance(value, list) else job.scrub(value)


def rehearse(job: Job) -> bool:
    """False if the run has failed."""
    own, version = _from_text(job.deployment.target), job.version
    if not services.is_tosca(version):
        return _decide(job, _census(job), own, {}, {})
    with suppress(InputError):  # what only runs over SSH has no servers to place
        values = {key: each for key, each in job.values.items() if not key.startswith("openstack.")}
        census = census_of(
            storage.files_of(version), version.root, version.environments, values, own.flavors
        )
        return _decide(job, census, own, {}, {})
    return True


def before_heat(job: Job, heat: Heat, listed: Mapping[str, Json]) -> bool:
    """`listed` holds the stack's present resources. False if the run has failed."""
    from designer.clouds import hosts

    target, census = job.deployment.target, _census(job)
    if not census.has_servers:
        return True
    located, told = _located(heat, listed), dict[str, Any]()
    if located and any(not own.by_nova for own in census.policies):
        held = heat.call("GET", f"{job.deployment.path}/environment")
        told = dig(held, ["parameter_defaults", ANSWER]) or {}
    if target.inventory:
        own = _from_text(target)
    else:
        own = _without(hosts.survey(heat.connection, _flavors(target)), located)
    storage = sorted(
        each["name"] for each in target.facts.get("objects", {}).get("cinder.zone", ())
    )
    own = own._replace(may_pin=own.may_pin and target.pins_hosts, volume_zones=tuple(storage))
    return _decide(job, census, own, located, told)


def _without(own: Inventory, located: Mapping[str, Located]) -> Inventory:
    """As if the stack's servers were gone, since each is counted again at its new size."""
    hosts = {host.name: host for host in own.hosts}
    for zone, name, _, size in located.values():
        if name and not own.zones_only:
            host = hosts.get(name) or Host(name, zone, "", Size())  # disabled, and still in use
            hosts[name] = host._replace(free=Size(*map(sum, zip(host.free, size, strict=True))))
    return own if own.zones_only else own._replace(hosts=list(hosts.values()))


def _decide(
    job: Job,
    census: Census,
    own: Inventory,
    located: Mapping[str, Located],
    answer: Mapping[str, Any],
) -> bool:
    """`answer` is the one that the stack holds."""
    if not census.has_servers:
        return True
    from designer.engine.placement.deciding import decide, refusal  # the solver is slow to import

    known, told = {host.name: host for host in own.hosts}, answer.get("zones", {})

    def staying(server: Server) -> Server:
        at = located.get(server.name)
        # Heat replaces a server whose availability_zone changes, so that one is free to move.
        if (
            at is None
            or (server.key and server.key not in told)
            or server.zone not in ("", at.zone or server.zone)
        ):
            return server
        zone, _, pinned = told.get(server.key, "").partition(":")
        host = next((name for name in (at.host, pinned) if name and name in known), "")
        zone = known[host].zone if host else at.zone or zone
        return server._replace(zone=zone, host=host, running=True)

    if errors := census.errors() + census.unread:
        report = refusal(own.source, errors)
    else:
        servers = [staying(each) for each in census.servers(own.flavors)]
        report = decide(servers, census.policies, own, census.unknown, answer)
    job.run.placement = _scrubbed(job, report.as_json())
    # With no answer to hand over, Nova may as well try what we could not rule out.
    if report.verdict in ("best", "found") or (
        report.verdict == "unknown" and all(each.by_nova for each in census.policies)
    ):
        job.record(placement=job.run.placement)
        return True
    _, _, file, line = report.conflicts[0] if report.conflicts else ("", "", "", 0)
    job.give_up(job.run.placement["summary"], placement=job.run.placement, file=file, line=line)
    return False


def afterwards(job: Job, heat: Heat, listed: Mapping[str, Json]) -> dict[str, Any]:
    """The run's report, with the places and unmet policies that there really are."""
    from designer.clouds import hosts

    report, target = job.run.placement, job.deployment.target
    with suppress(InputError):  # the stack is up, whatever Nova says now
        census, located = _census(job), _located(heat, listed)
        visible = all(at.host for at in located.values())
        if target.inventory:
            racks = {host.name: host.rack for host in _from_text(target).hosts}
        else:
            racks = hosts.racks_of(heat.connection) if located and visible else {}
        real = {
            name: Host(at.host or at.host_id[:10], at.zone, racks.get(at.host, ""), Size())
            for name, at in located.items()
            if at.host_id
        }
        policies = [
            each
            for each in census.policies
            if (visible or each.level != "rack") and real.keys() >= set(each.members)
        ]
        unknown = [
            f"Whether {each.name} holds cannot be seen."
            for each in census.policies
            if each not in policies
        ]
        unknown += ["A member sees a code for each host, and not its name."] * (not visible)
        found = reports.PlacementReport(
            report["verdict"], "This is where the servers are.", report["source"], unknown, [],
            list(reports.unmet(policies, real)),
            reports.places(census.servers({}), census.policies, real),
            report["hosts"], report["answer"],
        )  # fmt: skip
        return dict(_scrubbed(job, found.as_json()))
    return dict(report)
