"""What Nova and Placement tell of hosts, and of where servers are."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from openstack.exceptions import ForbiddenException

from designer.clouds.connection import CloudError, translating_errors
from designer.engine.placement import inventory
from designer.engine.placement.inventory import Inventory
from designer.engine.placement.problem import UNLIMITED, Host, Size

_CLASSES = ("VCPU", "MEMORY_MB", "DISK_GB")


class Located(NamedTuple):
    zone: str
    host: str
    """Empty for a member, who gets only `host_id`."""
    host_id: str
    size: Size


def survey(cloud: Any, flavors: dict[str, Size]) -> Inventory:
    """As much as the credentials may read."""
    with suppress(CloudError), translating_errors():
        services = cloud.compute.get("/os-services", params={"binary": "nova-compute"})
        if services.ok:
            # One request gives the usage of every host that has any memory left.
            wanted = {"resources": "MEMORY_MB:1"}
            usage = cloud.placement.get(
                "/allocation_candidates", params=wanted, microversion="1.27"
            )
            if usage.ok:
                hosts = _hosts(
                    cloud, services.json()["services"], usage.json()["provider_summaries"]
                )
                source = (
                    "Nova and Placement. Traits, NUMA and the scheduler's other filters are "
                    "unknown."
                )
                return Inventory(source, hosts, flavors)
    with translating_errors():
        zones = cloud.compute.availability_zones()
        return inventory.of_zones([own.name for own in zones if own.state["available"]], flavors)


def racks_of(cloud: Any) -> dict[str, str]:
    """By host. Empty if the credentials may not read them."""
    with translating_errors(), suppress(ForbiddenException):
        return {
            host: own.metadata["rack"]
            for own in cloud.compute.aggregates()
            if "rack" in own.metadata
            for host in own.hosts
        }
    return {}


def _hosts(cloud: Any, services: list[Any], summaries: dict[str, Any]) -> list[Host]:
    racks = racks_of(cloud)
    up = {own["host"] for own in services if (own["status"], own["state"]) == ("enabled", "up")}
    free: dict[str, Size] = {}
    for node in cloud.compute.hypervisors(details=True):
        name, amounts = node.service_details["host"], summaries.get(node.id, {}).get("resources")
        if amounts and name in up:
            # A class that a host does not list, such as shared disk, is not its to run out of.
            left = (
                amounts[own]["capacity"] - amounts[own]["used"] if own in amounts else UNLIMITED
                for own in _CLASSES
            )
            free[name] = Size(
                *(max(0, a) + b for a, b in zip(left, free.get(name, Size()), strict=True))
            )
    return sorted(
        Host(name, own["zone"], racks.get(name, ""), free.get(name, Size()))
        for own in services
        if (name := own["host"]) in up
    )


def locate(cloud: Any, ids: Collection[str]) -> dict[str, Located]:
    """A server in a cell that is down is UNKNOWN, and Nova gives little more than its id."""
    with translating_errors():
        return {
            own.id: Located(
                own.availability_zone or "", own.compute_host or "", own.host_id or "",
                Size(own.flavor.vcpus, own.flavor.ram, own.flavor.disk if own.image.id else 0),
            )
            for own in (cloud.compute.servers() if ids else ())
            if own.id in ids and own.status not in ("ERROR", "UNKNOWN")
        }  # fmt: skip
