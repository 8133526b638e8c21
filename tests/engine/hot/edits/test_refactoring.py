import pytest

from designer.engine.hot.check import check
from designer.engine.hot.dialect import DIALECT
from designer.engine.source.editor import NeedsConfirmationError
from designer.engine.source.limits import InputError
from tests.support.designs import bundle, context, edited, example, hot, meaning

NESTED = bundle(
    """
    parameters:
      size: {type: number}
    resources:
      disk:  # the data
        type: disk.yaml
        properties: {gigabytes: {get_param: size}}
    outputs:
      where: {value: {get_attr: [disk, zone]}}
    """,
    {
        "disk.yaml": hot("""
            parameters:
              gigabytes: {type: number}
            resources:
              volume: {type: OS::Cinder::Volume, properties: {size: {get_param: gigabytes}}}
            outputs:
              zone: {value: {get_attr: [volume, availability_zone]}}
        """),
        "env.yaml": "parameters:\n  size: 3\nresource_registry:\n"
        "  resources:\n    disk: {hooks: pre-create}\n",
    },
)


@pytest.mark.parametrize(
    ("file", "kind", "old", "counts"),
    [
        ("main.yaml", "resource", "disk", [2, 0, 1]),
        ("main.yaml", "parameter", "size", [2, 0, 1]),
        ("disk.yaml", "parameter", "gigabytes", [1, 2, 0]),
        ("disk.yaml", "output", "zone", [1, 1, 0]),
    ],
)
def test_a_rename_reaches_every_file(file, kind, old, counts):
    after = edited(NESTED, {"op": "rename", "file": file, "kind": kind, "old": old, "new": "zq"})
    assert [own.text.count("zq") for own in after.values()] == counts
    assert [own.text.replace("zq", old) for own in after.values()] == [
        own.text for own in NESTED.values()
    ]
    assert check(after, "main.yaml", ["env.yaml"]).diagnostics == []


def test_deleting_lists_what_depends_on_it():
    with pytest.raises(NeedsConfirmationError, match="disk is used by output where"):
        edited(NESTED, {"op": "delete", "names": ["disk"]})


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "rename", "old": "data", "new": "other"},
        {"op": "extract_template", "names": ["data"], "name": "other"},
        {"op": "scale", "name": "data"},
    ],
)
def test_a_deployed_design_is_told_what_heat_will_recreate(operation):
    own = context(*example("three-tier"))
    own.deployed = True
    with pytest.raises(NeedsConfirmationError, match="delete data and create it again"):
        DIALECT.perform(own, operation)


def test_scaling_makes_a_group_and_keeps_references_true():
    after = edited(NESTED, {"op": "scale", "name": "disk", "count": 3}, confirmed=True)
    new = meaning(after["main.yaml"])
    member = meaning(NESTED["main.yaml"])["resources"]["disk"]
    assert new["resources"]["disk"]["properties"] == {"count": 3, "resource_def": member}
    assert new["outputs"]["where"]["value"] == {"get_attr": ["disk", "resource.0.zone"]}
    assert "# the data" in after["main.yaml"].text


def test_a_refactoring_that_heat_would_refuse_changes_nothing():
    """In one stack, Heat would make the port wait for the subnet, which waits for the port."""
    files = bundle(
        """
        resources:
          part: {type: part.yaml}
          subnet:
            type: OS::Neutron::Subnet
            depends_on: part
            properties: {network: shared, cidr: 10.0.0.0/24}
        """,
        {
            "part.yaml": hot(
                "resources: {port: {type: OS::Neutron::Port, properties: {network: shared}}}"
            )
        },
    )
    with pytest.raises(InputError, match="wait for each other"):
        edited(files, {"op": "inline_template", "name": "part"})


def test_connecting_writes_what_a_person_would():
    def link(source, kind):
        return {"op": "add_connected", "source": source, "type": f"OS::{kind}"}

    after = edited(
        bundle("\nresources:\n"),
        {"op": "add_resource", "type": "OS::Neutron::Net"},
        link("network", "Neutron::Subnet"),
        link("subnet", "Neutron::Router"),
        link("subnet", "Nova::Server"),
        link("server", "Cinder::Volume"),
        link("server", "Neutron::FloatingIP"),
        link("server", "Neutron::SecurityGroup"),
    )
    resources = meaning(after["main.yaml"])["resources"]
    assert check(after, "main.yaml").diagnostics == []
    assert resources["volume_attachment"]["properties"] == {
        "instance_uuid": {"get_resource": "server"},
        "volume_id": {"get_resource": "volume"},
    }
    assert resources["floating_ip"]["properties"]["port_id"] == {"get_resource": "server_port"}
    assert resources["server_port"]["properties"]["security_groups"] == [
        {"get_resource": "security_group"}
    ]
    assert resources["subnet_interface"]["properties"]["router"] == {"get_resource": "router"}
