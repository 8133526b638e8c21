import secrets
import subprocess

import pytest

from designer.cli.main import main
from designer.engine.source import archive
from tests.support import corpus
from tests.support.designs import EXAMPLES, hot
from tests.support.stacks import delete, deploy

pytestmark = pytest.mark.lab
NESTED = {
    "main.yaml": hot("""
        parameters:
          key: {type: string, hidden: true}
        resources:
          inner: {type: My::Part}
        outputs:
          text: {value: {get_attr: [inner, text]}}
          leak: {value: {list_join: ['-', [{get_param: key}, x]]}}
    """),
    "main.env.yaml": "resource_registry: {My::Part: lib/part.yaml}\n",
    "lib/part.yaml": hot("outputs:\n  text: {value: {get_file: ../notes/a b.txt}}\n").encode(
        "utf-16"
    ),
    "notes/a b.txt": "héllo",
}


@pytest.fixture(scope="module")
def target(lab, server):
    return lab.target(server, "Deploying")


def test_files_environments_and_tags_reach_heat_and_secrets_stay_masked(server, lab, target):
    environment = NESTED["main.env.yaml"] + "parameters: {note: from-the-file, other: kept}\n"
    template = NESTED["main.yaml"].replace(
        "resources:", "  note: {type: string}\n  other: {type: string}\nresources:"
    )
    design = server.design(NESTED | {"main.yaml": template, "main.env.yaml": environment})
    server.call("PATCH", f"designs/{design}", tags=["team-a"])
    done = deploy(server, target, design, {"key": "sesame", "note": "from-the-form"})
    assert {own["name"]: own["value"] for own in done["outputs"]} == {
        "text": "héllo",
        "leak": "******",
    }
    stack = lab.stack(done["name"])
    assert "team-a" in stack.tags
    assert (stack.parameters["note"], stack.parameters["other"]) == ("from-the-form", "kept")
    delete(server, done)


def test_the_stock_client_deploys_an_export(server, lab, tmp_path):
    data = server.http.get(f"{server.url}/api/v1/drafts/{server.design(NESTED)}/export/").content
    name = f"t-{secrets.token_hex(3)}"
    create = [
        "stack",
        "create",
        "--wait",
        "-t",
        "main.yaml",
        "-e",
        "main.env.yaml",
        "--parameter",
        "key=k",
        name,
    ]
    folder = corpus.write(archive.unpack("z", data), tmp_path)
    subprocess.run(
        [lab.programs / "openstack", "--os-cloud", "lab", *create], cwd=folder, check=True
    )
    stack = lab.cloud.orchestration.get_stack(lab.stack(name))
    lab.cloud.orchestration.delete_stack(stack)
    assert "héllo" in [own["output_value"] for own in stack.outputs]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_deploys(server, lab, target, example):
    design = server.call("POST", "designs", project=server.project, example=example)
    network = lab.cloud.network.find_network("examples")
    if not network:
        network = lab.cloud.network.create_network(name="examples")
        lab.cloud.network.create_subnet(network_id=network.id, cidr="10.77.0.0/24", ip_version=4)
    known = {
        "image": "lab-image",
        "flavor": "m1.tiny",
        "network": "examples",
        "key_name": lab.key_pair(),
    }
    asked = server.call("GET", f"versions/{design['head']}/inputs")
    done = deploy(
        server,
        target,
        design["id"],
        {own["name"]: known[own["name"]] for own in asked if own["name"] in known},
    )
    assert done["state"] == "active", done["run"]["message"]
    assert [own for own in done["outputs"] if own["error"] or not own["value"]] == []
    delete(server, done)


def test_a_failure_names_its_line(server, target):
    text = hot("""
        resources:
          net: {type: OS::Neutron::Net}
          port:
            type: OS::Neutron::Port
            properties: {network: {get_resource: net}, fixed_ips: [{ip_address: 10.1.1.1}]}
    """)
    done = deploy(server, target, server.design({"main.yaml": text}), {})
    run = done["run"]
    assert (done["state"], run["file"], run["line"]) == ("failed", "main.yaml", 4)
    assert run["resources"]["port"]["status"] == "failed"
    delete(server, done)


def test_a_strangers_stack_of_the_same_name_is_left_alone(server, lab, target):
    name, empty = f"t-{secrets.token_hex(3)}", {"heat_template_version": "2021-04-16"}
    theirs = lab.cloud.orchestration.create_stack(name=name, template=empty)
    done = deploy(server, target, server.design({"main.yaml": hot("")}), {}, name)
    assert "already exists" in done["run"]["message"]
    delete(server, done)
    assert lab.stack(name).status == "CREATE_COMPLETE"
    lab.cloud.orchestration.delete_stack(theirs)


def problem_with(server, text):
    own = server.call(
        "POST", "targets", project=server.project, name=secrets.token_hex(3), clouds_yaml=text
    )
    return server.call("POST", f"targets/{own['id']}/test")["problem"]


def test_the_connection_test_goes_as_far_as_creating(server, lab):
    auth = dict(lab.cloud.auth)
    assert "refused the credentials" in problem_with(
        server, lab.clouds_yaml(auth=auth | {"password": "wrong"})
    )
    made = lab.cloud.identity.create_application_credential(
        lab.cloud.current_user_id, secrets.token_hex(3)
    )
    limited = {
        "auth_url": auth["auth_url"],
        "application_credential_id": made.id,
        "application_credential_secret": made.secret,
    }
    problem = problem_with(
        server, lab.clouds_yaml(auth=limited, auth_type="v3applicationcredential")
    )
    assert problem.startswith("Signing in works, but Heat cannot create a stack")


def test_the_command_line_checks_against_a_cloud(lab, tmp_path, capsys):
    wrong = {
        "image": "no",
        "flavor": "no",
        "key_name": "no",
        "availability_zone": "no",
        "security_groups": ["no"],
        "networks": [{"network": "no"}],
    }
    member = {"type": "OS::Nova::Server", "properties": wrong}
    group = {"type": "OS::Heat::ResourceGroup", "properties": {"count": 11, "resource_def": member}}
    (tmp_path / "a.yaml").write_text(
        hot(f"resources: {{g: {group}, q: {{type: OS::Zaqar::Queue}}}}")
    )
    assert main(["validate", "--cloud", "lab", str(tmp_path / "a.yaml")]) == 1
    printed = capsys.readouterr().out
    assert (printed.count("[not-on-target]"), "needs 11 servers" in printed) == (7, True)


def test_postgresql_and_redis_carry_a_run(lab, postgresql_server):
    server = postgresql_server
    done = deploy(server, lab.target(server, "Lab"), server.design(NESTED), {"key": "k"})
    assert done["state"] == "active"
    delete(server, done)
