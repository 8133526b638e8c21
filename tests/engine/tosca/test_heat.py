import os
import subprocess

import pytest
import yaml

from designer.engine.hot.check import check as check_hot
from designer.engine.hot.cloud import Cloud
from designer.engine.model.graph import layers
from designer.engine.placing import census_of
from designer.engine.source.limits import InputError
from designer.engine.tosca import exporting
from designer.engine.tosca.heat.compiler import compile_to_hot
from tests.support.designs import as_files, example
from tests.support.tosca import built, checked, creating, design, service

CLOUD = Cloud(
    "C",
    {
        "objects": {
            "nova.flavor": [
                {"id": name, "name": name, "vcpus": cpus, "ram": 2048 * cpus, "disk": 20}
                for name, cpus in (("large", 8), ("small", 1), ("medium", 4))
            ],
            "glance.image": [
                {"id": own, "name": own} for own in ("debian-12", "debian-120", "ubuntu-24.04")
            ],
        }
    },
)
VM = "topology_template:\n  node_templates:\n    vm:\n      type: Compute\n"


def compiled(files, cloud=None, settings=None, **values):
    own = service(files, **values)
    text = compile_to_hot(own, settings or {}, cloud).text
    assert [each.message for each in own.world.diagnostics() if each.severity == "error"] == []
    analysis = check_hot(
        {**own.world.analysis.run.files, **as_files({"heat.yaml": text})}, "heat.yaml"
    )
    assert analysis.errors == []
    return yaml.safe_load(text), analysis.stack


def ours(name):
    files, root = example(name)
    return files | {"main.yaml": files[root]}


def test_flavor_and_image_are_matched_from_capabilities():
    needs = (
        "      capabilities: {host: {properties: {num_cpus: 2}}, "
        "os: {properties: {distribution: Debian, version: 12}}}"
    )
    server = compiled(design(VM + needs), CLOUD)[0]["resources"]["vm"]["properties"]
    assert (server["flavor"], server["image"]) == ("medium", "debian-12")


def test_three_are_three_and_each_has_its_volume():
    resources = compiled(ours("tosca-cluster"))[0]["resources"]
    attached = [
        own["properties"] for own in resources.values() if own["type"].endswith("Attachment")
    ]
    assert [
        (own["instance_uuid"]["get_resource"], own["volume_id"]["get_resource"]) for own in attached
    ] == [("server", "data"), ("server_1", "data_1"), ("server_2", "data_2")]
    assert resources["apart"]["properties"] == {"policies": ["anti-affinity"]}
    assert not {"latency", "package", "releases"} & resources.keys()


def test_stop_delete_and_add_target_are_kept_in_their_order():
    template, stack = compiled(ours("tosca-shop"), applications=1, shards=1)
    resources = template["resources"]
    order = [name for wave in layers(stack.needs())[0] for name in wave if name in resources]
    steps = [name for name in order if resources[name]["type"].endswith("Deployment")]
    deleting = [
        name
        for name in reversed(steps)
        if resources[name]["properties"].get("actions") == ["DELETE"]
    ]
    assert [name for name in steps if name not in deleting][-2:] == [
        "proxy_start",
        "proxy_add_target_backend_app",
    ]
    assert deleting == [
        *("proxy_remove_target_backend_app", "proxy_stop", "proxy_delete"),
        *("app_stop", "app_delete", "shard_stop", "shard_delete"),
    ]
    assert resources["app_configure"]["properties"]["input_values"]["detail"] == {
        "get_attr": ["shard_create", "url"]
    }


def test_a_secret_input_becomes_a_hidden_parameter():
    text = VM + (
        "      interfaces: {Standard: {create: {implementation: s.sh, "
        "inputs: {p: {concat: [a, get_input: password]}}}}}\n"
        "  inputs: {password: {type: string}}"
    )
    template, _ = compiled(design(text, {"s.sh": ""}), password="sesame")
    assert template["parameters"]["password"]["hidden"]
    assert "sesame" not in str(template)


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        (
            "      capabilities:\n        host:\n          properties: {num_cpus: 64}",
            7,
            "no flavor with 64 CPUs",
        ),
        (
            "      capabilities:\n        host:\n          properties: {cpu_frequency: 3 GHz}",
            8,
            "cpu_frequency",
        ),
        (
            "      interfaces:\n        Standard: {create: lost.sh}",
            7,
            "lost.sh is not in the design",
        ),
        ("  policies:\n    - fast: {type: Performance}", 7, "nothing that enforces"),
    ],
)
def test_what_cannot_be_expressed_is_an_error_on_its_line(more, line, words):
    (error,) = checked(VM + more, cloud=CLOUD).errors
    assert (error.line, words in error.message) == (line, True)
    assert checked(VM + more).errors == []


def deployed_inputs(inputs, head=VM):
    call = f"{{implementation: s.sh, inputs: {inputs}}}"
    files = design(head + f"      interfaces: {{Standard: {{create: {call}}}}}", {"s.sh": ""})
    return compiled(files)[0]["resources"]["vm_create"]["properties"]["input_values"]


def test_text_beside_an_attribute_stays_as_it_is():
    parts = "['<', 4, '>', '<0>', get_attribute: [SELF, private_address], 1.10]"
    values = deployed_inputs(f"{{joined: {{concat: {parts}}}, version: 1.10, ratio: 0.5}}")
    call = values.pop("joined")["str_replace"]
    (mark,) = call["params"]
    assert call["template"].replace(mark, "ADDRESS") == "<4><0>ADDRESS1.10"
    assert values == {"version": "1.10", "ratio": 0.5}


