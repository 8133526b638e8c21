"""Valid templates of any size, in several shapes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

ROOT = "main.yaml"
Files = dict[str, str]
Shape = Callable[[int], Files]

_HEAD = """\
heat_template_version: 2021-04-16

parameters:
  image: {type: string, default: lab-image}
  flavor: {type: string, default: m1.tiny}
  public: {type: string, default: public}
  large: {type: boolean, default: false}

conditions:
  is_large: {get_param: large}

resources:
"""


def _resource(name: str, kind: str, *properties: str, head: str = "") -> str:
    body = "".join(f"      {line}\n" for line in properties)
    return f"  {name}:\n    type: OS::{kind}\n{head}" + (f"    properties:\n{body}" if body else "")


def _tiers() -> Iterator[str]:
    yield _resource(
        "router", "Neutron::Router", "external_gateway_info:", "  network: {get_param: public}"
    )
    for tier in itertools.count():
        net, subnet, rules = f"net{tier}", f"subnet{tier}", f"rules{tier}"
        yield f"  # Tier {tier}\n" + _resource(net, "Neutron::Net")
        network = f"network: {{get_resource: {net}}}"
        yield _resource(
            subnet, "Neutron::Subnet", network, f"cidr: 10.{tier // 250}.{tier % 250}.0/24"
        )
        link = "router: {get_resource: router}", f"subnet: {{get_resource: {subnet}}}"
        yield _resource(f"uplink{tier}", "Neutron::RouterInterface", *link)
        rule = "  - {protocol: tcp, port_range_min: 22, port_range_max: 22}  # SSH"
        yield _resource(rules, "Neutron::SecurityGroup", "rules:", rule)
        for index in range(2 + tier % 4):
            own = f"{tier}_{index}"
            yield _resource(
                f"port{own}",
                "Neutron::Port",
                network,
                f"fixed_ips: [{{subnet: {{get_resource: {subnet}}}}}]",
                f"security_groups: [{{get_resource: {rules}}}]",
            )
            yield _resource(
                f"server{own}",
                "Nova::Server",
                f"name: {{list_join: ['-', [{{get_param: OS::stack_name}}, s{own}]]}}",
                "image: {get_param: image}",
                "flavor: {get_param: flavor}",
                "networks:",
                f"  - port: {{get_resource: port{own}}}",
                "user_data: |",
                "  #!/bin/sh",
                "  echo ready  # not a comment",
                f"metadata: {{address: {{get_attr: [port{own}, fixed_ips, 0, ip_address]}}}}",
                head=f"    depends_on: uplink{tier}\n",
            )
            yield _resource(f"disk{own}", "Cinder::Volume", "size: {if: [is_large, 100, 1]}")
            yield _resource(
                f"mount{own}",
                "Cinder::VolumeAttachment",
                f"instance_uuid: {{get_resource: server{own}}}",
                f"volume_id: {{get_resource: disk{own}}}",
            )


def tiers(size: int) -> str:
    """Many networks, each with a few servers."""
    return _HEAD + "\n".join(itertools.islice(_tiers(), size))


def dense(size: int) -> str:
    """No containers, and each resource reads up to five earlier ones."""
    return _HEAD + "".join(
        _resource(
            f"v{n}",
            "Heat::RandomString",
            "salt:",
            "  list_join:",
            "    - '-'",
            "    - - start",
            *(f"      - {{get_attr: [v{n // k}, value]}}" for k in (2, 3, 5, 7, 11) if n),
        )
        for n in range(size)
    )


def scripts(size: int) -> str:
    """Servers with long scripts, all on one network."""
    script = [f"  echo step {n} of the set-up" for n in range(18)]
    servers = (
        _resource(
            f"server{n}",
            "Nova::Server",
            "image: {get_param: image}",
            "flavor: {get_param: flavor}",
            "networks: [{subnet: {get_resource: subnet}}]",
            "user_data: |",
            *script,
        )
        for n in range(size - 2)
    )
    subnet = _resource(
        "subnet", "Neutron::Subnet", "network: {get_resource: net}", "cidr: 10.0.0.0/16"
    )
    return _HEAD + _resource("net", "Neutron::Net") + subnet + "".join(servers)


def groups(size: int) -> str:
    """Servers in anti-affinity groups of four."""
    return _HEAD + "".join(
        _resource(
            f"server{n}",
            "Nova::Server",
            "image: {get_param: image}",
            "flavor: {get_param: flavor}",
            "networks: [{network: {get_param: public}}]",
            f"scheduler_hints: {{group: {{get_resource: group{n // 5}}}}}",
        )
        if n % 5
        else _resource(f"group{n // 5}", "Nova::ServerGroup", "policies: [anti-affinity]")
        for n in range(size)
    )


def _part(resources: str, last: str) -> str:
    head = "heat_template_version: 2021-04-16\nparameters:\n  seed: {type: string, default: s}\n"
    output = f"outputs:\n  value: {{value: {{get_attr: [{last}, value]}}}}\n"
    return f"{head}resources:\n{resources}{output}"


def _chain(types: list[str], levels: int = 0) -> str:
    """Each resource reads the one before, from inside so many maps and lists."""
    text, read = "", "{get_param: seed}"
    for n, kind in enumerate(types):
        key = "seed" if kind.endswith(".yaml") else "value"
        value = "{k: [" * levels + read + "]}" * levels if key == "value" else "s" + str(n)
        text += f"  r{n}:\n    type: {kind}\n    properties:\n      {key}: {value}\n"
        read = f"{{get_attr: [r{n}, value]}}"
    return _part(text, f"r{len(types) - 1}")


def many_files(size: int) -> Files:
    """A nested template for each ten resources."""
    paths = [f"parts/{n // 50}/part{n}.yaml" for n in range(size // 10)]
    part = _chain(["OS::Heat::Value"] * 9)
    return {ROOT: _chain(paths)} | {path: f"# {path}\n{part}" for path in paths}


def deep(size: int) -> Files:
    """Templates nested five deep, as far as Heat goes, whose values are 20 levels deep."""
    paths = [ROOT, *(f"level{n}.yaml" for n in range(1, 5))]
    values = ["OS::Heat::Value"] * (size // 5 - 1)
    inner = [*paths[1:], "OS::Heat::Value"]
    return {path: _chain([*values, own], 10) for path, own in zip(paths, inner, strict=True)}


_PAIR = """\
    machine_{n}:
      type: Compute
      capabilities: {{host: {{properties: {{num_cpus: 2}}}}}}
    server_{n}:
      type: WebServer
      requirements: [host: machine_{n}, dependency: server_{before}]
"""


def tosca(size: int) -> str:
    """Web servers, each on a machine, that depend on each other in a tree."""
    pairs = "".join(_PAIR.format(n=n, before=n // 2) for n in range(1, size // 2))
    head = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n"
    return f"{head}  node_templates:\n    server_0:\n      type: Compute\n{pairs}"


def one_file(shape: Callable[[int], str]) -> Shape:
    return lambda size: {ROOT: shape(size)}


SHAPES: dict[str, Shape] = {
    "tiers": one_file(tiers),
    "dense": one_file(dense),
    "scripts": one_file(scripts),
    "groups": one_file(groups),
    "files": many_files,
    "deep": deep,
    "tosca": one_file(tosca),
}
