"""Which resource types make the kinds of cloud object that properties name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.model.diagnostics import rule

if TYPE_CHECKING:
    from designer.engine.hot.properties import Checker, Steps

WRONG_REFERENCE = rule(
    "wrong-reference", "warning", "A property refers to a resource of the wrong kind."
)

NAME_AS_TEXT = rule("name-as-text", "warning", "A resource is named in text, with no get_resource.")

_MAKERS = {
    "barbican.container": "GenericContainer",
    "barbican.secret": "Secret",
    "cinder.qos_specs": "QoSSpecs",
    "cinder.volume": "Volume",
    "cinder.vtype": "VolumeType",
    "designate.zone": "Zone",
    "glance.image": "WebImage",
    "keystone.domain": "Domain",
    "keystone.group": "Group",
    "keystone.project": "Project",
    "keystone.region": "Region",
    "keystone.role": "Role",
    "keystone.service": "Service",
    "keystone.user": "User",
    "magnum.cluster_template": "ClusterTemplate",
    "manila.share_network": "ShareNetwork",
    "manila.share_type": "ShareType",
    "mistral.workflow": "Workflow",
    "neutron.address_scope": "AddressScope",
    "neutron.flow_classifier": "FlowClassifier",
    "neutron.network": "Net",
    "neutron.port": "Port",
    "neutron.port_pair": "PortPair",
    "neutron.port_pair_group": "PortPairGroup",
    "neutron.qos_policy": "QoSPolicy",
    "neutron.router": "Router",
    "neutron.security_group": "SecurityGroup",
    "neutron.segment": "Segment",
    "neutron.subnet": "Subnet",
    "neutron.subnetpool": "SubnetPool",
    "nova.flavor": "Flavor",
    "nova.keypair": "KeyPair",
    "nova.server": "Server",
    "octavia.availabilityzone": "AvailabilityZone",
    "octavia.availabilityzoneprofile": "AvailabilityZoneProfile",
    "octavia.flavor": "Flavor",
    "octavia.flavorprofile": "FlavorProfile",
    "octavia.l7policy": "L7Policy",
    "octavia.listener": "Listener",
    "octavia.loadbalancer": "LoadBalancer",
    "octavia.pool": "Pool",
    "zaqar.queue": "Queue",
}
MAKERS = {kind: f"OS::{kind.partition('.')[0].title()}::{name}" for kind, name in _MAKERS.items()}
_MADE = set(MAKERS.values())


def check_name(checker: Checker, kind: str, name: str, path: Steps) -> None:
    """The cloud knows a resource by its `name` property, not by its key in the template."""
    header = checker.ev.ask("resource", name)
    meant = header and header.type and MAKERS.get(kind) in header.type.lineage
    if meant and not checker.spot(path).parameter and not checker.ev.ask("made", kind, name):
        message = f"The cloud does not know it as {name}. Write {{get_resource: {name}}}."
        checker.report(NAME_AS_TEXT, path, message)


def check_reference(checker: Checker, kind: str, resource: str, path: Steps) -> None:
    header = checker.ev.ask("resource", resource)
    wanted, actual = MAKERS.get(kind), header and header.type
    if wanted and actual and wanted not in actual.lineage and not _MADE.isdisjoint(actual.lineage):
        message = f"This needs an {wanted}, but {resource} is an {actual.name}."
        checker.report(WRONG_REFERENCE, path, message)