def test_lists_that_are_known_only_in_a_run_are_joined_as_lists():
    head = VM.replace("\n", "\n  inputs: {secrets: {type: list, default: [a]}}\n", 1)
    assert deployed_inputs("{all: {concat: [[b], get_input: secrets]}}", head) == {
        "all": {"list_concat": [["b"], {"get_param": "secrets"}]}
    }


def test_a_property_cannot_become_a_function_of_heat():
    kinds = {
        "node_types": {
            "N": {"derived_from": "Compute", "properties": {"get_file": {"type": "string"}}}
        }
    }
    files = built({"vm": {"type": "N", "properties": {"get_file": "s.sh"}}}, top=kinds)
    text, (error,) = exporting.as_hot(files, "main.yaml", [], {}, None)
    assert (text, error.message) == ("", "Heat would read the key get_file as a function.")


def test_adding_nodes_and_instances_changes_no_resource_that_was_there():
    net, vm = {"type": "Network"}, {"type": "Compute", "description": "x"}
    nodes = {
        "web": vm,
        "web_1": vm | {"capabilities": {"host": {"properties": {"num_cpus": 4}}}},
        "网络": net,
    }
    before = compiled(built(nodes))[0]["resources"]
    after = compiled(built({"子网": net} | nodes | {"web": vm | {"count": 3}}))[0]["resources"]
    assert before == {name: after[name] for name in before}
    assert sum(own["type"] == "OS::Nova::Server" for own in after.values()) == 4


def test_a_network_with_no_cidr_avoids_those_of_others():
    def cidr(nodes):
        return compiled(built(nodes))[0]["resources"]["free_subnet"]["properties"]["cidr"]

    nodes = {"free": {"type": "Network"}}
    fixed = {"type": "Network", "properties": {"cidr": cidr(nodes)}}
    assert cidr(nodes | {"fixed": fixed}) != cidr(nodes)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("atlantic", "affinity"),
        ("dbAntiAffinity", "anti-affinity"),
        ("keep_apart", "anti-affinity"),
    ],
)
def test_a_bare_placement_policy_is_read_by_whole_words(name, rule):
    text = VM + f"  policies:\n    - {name}: {{type: Placement, targets: [vm]}}"
    assert compiled(design(text))[0]["resources"][name]["properties"] == {"policies": [rule]}


def test_a_size_that_is_not_known_is_not_made_up_in_silence():
    disk = {"type": "BlockStorage", "properties": {"size": {"get_input": "size"}}}
    files = built({"disk": disk}, old=True, inputs={"size": {"type": "scalar-unit.size"}})
    text, (warning,) = exporting.as_hot(files, "main.yaml", [], {}, None)
    assert (bool(text), warning.severity, warning.line) == (True, "warning", 7)
    with pytest.raises(InputError, match="size is not known yet"):
        census_of(files, "main.yaml", [], {}, {})
    assert exporting.as_hot(files, "main.yaml", [], {"size": "5 GB"}, None)[1] == []


def test_a_balancer_of_something_with_no_address_is_refused():
    nodes = {
        "box": {"type": "Root"},
        "app": {"type": "WebApplication", "requirements": [{"host": "box"}]},
        "lb": {"type": "LoadBalancer", "requirements": [{"application": "app"}]},
    }
    (error,) = checked(built(nodes, old=True), cloud=CLOUD).errors
    assert error.message == "app has no address. Host it on a Compute."


def test_a_mount_point_is_one_field_of_fstab(tmp_path):
    way = {"type": "AttachesTo", "properties": {"location": "/data"}}
    vm = {
        "type": "Compute",
        "requirements": [{"local_storage": {"node": "disk", "relationship": way}}],
    }
    files = built(
        {"vm": vm, "disk": {"type": "BlockStorage", "properties": {"size": "1 GB"}}}, old=True
    )
    script = compiled(files)[0]["resources"]["mount"]["properties"]["config"]
    fstab, harmless = tmp_path / "fstab", "blkid() { :; }; mountpoint() { :; }\n"
    values = {"volume": "v", "location": f"{tmp_path}/a b\\n\t$(x)\nc", "PATH": os.environ["PATH"]}
    subprocess.run(
        ["sh", "-c", harmless + script.replace("/etc/fstab", str(fstab))], env=values, check=True
    )
    assert fstab.read_text().split()[1:3] == [rf"{tmp_path}/a\040b\134n\011$(x)\012c", "auto"]
    assert os.path.isdir(values["location"])


def test_a_script_keeps_its_config_when_one_of_the_same_name_is_added():
    def vm(script, **inputs):
        create = {"implementation": script, "inputs": inputs}
        return {"type": "Compute", "interfaces": {"Standard": {"operations": {"create": create}}}}

    other = as_files({"db/s.sh": "true"})
    before = compiled(built({"web": vm("s.sh", a=1, b=2)}))[0]["resources"]
    after = compiled(built({"db": vm("db/s.sh"), "web": vm("s.sh", b=2, a=1)}) | other)[0][
        "resources"
    ]
    assert before == {name: after[name] for name in before}


def test_a_script_from_windows_gets_a_warning():
    files = built({"vm": {"type": "Compute", "interfaces": creating()}})
    windows = files | as_files({"s.sh": "#!/bin/sh\r\ntrue\r\n"})
    (warning,) = exporting.as_hot(windows, "main.yaml", [], {}, None)[1]
    assert "s.sh has Windows line ends" in warning.message
    assert exporting.as_hot(files, "main.yaml", [], {}, None)[1] == []
