"""The types of the smaller services."""

from __future__ import annotations

import base64
import re

from designer.engine.hot import catalogue, codes
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type
from designer.engine.hot.values import identity
from designer.engine.model.words import listing

_KEY_ORDER = ("algorithm", "bit_length", "mode", "payload_content_type", "expiration")
_ORDERS = {
    "key": _KEY_ORDER,
    "asymmetric": (*_KEY_ORDER, "pass_phrase"),
    "certificate": (
        "request_type",
        "subject_dn",
        "source_container_ref",
        "ca_id",
        "profile",
        "request_data",
    ),
}
_SUBSCRIBERS = ("http", "https", "mailto", "trust+http", "trust+https")


@on_type("OS::Cinder::Quota", "OS::Neutron::Quota", "OS::Nova::Quota", "OS::Octavia::Quota")
def quota(p: Props) -> None:
    if len(p.values) <= 1:
        kind = catalogue.find(p.checker.kind)
        p.one_of(*(name for name in (kind and kind.properties.fields) or () if name != "project"))


@on_type("OS::Barbican::GenericContainer")
def secret_container(p: Props) -> None:
    references = [own.values.get("ref") for own in p.each("secrets")]
    references += [own for name, own in p.values.items() if name.endswith("_ref")]
    keys = [key for own in references if (key := identity(own))]
    if len(set(keys)) < len(keys):
        p.refuse(None, "A container cannot hold the same secret twice.")


@on_type("OS::Barbican::Order")
def order(p: Props) -> None:
    p.when("type", "key", "asymmetric", needs="algorithm")
    p.when("type", "key", "asymmetric", needs="bit_length")
    p.needs("profile", "ca_id")
    for name in p.values if p["type"] in _ORDERS else ():
        if name not in ("type", "name", *_ORDERS[p["type"]]):
            p.when("type", p["type"], forbids=name)


@on_type("OS::Barbican::Secret")
def secret(p: Props) -> None:
    binary = "application/octet-stream"
    p.needs("payload_content_type", "payload")
    p.when("payload_content_type", binary, needs="payload_content_encoding")
    p.only_with("payload_content_encoding", "payload_content_type", binary)
    if p["payload_content_type"] == binary and p["payload"]:
        try:
            base64.b64decode(p["payload"])
        except ValueError:
            p.refuse("payload", "A binary payload must be in base64.", codes.PROPERTY_VALUE)


@on_type("OS::Designate::Zone")
def zone(p: Props) -> None:
    for kind, name in (("PRIMARY", "email"), ("SECONDARY", "masters")):
        if p["type"] == kind:
            p.one_of(name)


@on_type("OS::Glance::WebImage")
def web_image(p: Props) -> None:
    container, disk = p["container_format"], p["disk_format"]
    if container in ("ami", "ari", "aki") and disk not in (None, container):
        p.refuse("disk_format", f"With this container_format, disk_format must be {container} too.")
    if p.has("members"):
        p.only_with("members", "visibility", "shared")


@on_type(
    "OS::Keystone::Group",
    "OS::Keystone::User",
    "OS::Keystone::GroupRoleAssignment",
    "OS::Keystone::UserRoleAssignment",
)
def role_assignments(p: Props) -> None:
    for role in p.each("roles"):
        role.exclusive("project", "domain", strictly=True)
        role.one_of("project", "domain", strictly=True)


@on_type("OS::Magnum::ClusterTemplate")
def cluster_template(p: Props) -> None:
    driver = "cinder" if p["coe"] == "kubernetes" else "rexray"
    if p["coe"] and p["volume_driver"] not in (None, driver):
        p.refuse("volume_driver", f"The volume_driver for {p['coe']} is {driver}.")


@on_type("OS::Manila::ShareNetwork")
def share_network(p: Props) -> None:
    if p.has("nova_network"):
        p.refuse("nova_network", "Nova's own networking is gone. Use neutron_network.")
    p.needs("neutron_network", "neutron_subnet")


@on_type("OS::Mistral::CronTrigger")
def cron_trigger(p: Props) -> None:
    p.one_of("pattern", "first_time")


@on_type("OS::Mistral::Workflow")
def workflow(p: Props) -> None:
    params = p.inside("params")
    if p["type"] == "reverse" and (params.lacks("task_name") if params else p.absent("params")):
        p.refuse("type", "A reverse workflow needs task_name in its params.")
    for task in p.each("tasks"):
        task.exclusive("workflow", "action")
        task.one_of("workflow", "action")
        if p["type"] == "direct" and task.given("requires"):
            task.refuse("requires", "Only a task of a reverse workflow can have requires.")
        for name in task["policies"] or ():
            if task.given(name):
                task.refuse(name, f"{name} is also set under policies.")
        if task.given("concurrency") and task.absent("with_items"):
            task.refuse("concurrency", "concurrency needs with_items too.")


@on_type("OS::Octavia::L7Policy")
def l7_policy(p: Props) -> None:
    for action, name in (
        ("REDIRECT_TO_POOL", "redirect_pool"),
        ("REDIRECT_TO_URL", "redirect_url"),
    ):
        p.when("action", action, needs=name)
        if p["action"] != "REDIRECT_PREFIX":
            p.only_with(name, "action", action)


@on_type("OS::Octavia::L7Rule")
def l7_rule(p: Props) -> None:
    p.when("type", "HEADER", "COOKIE", needs="key")


@on_type("OS::Octavia::Listener")
def listener(p: Props) -> None:
    p.when("protocol", "TERMINATED_HTTPS", needs="default_tls_container_ref")


@on_type("OS::Octavia::Pool")
def pool(p: Props) -> None:
    p.one_of("listener", "loadbalancer", strictly=True)
    if persistence := p.inside("session_persistence"):
        if persistence["type"] == "APP_COOKIE":
            persistence.one_of("cookie_name")
        if persistence.has("cookie_name"):
            persistence.when("type", "SOURCE_IP", forbids="cookie_name")


@on_type("OS::Trove::Cluster", "OS::Trove::Instance")
def database(p: Props) -> None:
    for owner in (p, *p.each("instances")):
        for network in owner.each("networks"):
            network.exclusive("network", "port", strictly=True)
            network.one_of("network", "port", strictly=True)
    p.needs("users", "databases")
    names = [own["name"] for own in p.each("databases")]
    for user in p.each("users") if names and None not in names else ():
        for name in user["databases"] or ():
            if isinstance(name, str) and name not in names:
                user.refuse("databases", "This names a database that is not under databases.")


@on_type("OS::Zaqar::Subscription")
def subscription(p: Props) -> None:
    if p["subscriber"] is not None and p["subscriber"].partition(":")[0] not in _SUBSCRIBERS:
        message = f"subscriber must start with {listing(_SUBSCRIBERS)}, and a colon."
        p.refuse("subscriber", message, codes.PROPERTY_VALUE)


@on_type("OS::Zun::Container")
def container(p: Props) -> None:
    policy = p["restart_policy"]
    if policy and not re.fullmatch(r"always|unless-stopped|no|on-failure(:[^:]*)?", policy):
        message = "restart_policy must be no, always, unless-stopped or on-failure[:retries]."
        p.refuse("restart_policy", message, codes.PROPERTY_VALUE)
    for mount in p.each("mounts"):
        mount.one_of("volume_id", "volume_size", strictly=True)
        mount.exclusive("volume_id", "volume_size")
    for network in p.each("networks"):
        network.one_of("network", "port", strictly=True)
        network.exclusive("port", "fixed_ip")
