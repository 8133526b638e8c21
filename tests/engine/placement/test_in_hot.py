import json

import pytest
import yaml

from designer.cli.main import main
from designer.engine.hot import graph
from designer.engine.hot.check import check
from designer.engine.placement import inventory
from designer.engine.placement.deciding import decide
from designer.engine.placement.problem import Size
from designer.engine.placing import census_of
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from tests.support.designs import ROOT, bundle, edited, example, meaning

SAMPLE = inventory.read("sample", File(inventory.SAMPLE.encode()))
SERVER = (
    "{type: OS::Nova::Server, properties: {image: i, flavor: m1.small, networks: [network: n]}}"
)
THREE = bundle(f"""
    resources:
      a: {SERVER}
      b: {SERVER}
      c: {SERVER}
      disk: {{type: OS::Cinder::Volume, properties: {{size: 1}}}}
      link:
        type: OS::Cinder::VolumeAttachment
        properties: {{instance_uuid: {{get_resource: a}}, volume_id: {{get_resource: disk}}}}
""")


def keep(way, level, names="abc", **more):
    return {"op": "keep", "way": way, "level": level, "names": list(names), **more}


def placed(files, root="main.yaml", hosts=SAMPLE, **values):
    census = census_of(files, root, [], values, hosts.flavors)
    assert census.errors() == []
    return decide(census.servers(hosts.flavors), census.policies, hosts, census.unknown)


def errors(files):
    return [own.message for own in check(files, "main.yaml").errors]


def test_hosts_are_kept_apart_by_a_server_group():
    files = edited(THREE, keep("apart", "host"))
    assert meaning(files["main.yaml"])["resources"]["apart"]["properties"] == {
        "policies": ["anti-affinity"]
    }
    assert len(set(placed(files).hosts.values())) == 3
    nodes = graph.build(check(files, "main.yaml").stack).nodes
    assert [own.name for own in nodes if own.bands == ("apart",)] == ["a", "b", "c"]


def test_a_server_is_in_two_policies_and_its_volume_follows():
    files = edited(THREE, keep("spread", "zone"), keep("together", "rack", "ab"))
    assert check(files, "main.yaml").diagnostics == []
    report = placed(files)
    zones = report.answer["volume_zones"]
    assert zones["a"] == zones["b"] != zones["c"]
    assert report.answer["zones"]["a"] == f"{zones['a']}:{report.hosts['a']}"
    (zone,) = (own for own in report.places if own.volumes == ["disk"])
    assert zone.losses == ["the majority of spread", "all of together"]


def test_a_server_with_a_volume_goes_where_cinder_is():
    files = edited(THREE, keep("apart", "zone"))
    answer = placed(files, hosts=SAMPLE._replace(volume_zones=("az3",))).answer
    assert answer["zones"]["a"].startswith("az3:")
    assert answer["volume_zones"]["a"] == "az3"
    answer = placed(files, hosts=SAMPLE._replace(volume_zones=("nova",))).answer
    assert answer["volume_zones"]["a"] == "nova"


def test_a_contradiction_needs_no_inventory():
    files = edited(THREE, keep("apart", "zone"), keep("together", "host", "ab"))
    assert errors(files) == [
        "apart keeps 3 servers in different zones, but together keeps 2 servers in one host."
    ]
    assert "takes more servers" in errors(edited(THREE, keep("quorum", "zone", "ab")))[0]


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (
            ["b", "properties", "availability_zone"],
            {"get_attr": ["apart", "zones", "a"]},
            "its own",
        ),
        (["disk", "properties", "availability_zone"], "", "another zone"),
    ],
)
def test_wiring_that_would_defeat_a_policy_is_an_error(path, value, words):
    files = edited(
        THREE, keep("apart", "zone"), {"op": "set", "path": ["resources", *path], "value": value}
    )
    (message,) = errors(files)
    assert words in message


def test_policies_reach_each_member_of_a_group_through_its_template():
    files, root = example("worker-pool")
    files = edited(files, keep("quorum", "zone", ["workers"]), root=root)
    report = placed(files, root, size=5, flavor="m1.small", scratch_gb=1)
    assert sorted(len(own.servers) for own in report.places) == [1, 2, 2]
    assert len(set(report.hosts.values())) == 5  # the example's own soft server group
    assert sorted(report.answer["zones"]) == [f"workers-{n}" for n in range(5)]
    assert sum(len(own.volumes) for own in report.places) == 5
    assert placed(files, root, size=4).verdict == "impossible"


def test_without_pins_only_zones_are_promised():
    zones = inventory.of_zones(["az1", "az2", "az3"], {"m1.small": Size(1, 1, 1)})
    report = placed(edited(THREE, keep("apart", "rack")), hosts=zones)
    assert sorted(report.answer["zones"].values()) == ["az1", "az2", "az3"]
    report = placed(edited(THREE, keep("together", "rack")), hosts=zones)
    assert "does not pin hosts" in report.conflicts[0].message


@pytest.mark.parametrize(
    "text", ["", "hosts: []", "hosts: [{name: a}]", "hosts: [1]", "host: 1", "["]
)
def test_a_bad_inventory_is_refused(text):
    with pytest.raises(InputError):
        inventory.read("hosts.yaml", File(text.encode()))


def test_the_command_places_tosca_and_names_a_conflict(tmp_path, capsys):
    path, hosts = tmp_path / "hosts.yaml", yaml.safe_load(inventory.SAMPLE)
    words = [
        "place",
        str(ROOT / "examples/tosca-cluster"),
        "--inventory",
        str(path),
        "--format",
        "json",
    ]
    path.write_text(inventory.SAMPLE, "utf-16")
    assert main(words) == 0
    assert len(set(json.loads(capsys.readouterr().out)["placement"].values())) == 3
    path.write_text(json.dumps(hosts | {"hosts": hosts["hosts"][:2]}))
    assert main(words) == 1
    found = json.loads(capsys.readouterr().out)
    assert (found["feasible"], found["conflict"]) == (False, ["apart"])
    assert found["conflicts"][0]["file"].endswith("cluster.yaml")
