"""What Heat does when a property changes, and what is lost when a resource goes."""

from __future__ import annotations

from typing import Any

from designer.engine.hot import catalogue
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.categories import category
from designer.engine.hot.values import Unknown, maps
from designer.engine.model.changes import Effect

_HOLDS = {
    name: what
    for what, names in {
        "disk": "OS::Nova::Server AWS::EC2::Instance OS::Zun::Container",
        "contents": "OS::Cinder::Volume AWS::EC2::Volume OS::Manila::Share OS::Swift::Container "
        "AWS::S3::Bucket OS::Glance::Image OS::Barbican::Secret OS::Barbican::Order",
        "data": "OS::Trove::Instance OS::Trove::Cluster AWS::RDS::DBInstance",
        "messages": "OS::Zaqar::Queue",
        "records": "OS::Designate::Zone",
        "servers' disks": "OS::Magnum::Cluster OS::Heat::InstanceGroup "
        "AWS::AutoScaling::AutoScalingGroup",
    }.items()
    for name in names.split()
}
_CARRY_TRAFFIC = ("network", "subnet", "port", "router", "link", "address", "balancer", "firewall")
_REBUILT = Effect("update", "data-loss", "The server is rebuilt, which wipes its disk.")
_STOPPED = Effect("update", "downtime", "It is stopped to be resized.")
_DETACHED = Effect("update", "downtime", "The volume is detached and attached again.")
_MOVED = Effect("update", "downtime", "Connections to the old address break.")
_IN_PLACE = {
    "OS::Nova::Server": {
        "image": _REBUILT,
        "flavor": _STOPPED,
        "networks": Effect("update", "downtime", "Interfaces are detached and attached."),
    },
    "AWS::EC2::Instance": {"InstanceType": _STOPPED},
    "OS::Trove::Instance": {"flavor": _STOPPED},
    "OS::Cinder::Volume": {
        "backup_id": Effect("update", "data-loss", "The backup overwrites its contents.")
    },
    "OS::Cinder::VolumeAttachment": dict.fromkeys(
        ("instance_uuid", "volume_id", "mountpoint"), _DETACHED
    ),
    "OS::Neutron::Port": {"fixed_ips": _MOVED},
    "OS::Neutron::FloatingIP": {"port_id": _MOVED},
    "OS::Neutron::FloatingIPAssociation": {"port_id": _MOVED, "floatingip_id": _MOVED},
}
_REPLACE = Effect("replace")


def of_property(kind: ResourceType, name: str, old: dict[str, Any], new: dict[str, Any]) -> Effect:
    field = (kind.properties.fields or {}).get(name)
    if field is None:
        return Effect("unknown", "unknown")
    if field.update == "forbidden":
        return Effect("unknown", "none", "Heat refuses that, so the update fails.")
    if kind.template:
        return Effect("update")
    # Delay says that it updates in place, but has no code that does.
    if field.update == "replace" or kind.name == "OS::Heat::Delay":
        return _REPLACE
    special = _decided_by_values(kind, name, old, new)
    return special or _IN_PLACE.get(kind.name, {}).get(name, Effect("update"))


def _decided_by_values(
    kind: ResourceType, name: str, old: dict[str, Any], new: dict[str, Any]
) -> Effect | None:
    switch: Any = False
    match kind.name.partition("::")[2], name:
        case "Nova::Server", "image" | "flavor" | "user_data":
            policy = new.get(f"{name}_update_policy")
            if name == "user_data" and policy == "REBUILD":
                return _REBUILT
            if name == "user_data" and policy == "IGNORE":
                return Effect("update", "none", "The running server does not get it.")
            switch = policy if type(policy) is Unknown else policy == "REPLACE"
        case "Cinder::Volume", "size":
            sizes = old.get("size"), new.get("size")
            if isinstance(sizes[0], int) and isinstance(sizes[1], int) and sizes[1] < sizes[0]:
                return Effect("unknown", "none", "A volume cannot shrink, so the update fails.")
        case "Heat::TestResource", "value":
            switch = new.get("update_replace")
        case "Heat::Stack", "context":
            switch = _part(old, name, "region_name") != _part(new, name, "region_name")
        case "Mistral::ExternalResource", "input":
            switch = Unknown() if new.get("replace_on_change_inputs") else False
        case "EC2::EIPAssociation", "EIP" | "AllocationId":
            switch = Unknown()
    if type(switch) is Unknown:
        return Effect(
            "unknown", "unknown", "Values that are not known yet decide if it is replaced."
        )
    return _REPLACE if switch else None


def _part(values: dict[str, Any], name: str, key: str) -> Any:
    return values[name].get(key) if isinstance(values.get(name), dict) else values.get(name)


def always_replaced(kind: ResourceType, values: dict[str, Any]) -> bool:
    return kind.name == "OS::Heat::UpdateWaitConditionHandle" or (
        "OS::Neutron::Port" in kind.lineage and values.get("replacement_policy") == "REPLACE_ALWAYS"
    )


def of_losing(kind: ResourceType, values: dict[str, Any]) -> Effect:
    if kind.placeholder or kind.template:
        return Effect()
    if kind.name == "OS::Nova::Server" and _boots_from_a_kept_volume(values):
        return Effect("none", "downtime", "The server stops. The volume that it boots from stays.")
    if what := _HOLDS.get(kind.name):
        return Effect("none", "data-loss", f"Its {what} {'are' if what[-1] == 's' else 'is'} lost.")
    if category(kind.name) in _CARRY_TRAFFIC:
        return Effect("none", "downtime")
    if kind.name not in catalogue.TYPE_NAMES or kind.name.endswith("::Stack"):
        return Effect("none", "unknown", "What it holds is not known.")
    return Effect()


def _boots_from_a_kept_volume(values: dict[str, Any]) -> bool:
    disks = maps(values.get("block_device_mapping_v2")) + maps(values.get("block_device_mapping"))
    kept = all(own.get("volume_id") and not own.get("delete_on_termination") for own in disks)
    return bool(disks) and kept and not values.get("image")
