import pytest
import yaml

from designer.engine.hot.check import check as check_hot
from designer.engine.hot.cloud import Cloud
from designer.engine.model.graph import layers
from designer.engine.tosca.heat.compiler import compile_to_hot
from tests.support.designs import as_files, example
from tests.support.tosca import checked, design, service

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
    ] == [
        ("server", "data"),
        ("server_1", "data_1"),
        ("server_2", "data_2"),
    ]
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
