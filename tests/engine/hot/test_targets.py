from designer.engine.hot.cloud import Cloud
from tests.support.designs import analyse

CLOUD = Cloud(
    "east",
    {
        "versions": ["2021-04-16"],
        "types": {
            "OS::Nova::Server": None,
            "OS::Heat::ResourceGroup": None,
            "Acme::Dns::Record": {"properties": {"name": {"kind": "string", "required": True}}},
        },
        "objects": {
            "nova.flavor": [{"name": "small", "vcpus": 2, "ram": 512, "disk": 1}],
            "nova.zone": [{"name": "z1"}],
        },
        "quotas": {"cores": 5},
    },
)


def test_a_target_is_asked_about_members_of_groups_and_plug_ins():
    found = analyse(
        """
        resources:
          group:
            type: OS::Heat::ResourceGroup
            properties:
              count: 3
              resource_def:
                type: OS::Nova::Server
                properties:
                  {image: i, flavor: small, availability_zone: z9, networks: [{network: n}]}
          record: {type: Acme::Dns::Record}
          disk: {type: OS::Cinder::Volume, properties: {size: 1}}
        """,
        cloud=CLOUD,
    )
    assert [(own.rule, own.message) for own in found.diagnostics] == [
        ("quota", "A new stack needs 6 cores, and east has 5 left."),
        ("not-on-target", 'east has no availability zone "z9". It has z1.'),
        ("missing-property", "Acme::Dns::Record needs name."),
        ("not-on-target", "east has no type OS::Cinder::Volume."),
    ]
