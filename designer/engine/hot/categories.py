"""What sort of thing each type is, which decides its icon and colour."""

from __future__ import annotations

import re
from functools import lru_cache

# The first match wins.
_PATTERNS = {
    "template": r"\.(yaml|template)$|::Stack$",
    "group": r"ResourceGroup|ResourceChain|ScalingGroup|InstanceGroup",
    "balancer": r"Octavia|LoadBalanc|LBaaS|Neutron::(Pool|HealthMonitor)",
    "firewall": r"SecurityGroup|Firewall|RBAC|AccessPolicy",
    "secret": r"Barbican|KeyPair|RandomString|Keystone|IAM",
    "address": r"FloatingIP|EIP|Designate",
    "link": r"Attachment$|RouterInterface|RouterGateway|Association$",
    "router": r"Route|Gateway|VPN|IPsec|IKE",
    "subnet": r"Subnet$",
    "port": r"Port$|Trunk|NetworkInterface",
    "network": r"Neutron|VPC",
    "database": r"Trove|RDS",
    "storage": r"Cinder|Volume|Manila|Swift::|S3|Glance",
    "placement": r"ServerGroup|HostAggregate|Blazar",
    "server": r"Nova|EC2|DeployedServer|Zun|Magnum|Ironic|LaunchConfiguration",
    "software": r"Software|Structured|CloudConfig|MultipartMime",
    "signal": r"Wait|Signal|Alarm|ScalingPolicy|Zaqar|Mistral|Delay",
}


@lru_cache(1024)
def category(type_name: str) -> str:
    return next((name for name, own in _PATTERNS.items() if re.search(own, type_name)), "other")
