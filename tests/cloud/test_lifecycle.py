import gzip
import secrets
import subprocess

import pytest

from designer.clouds.heat import Heat
from tests.support import corpus
from tests.support.designs import as_files, hot
from tests.support.server import Server, until
from tests.support.stacks import confirm, delete, deploy, finished, redeploy, save, start

pytestmark = pytest.mark.lab
FILES = {
    "main.yaml": hot("""
        parameters:
          salt: {type: string, default: one}
          word: {type: string, default: plain}
          key: {type: string, hidden: true}
          fail: {type: boolean, default: false}
          wait: {type: number, default: 0}
        resources:
          random: {type: OS::Heat::RandomString, properties: {salt: {get_param: salt}}}
          keyed: {type: OS::Heat::RandomString, properties: {salt: {get_param: key}}}
          script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: lib/a.sh}}}
          inner:
            type: lib/inner.yaml
            properties: {word: {get_param: word}, fail: {get_param: fail}, wait: {get_param: wait}}
        outputs:
          leak: {value: {get_param: key}}
    """),
    "lib/inner.yaml": hot("""
        parameters:
          word: {type: string}
          fail: {type: boolean}
          wait: {type: number}
        resources:
          probe:
            type: OS::Heat::TestResource
            properties:
              value: {get_param: word}
              fail: {get_param: fail}
              action_wait_secs: {create: {get_param: wait}}
    """),
    "lib/a.sh": "echo é\n",
}
KEY = {"key": "planted-secret"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    own = Server(
        tmp_path_factory.mktemp("home"), HOTPLATE_STALL_SECONDS="12"
    ).create_administrator()
    yield own
    own.stop()


@pytest.fixture(scope="module")
def target(lab, server):
    return lab.target(server, "Lab")


def heat_path(done):
    return f"/stacks/{done['name']}/{done['stack_id']}"


def ids(lab, done):
    listed = lab.cloud.orchestration.get(f"{heat_path(done)}/resources?nested_depth=5").json()
    return {own["resource_name"]: own["physical_resource_id"] for own in listed["resources"]}


def named(done):
    return {own["node"]: own["impact"] for own in done["run"]["plan"] if own["destructive"]}


def test_update_confirm_and_roll_back(server, lab, target):
    design = server.design(FILES)
    first = deploy(server, target, design, KEY, tags=["mine"], timeout=7)
    assert first["run"]["resources"]["inner/probe"]["status"] == "complete"
    assert (lab.stack(first["name"]).timeout_mins, first["outputs"][0]["value"]) == (7, "******")
    before = ids(lab, first)

    done = redeploy(server, first, values={"word": "other"})
    assert (done["run"]["status"], ids(lab, done)) == ("succeeded", before)
    assert done["run"]["resources"]["random"]["status"] == "unchanged"
    assert "mine" in lab.stack(first["name"]).tags

    done = redeploy(server, first, version=save(server, design, "default: one", "default: two"))
    assert (done["run"]["status"], named(done)) == ("waiting", {"random": "replace"})
    marked = {"mark_unhealthy": True}
    assert lab.cloud.orchestration.patch(f"{heat_path(done)}/resources/script", json=marked).ok
    done = confirm(server, done)
    assert "void" in done["run"]["message"]
    assert (named(done), ids(lab, done)) == ({"random": "replace", "script": "replace"}, before)
    done = confirm(server, done)
    assert (done["state"], done["version_number"]) == ("active", 2)
    assert ids(lab, done)["script"] != before["script"]

    done = confirm(server, redeploy(server, first, like=first["run"]["id"]))
    assert (done["state"], done["version_number"], "word" in done["values"]) == ("active", 1, False)
    delete(server, done)


def test_a_nested_failure_comes_first_and_a_retry_names_what_it_replaces(server, target):
    done = deploy(server, target, server.design(FILES), KEY | {"fail": True})
    run = done["run"]
    assert (done["state"], run["file"], run["line"]) == ("failed", "lib/inner.yaml", 7)
    done = redeploy(server, done, values={"fail": None})
    assert named(done)["inner/probe"] == "replace"
    assert confirm(server, done)["state"] == "active"
    delete(server, done)


def test_heats_rollback_leaves_the_last_good_inputs(server, target):
    done = deploy(server, target, server.design(FILES), KEY, rollback=True)
    done = redeploy(server, done, values={"fail": True})
    assert (done["run"]["status"], done["state"], "fail" in done["values"]) == (
        "failed",
        "active",
        False,
    )
    assert (done["run"]["file"], "rolled" in done["run"]["message"]) == ("lib/inner.yaml", True)
    delete(server, done)


def test_a_creation_that_heat_rolls_back_at_once_keeps_its_cause(server, target):
    text = hot("resources: {probe: {type: OS::Heat::TestResource, properties: {fail: true}}}")
    done = deploy(server, target, server.design({"main.yaml": text}), {}, rollback=True)
    assert ("Test Resource failed" in done["run"]["message"], done["run"]["line"]) == (True, 2)
    delete(server, done)


def test_an_administrator_is_offered_only_the_stacks_of_the_targets_project(lab):
    name, empty = f"t-{secrets.token_hex(3)}", {"heat_template_version": "2021-04-16"}
    made = lab.cloud.orchestration.create_stack(name=name, template=empty)
    offered = [[own["id"] for own in Heat(each).stacks()] for each in (lab.cloud, lab.admin)]
    lab.cloud.orchestration.delete_stack(made)
    assert [made.id in own for own in offered] == [True, False]


def run_of(server, deployment):
    return server.call("GET", f"deployments/{deployment['id']}")["run"]


def test_a_hook_is_cleared_and_a_run_cancelled(server, lab, target):
    hook = "resource_registry: {resources: {inner: {probe: {hooks: pre-create}}}}"
    own = start(server, target, server.design(FILES | {"env.yaml": hook}), KEY | {"wait": 300})
    until(lambda: run_of(server, own)["resources"].get("inner/probe", {}).get("hook"))
    path = f"runs/{run_of(server, own)['id']}"
    server.call("POST", f"{path}/clear-hook", name="inner/probe")
    until(lambda: run_of(server, own)["resources"]["inner/probe"]["status"] == "in_progress")
    server.call("POST", f"{path}/cancel")
    done = finished(server, own["id"])
    assert (done["run"]["status"], lab.stack(own["name"]).status) == ("cancelled", "CREATE_FAILED")
    assert "inner/probe" in [
        own["resource"] for own in server.call("GET", f"{path}/events")["results"]
    ]
    delete(server, done)


def test_a_quota_stops_a_run_before_it_builds(server, lab, target):
    member = {"type": "OS::Cinder::Volume", "properties": {"size": 1}}
    group = {"type": "OS::Heat::ResourceGroup", "properties": {"count": 11, "resource_def": member}}
    text = f"resources: {{g: {group}}}"
    done = deploy(server, target, server.design({"main.yaml": hot(text)}), {})
    assert "11 more volumes" in done["run"]["message"]
    assert lab.stack(done["name"]) is None


def drift_of(server, done):
    path = f"deployments/{done['id']}"
    last = server.call("GET", path)["drift_checked"]
    server.call("POST", f"{path}/drift")
    until(lambda: server.call("GET", path)["drift_checked"] != last)
    return [(own["node"], own["finding"].split()[-3]) for own in server.call("GET", path)["drift"]]


def test_drift_is_noticed_by_reading_alone(server, lab, target):
    done = deploy(
        server,
        target,
        server.design({"main.yaml": hot("resources: {net: {type: OS::Neutron::Net}}")}),
        {},
    )
    assert drift_of(server, done) == []
    heat, path = lab.cloud.orchestration, heat_path(done)
    assert heat.patch(
        path, json={"template": heat.get(f"{path}/template").json() | {"description": "d"}}
    ).ok
    until(lambda: lab.stack(done["name"]).status == "UPDATE_COMPLETE")
    lab.cloud.network.delete_network(ids(lab, done)["net"])
    assert drift_of(server, done) == [("", "template"), ("net", "in")]
    assert lab.stack(done["name"]).status == "UPDATE_COMPLETE"
    delete(server, done)


def test_an_imported_stack_is_redeployed_unchanged_and_detached(server, lab, target, tmp_path):
    name, client = f"t-{secrets.token_hex(3)}", [lab.programs / "openstack", "--os-cloud", "lab"]
    files = FILES | {"main.yaml": FILES["main.yaml"].replace("lib/inner.yaml", "My::Inner")}
    files["env.yaml"] = "resource_registry: {My::Inner: lib/inner.yaml}\nparameters: {salt: given}"
    options = [
        "-t",
        "main.yaml",
        "-e",
        "env.yaml",
        "--parameter",
        "key=planted-secret",
        "--tags",
        "theirs",
    ]
    subprocess.run(
        [*client, "stack", "create", *options, name],
        cwd=corpus.write(as_files(files), tmp_path),
        check=True,
    )
    until(lambda: lab.stack(name).status == "CREATE_COMPLETE")
    (found,) = [
        own for own in server.call("GET", f"targets/{target}/stacks") if own["name"] == name
    ]
    done = server.call("POST", f"targets/{target}/stacks", stack_id=found["id"])
    assert (done["values"], done["kept"]) == ({"salt": "given"}, ["key"])
    state = server.call("GET", f"drafts/{done['design']}")
    assert (state["picture"]["counts"]["error"], "******" in str(state["texts"])) == (0, False)
    before = ids(lab, done)
    done = redeploy(server, done)
    assert (done["run"]["status"], done["run"]["plan"], ids(lab, done)) == ("succeeded", [], before)
    stack = lab.cloud.orchestration.get_stack(found["id"])
    assert (stack.outputs[0]["output_value"], "theirs" in stack.tags) == ("planted-secret", True)
    server.call("POST", f"deployments/{done['id']}/detach")
    delete(server, server.call("POST", f"targets/{target}/stacks", stack_id=found["id"]))


def test_a_planted_secret_is_found_nowhere(server, lab, target):
    text = hot("""
        parameters:
          key: {type: string, hidden: true}
        resources:
          name: {type: OS::Heat::TestResource, properties: {value: {get_param: key}}}
          port: {type: OS::Neutron::Port, properties: {network: {get_attr: [name, output]}}}
    """)
    done = deploy(server, target, server.design({"main.yaml": text}), KEY)
    assert "******" in done["run"]["message"]
    paths = [
        "targets",
        "deployments",
        "runs",
        "audit",
        f"deployments/{done['id']}",
        f"runs/{done['run']['id']}/events",
    ]
    seen = [str(server.call("GET", path)).encode() for path in paths]
    seen.append(server.http.get(f"{server.url}/api/v1/versions/{done['version']}/export/").content)
    server.run("backup", "backup.gz")
    seen.append(gzip.decompress((server.home / "backup.gz").read_bytes()))
    seen += [
        path.read_bytes() for path in server.home.rglob("*") if path.is_file()
    ]  # log and queue too
    for word in (b"planted-secret", lab.cloud.auth["password"].encode()):
        assert [own[:80] for own in seen if word in own] == []
    delete(server, done)


def test_a_stack_that_heat_abandons_is_stalled_and_can_be_left(server, lab, target):
    own = start(server, target, server.design(FILES), KEY | {"wait": 300})
    until(lambda: run_of(server, own)["resources"].get("inner/probe", {}).get("started"))
    lab.control("stop", "heat-engine")
    lab.control("start", "heat-engine")
    until(lambda: run_of(server, own)["stalled"], 180)
    server.call("POST", f"runs/{run_of(server, own)['id']}/cancel")
    done = finished(server, own["id"])
    assert done["run"]["status"] == "cancelled"
    delete(server, done)
