from datetime import datetime

import pytest

from tests.support.designs import bundle, edited
from tests.support.server import until

pytestmark = pytest.mark.lab

GROUP = bundle(
    """
    parameters:
      size: {type: number}
    resources:
      net: {type: OS::Neutron::Net}
      subnet:
        type: OS::Neutron::Subnet
        properties: {network: {get_resource: net}, cidr: 10.9.0.0/24}
      nodes:
        type: OS::Heat::ResourceGroup
        properties:
          count: {get_param: size}
          resource_def: {type: node.yaml, properties: {subnet: {get_resource: subnet}}}
    """,
    {
        "node.yaml": """
            heat_template_version: 2021-04-16
            parameters:
              subnet: {type: string}
            resources:
              server:
                type: OS::Nova::Server
                properties:
                  image: lab-image
                  flavor: m1.tiny
                  networks: [subnet: {get_param: subnet}]
              disk: {type: OS::Cinder::Volume, properties: {size: 1}}
              link:
                type: OS::Cinder::VolumeAttachment
                properties: {instance_uuid: {get_resource: server}, volume_id: {get_resource: disk}}
        """
    },
)


def deploy(server, target, size, **policy):
    files = edited(GROUP, {"op": "keep", "names": ["nodes"], **policy})
    design = server.design({path: own.text for path, own in files.items()})
    version, name = server.call("GET", f"designs/{design}")["head"], f"placed{design}-{server.port}"
    made = server.call(
        "POST", "deployments", version=version, target=target, name=name, values={"size": size}
    )
    return made["id"], name


def ended(server, id):
    def look():
        run = server.call("GET", f"deployments/{id}")["run"]
        return run["status"] != "running" and run

    return until(look, 240, 0.5)


def test_seven_servers_on_six_hosts_are_refused_with_nothing_created(server, lab):
    id, name = deploy(server, lab.target(server, "Sees hosts", "lab-admin"), 7, way="apart")
    run = ended(server, id)
    print(datetime.fromisoformat(run["finished"]) - datetime.fromisoformat(run["created"]))
    assert (run["status"], run["file"], run["resources"]) == ("failed", "main.yaml", {})
    assert "takes 7 hosts, and there are 6" in run["message"]
    assert lab.admin.orchestration.find_stack(name) is None


@pytest.mark.parametrize("cloud", ["lab", "lab-admin"])
def test_a_spread_stack_lands_as_planned_and_stays_when_it_grows(server, lab, cloud):
    pins = cloud == "lab-admin"
    target, openstack = (
        lab.target(server, cloud, cloud, pins_hosts=pins),
        lab.admin if pins else lab.cloud,
    )
    id, name = deploy(server, target, 2, way="spread", level="zone")

    def landed():
        run = ended(server, id)
        assert (run["status"], run["placement"]["unmet"]) == ("succeeded", []), str(run["plan"])
        stack = openstack.orchestration.find_stack(name)
        listed = openstack.orchestration.get(f"/stacks/{name}/{stack.id}/resources?nested_depth=3")
        ids = {own["physical_resource_id"] for own in listed.json()["resources"]}
        servers = [own for own in openstack.compute.servers() if own.id in ids]
        found = [
            f"{own.availability_zone}:{own.compute_host}" if pins else own.availability_zone
            for own in servers
        ]
        assert sorted(found) == sorted(run["placement"]["answer"]["zones"].values())
        assert [own["name"] for own in run["placement"]["places"]] == ["az1", "az2"]
        for own in servers:
            volume = openstack.block_storage.get_volume(own.attached_volumes[0].id)
            assert volume.availability_zone == "nova"  # the lab's Cinder has this one zone
        assert set(run["placement"]["answer"]["volume_zones"].values()) == {"nova"}
        return {own.id for own in servers}

    try:
        first = landed()
        if not pins:
            server.call("POST", f"deployments/{id}/deploy", values={"size": 3})
            assert first < landed()
    finally:
        server.call("POST", f"deployments/{id}/delete", name=name)
        assert ended(server, id)["status"] == "succeeded"
