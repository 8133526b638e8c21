"""Nova's types."""

from __future__ import annotations

from designer.engine.hot import codes
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.hot.values import Unknown
from designer.engine.model.diagnostics import rule

OLD_NOVA = rule("needs-old-nova", "warning", "Only an old Nova can do what a resource asks for.")
_SOURCES = ("volume_id", "snapshot_id", "image")


@on_type("OS::Nova::KeyPair")
def key_pair(p: Props) -> None:
    if p.absent("public_key"):
        p.refuse(
            None, "Nova stopped generating keys in 2022 (API 2.92). Give a public_key.", OLD_NOVA
        )


@on_type("OS::Nova::Server")
def server(p: Props) -> None:
    _check_boot(p)
    networks = list(p.each("networks"))
    for network in networks:
        _check_network(network)
        if network.has("allocate_network") and len(networks) > 1:
            network.refuse("allocate_network", "allocate_network must be the only network.")
    if p.has("security_groups") and any(network.given("port") for network in networks):
        message = "A server on a port cannot have security_groups. Put them on the port."
        p.refuse("security_groups", message)
    if p.has("personality"):
        p.refuse(
            "personality", "Nova dropped personality in 2018 (API 2.57). Use user_data.", OLD_NOVA
        )


def _check_network(p: Props) -> None:
    if all(map(p.absent, ("network", "port", "subnet"))) and p.lacks("allocate_network"):
        p.refuse(None, "Each of networks needs network, subnet, port or allocate_network.")
    if p.has("allocate_network") and sum(map(p.given, p.values)) > 1:
        p.refuse("allocate_network", "allocate_network cannot be used with other keys.")
    if p.has("fixed_ip") and p.given("port"):
        p.refuse("fixed_ip", "With a port, the address is set in the port's fixed_ips.")
    only_network = p.given("network") and p.absent("port") and p.absent("subnet")
    if p.given("floating_ip") and only_network and p.lacks("port_extra_properties"):
        p.refuse("floating_ip", "floating_ip needs a port or a subnet, not only a network.")


def _check_boot(p: Props) -> None:
    p.exclusive("block_device_mapping", "block_device_mapping_v2")
    sure, possible = int(p.given("image")), not p.absent("image")
    for key in ("block_device_mapping", "block_device_mapping_v2"):
        value = p.values.get(key, [])
        possible |= type(value) is Unknown or any(type(own) is Unknown for own in value)
    for device in p.each("block_device_mapping"):
        device.exclusive("volume_id", "snapshot_id", strictly=True)
        device.one_of("volume_id", "snapshot_id", strictly=True)
        possible |= device["device_name"] in (None, "vda")
    for device in p.each("block_device_mapping_v2"):
        ephemeral = "ephemeral_size" if device.has("ephemeral_size") else "ephemeral_format"
        device.exclusive(*_SOURCES, "swap_size", ephemeral, strictly=True)
        device.one_of(*_SOURCES, "swap_size", "ephemeral_size", "ephemeral_format", strictly=True)
        if not device["boot_index"] and not all(map(device.absent, _SOURCES)):
            possible = True
            first = device.absent("boot_index") or device["boot_index"] == 0
            sure += first and any(map(device.given, _SOURCES))
    if not possible:
        p.refuse(None, "A server needs an image, or a volume to boot from.", codes.MISSING_PROPERTY)
    elif sure > 1:
        message = "The server has several things to boot from. Give data disks boot_index: -1."
        p.refuse("block_device_mapping_v2", message)
