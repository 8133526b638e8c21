"""Updates of one stack, with what each should do. The lab can build all of them."""

from tests.support.designs import bundle

MAIN = """
parameters:
  size: {type: number, default: 1}
  greeting: {type: string, default: hello}
  spare: {type: boolean, default: false}
conditions:
  has_spare: {get_param: spare}
resources:
  net: {type: OS::Neutron::Net, properties: {name: first}}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: net}, cidr: 10.9.0.0/24, dns_nameservers: [10.9.9.9]}
  rules: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: icmp}]}}
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}
      fixed_ips: [{subnet: {get_resource: subnet}}]
      security_groups: [{get_resource: rules}]
  token: {type: OS::Heat::RandomString, properties: {length: 12}}
  config: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: boot.sh}}}
  server:
    type: OS::Nova::Server
    properties:
      image: lab-image
      flavor: m1.tiny
      metadata: {role: web}
      networks: [{port: {get_resource: port}}]
      user_data_format: RAW
      user_data:
        str_replace:
          template: echo WORD
          params: {WORD: {get_param: greeting}, TOKEN: {get_attr: [token, value]}}
  disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}, description: old}}
  extra: {type: OS::Heat::RandomString, condition: has_spare}
  stored: {type: OS::Heat::Value, properties: {value: {get_attr: [token, value]}}}
  reader: {type: OS::Heat::RandomString, properties: {salt: {get_attr: [stored, value]}}}
  probe: {type: OS::Heat::TestResource, properties: {value: one}}
  inner: {type: inner.yaml, properties: {salt: s1, label: l1}}
  outer: {type: OS::Heat::RandomString, properties: {salt: {get_attr: [inner, made]}}}
  group:
    type: OS::Heat::ResourceGroup
    properties: {count: 2, resource_def: {type: OS::Heat::RandomString, properties: {salt: g1}}}
  pool:
    type: OS::Heat::AutoScalingGroup
    properties:
      {min_size: 1, max_size: 3, resource: {type: OS::Heat::RandomString, properties: {salt: p1}}}
"""
FILES = {
    "boot.sh": "echo boot\n",
    "env.yaml": "parameters: {}\n",
    "inner.yaml": """
        heat_template_version: 2021-04-16
        parameters:
          salt: {type: string}
          label: {type: string}
          width: {type: number, default: 8}
        resources:
          random:
            type: OS::Heat::RandomString
            properties: {salt: {get_param: salt}, length: {get_param: width}}
          note: {type: OS::Heat::TestResource, properties: {value: {get_param: label}}}
        outputs:
          made: {value: {get_attr: [random, value]}}
    """,
}
FLAVOR, SCRIPT = "flavor: m1.tiny", ("echo WORD", "echo WORD again")
WITH = FLAVOR + "\n      {}"
TOKEN = {"token": "replace", "stored": "update", "reader": "replace"}
RANDOM = {"inner": "update", "inner/random": "replace", "outer": "replace"}
SERVER = {"server": "replace data-loss"}

