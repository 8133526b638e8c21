"""Ask a cloud what it has, in the form that `engine.hot.cloud.Cloud` takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from openstack.connection import Connection

from designer.clouds.addresses import Json
from designer.clouds.connection import CloudError, translating_errors
from designer.clouds.heat import Heat
from designer.engine.hot import catalogue

_NETWORK_QUOTAS = {
    "network": "networks",
    "subnet": "subnets",
    "port": "ports",
    "router": "routers",
    "floatingip": "floating IPs",
    "security_group": "security groups",
}


_HOMES = {
    "OS::Nova::Server": "compute /servers",
    "OS::Nova::ServerGroup": "compute /os-server-groups",
    "OS::Cinder::Volume": "block_storage /volumes",
    "OS::Neutron::Net": "network /networks",
    "OS::Neutron::Subnet": "network /subnets",
    "OS::Neutron::Port": "network /ports",
    "OS::Neutron::Router": "network /routers",
    "OS::Neutron::FloatingIP": "network /floatingips",
    "OS::Neutron::SecurityGroup": "network /security-groups",
    "OS::Neutron::SecurityGroupRule": "network /security-group-rules",
}


def gather(connection: Connection) -> Json:
    """What a service will not tell is left out, and so is not checked."""
    heat = Heat(connection)
    versions = heat.call("GET", "/template_versions")["template_versions"]
    names = [name for own in versions for name in (own["version"], *own.get("aliases", ()))]
    facts: Json = {"versions": [name.partition(".")[2] or name for name in names]}
    facts |= {"types": {}, "help": {}, "objects": {}}
    for name in heat.call("GET", "/resource_types")["resource_types"]:
        facts["types"][name] = None
        with suppress(CloudError):
            schema = heat.call("GET", f"/resource_types/{quote(name, safe='')}")
            facts["help"][name] = dict(_descriptions(schema["properties"], ""))
            if name not in catalogue.TYPE_NAMES:
                facts["types"][name] = _plug_in(schema)
    for kind, listed in _listings(connection).items():
        with suppress(CloudError), translating_errors():
            facts["objects"][kind] = listed()
    return facts | {"quotas": free_quotas(connection)}


def free_quotas(connection: Connection) -> dict[str, int]:
    free: dict[str, int] = {}
    for quotas in (_compute_quotas, _volume_quotas, _network_quotas):
        with suppress(CloudError, KeyError, ValueError), translating_errors():
            free |= {
                what: max(0, most - used) for what, most, used in quotas(connection) if most >= 0
            }
    return free


def is_missing(connection: Connection, type_name: str, id: str) -> bool:
    """False for a type whose service we do not ask."""
    if not id or type_name not in _HOMES:
        return False
    service, path = _HOMES[type_name].split()
    with translating_errors():
        reply = getattr(connection, service).get(f"{path}/{quote(id, safe='')}")
    if reply.status_code >= 500:  # taken for a yes, it would clear an earlier finding
        raise CloudError(f"The {service} service answered {reply.status_code}.", reply.status_code)
    return bool(reply.status_code == 404)


def _listings(cloud: Any) -> dict[str, Callable[[], list[Json]]]:
    def rows(found: Iterable[Any], *more: str) -> list[Json]:
        return [{key: getattr(own, key, None) for key in ("id", "name", *more)} for own in found]

    def images() -> Iterator[Any]:
        # A community image can be used, but is listed only on request.
        yield from cloud.image.images()
        yield from cloud.image.images(visibility="community")

    return {
        "nova.flavor": lambda: rows(cloud.compute.flavors(), "vcpus", "ram", "disk"),
        "glance.image": lambda: rows(images(), "min_ram", "min_disk", "os_distro", "os_version"),
        "neutron.network": lambda: rows(cloud.network.networks()),
        "neutron.security_group": lambda: [
            {"name": "default"},
            *rows(cloud.network.security_groups()),
        ],
        "nova.keypair": lambda: rows(cloud.compute.keypairs()),
        "nova.zone": lambda: rows(cloud.compute.availability_zones()),
        "cinder.zone": lambda: rows(cloud.block_storage.availability_zones()),
    }


def _compute_quotas(cloud: Any) -> Iterator[tuple[str, int, int]]:
    limits = cloud.compute.get("/limits").json()["limits"]["absolute"]
    for what, word in (("servers", "Instances"), ("cores", "Cores")):
        yield what, limits[f"maxTotal{word}"], limits[f"total{word}Used"]
    yield "MB of RAM", limits["maxTotalRAMSize"], limits["totalRAMUsed"]
    yield "server groups", limits["maxServerGroups"], limits["totalServerGroupsUsed"]


def _volume_quotas(cloud: Any) -> Iterator[tuple[str, int, int]]:
    limits = cloud.block_storage.get("/limits").json()["limits"]["absolute"]
    yield "volumes", limits["maxTotalVolumes"], limits["totalVolumesUsed"]
    yield "GB of volumes", limits["maxTotalVolumeGigabytes"], limits["totalGigabytesUsed"]


def _network_quotas(cloud: Any) -> Iterator[tuple[str, int, int]]:
    quota = cloud.network.get(f"/quotas/{cloud.current_project_id}/details").json()["quota"]
    for name, what in _NETWORK_QUOTAS.items():
        yield what, quota[name]["limit"], quota[name]["used"]


def _descriptions(schemas: Json, prefix: str) -> Iterator[tuple[str, str]]:
    for name, schema in schemas.items():
        if name != "*" and schema.get("description"):
            yield prefix + name, schema["description"]
        yield from _descriptions(
            schema.get("schema", {}), prefix if name == "*" else f"{prefix}{name}."
        )


def _plug_in(schema: Json) -> Json:
    return {
        "properties": {name: _field(own) for name, own in schema["properties"].items()},
        "attributes": dict.fromkeys(schema["attributes"], "any"),
        # The API does not tell whether a plug-in computes attributes of its own.
        "open_attributes": True,
    }


def _field(schema: Json) -> Json:
    facts = {
        "kind": schema["type"],
        "required": schema.get("required", False),
        "default": schema.get("default"),
    }
    facts["update"] = (
        "forbidden"
        if schema.get("immutable")
        else "in-place"
        if schema.get("update_allowed")
        else "replace"
    )
    facts["constraints"] = [
        [
            name,
            [argument.get("min"), argument.get("max")] if name in ("range", "length") else argument,
        ]
        for rule in schema.get("constraints", ())
        for name, argument in rule.items()
        if name in ("range", "length", "allowed_values", "allowed_pattern")
    ]
    below = schema.get("schema", {})
    if "*" in below:
        facts["item"] = _field(below["*"])
    elif below:
        facts["fields"] = {name: _field(own) for name, own in below.items()}
    return facts