# Each is pairs of old and new text, then each resource's impact and disruption.
UPDATES = {
    "a comment": (["resources:\n  net", "resources:\n  # The network.\n  net"], {}),
    "quotes and style": (["{name: first}", '{"name": "first"}'], {}),
    "a default spelt out": (["{name: first}", "{name: first, shared: false}"], {"net": "none"}),
    "a number as text": (["length: 12", "length: '12'"], {"token": "none"}),
    "an old property name": (["{network: {get", "{network_id: {get"], {"subnet": "none"}),
    "a literal for its parameter": (["{get_param: size}", "1"], {"disk": "none"}),
    "a network's name": (["name: first", "name: second"], {"net": "update"}),
    "name servers": (["10.9.9.9", "10.9.9.8"], {"subnet": "update"}),
    "a range": (
        ["10.9.0.0", "10.8.0.0"],
        {"subnet": "replace downtime", "port": "update downtime"},
    ),
    "firewall rules": (["protocol: icmp", "protocol: tcp"], {"rules": "update"}),
    "a port's firewall": (["[{get_resource: rules}]", "[]"], {"port": "update"}),
    "a port's MAC address": (
        ["      fixed_ips", "      mac_address: fa:16:3e:00:00:09\n      fixed_ips"],
        {"port": "replace downtime", "server": "update downtime"},
    ),
    "a port that is always replaced": (
        ["      fixed_ips", "      replacement_policy: REPLACE_ALWAYS\n      fixed_ips"],
        {"port": "replace downtime", "server": "update downtime"},
    ),
    "a renamed firewall": (
        ["  rules: {type", "  wall: {type", "get_resource: rules", "get_resource: wall"],
        {"wall": "replace downtime", "port": "update"},
    ),
    "a resize": ([FLAVOR, "flavor: m1.small"], {"server": "update downtime"}),
    "a resize by policy": (
        [FLAVOR, "flavor: m1.small\n      flavor_update_policy: REPLACE"],
        SERVER,
    ),
    "an image": (["lab-image", "second-image"], {"server": "update data-loss"}),
    "an image by policy": (
        ["lab-image", "second-image\n      image_update_policy: REPLACE"],
        SERVER,
    ),
    "a server's metadata": (["role: web", "role: api"], {"server": "update"}),
    "a server's name": ([FLAVOR, WITH.format("name: named")], {"server": "update"}),
    "a server's zone": ([FLAVOR, WITH.format("availability_zone: az2")], SERVER),
    "a config drive": ([FLAVOR, WITH.format("config_drive: true")], SERVER),
    "a script": (SCRIPT, SERVER),
    "a script that is ignored": (
        [*SCRIPT, FLAVOR, WITH.format("user_data_update_policy: IGNORE")],
        {"server": "update"},
    ),
    "a script that rebuilds": (
        [*SCRIPT, FLAVOR, WITH.format("user_data_update_policy: REBUILD")],
        {"server": "update data-loss"},
    ),
    "a default that a script reads": (["default: hello", "default: hi"], SERVER),
    "a secret that no script uses": (["length: 12", "length: 13"], TOKEN),
    "a volume's size, by environment": (
        ["parameters: {}", "parameters: {size: 2}"],
        {"disk": "update"},
    ),
    "a volume's description": (["description: old", "description: new"], {"disk": "update"}),
    "a volume's hints": (
        ["description: old", "scheduler_hints: {a: b}"],
        {"disk": "replace data-loss"},
    ),
    "a renamed volume": (["  disk:", "  data:"], {"data": "replace data-loss"}),
    "a deleted volume": (["  disk:", "  #disk:"], {"disk": "delete data-loss"}),
    "a new resource": (
        ["  probe:", "  fresh: {type: OS::Heat::None}\n  probe:"],
        {"fresh": "create"},
    ),
    "a condition": (["default: false", "default: true"], {"extra": "create"}),
    "a file": (["echo boot", "echo start"], {"config": "replace"}),
    "a type": (
        ["TestResource, properties: {value: one", "Value, properties: {value: one"],
        {"probe": "replace"},
    ),
    "a value": (["value: one", "value: two"], {"probe": "update"}),
    "a value that replaces": (
        ["value: one", "value: two, update_replace: true"],
        {"probe": "replace"},
    ),
    "metadata": (["value: one}", "value: one}, metadata: {a: b}"], {"probe": "update"}),
    "an order": (["value: one}", "value: one}, depends_on: token"], {"probe": "none"}),
    "a harmless nested value": (["l1", "l2"], {"inner": "update", "inner/note": "update"}),
    "a nested value that spreads": (["salt: s1", "salt: s2"], RANDOM),
    "a nested default": (["default: 8", "default: 9"], RANDOM),
    "parameter_defaults": (["parameters: {}", "parameter_defaults: {width: 7}"], RANDOM),
    "a moved template": (["type: inner.yaml", "type: copy.yaml"], {"inner": "none"}),
    "a larger group": (["count: 2", "count: 3"], {"group": "update"}),
    "a smaller group": (["count: 2", "count: 1"], {"group": "update", "group/1": "delete"}),
    "a group's members": (["g1", "g2"], {"group": "update", "group/0": "replace"}),
    "a group's index word": (["count: 2", "count: 2, index_var: NUM"], {"group": "replace"}),
    "a scaling group's members": (["p1", "p2"], {"pool": "update", "pool/0": "replace"}),
    "a scaling group's ceiling": (["max_size: 3", "max_size: 4"], {"pool": "update"}),
}


def files(*pairs):
    texts = {"main.yaml": MAIN} | FILES
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        (path,) = [path for path, text in texts.items() if old in text]
        texts[path] = texts[path].replace(old, new)
    return bundle(texts.pop("main.yaml"), texts | {"copy.yaml": FILES["inner.yaml"]})
