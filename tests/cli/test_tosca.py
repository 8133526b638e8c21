import json
import zipfile

import yaml

from designer.cli.main import main
from tests.support.designs import ROOT

SHOP, CLUSTER = (str(ROOT / "examples" / f"tosca-{own}") for own in ("shop", "cluster"))


def steps(capsys, *words):
    assert main(["plan", "--format", "json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_plan_follows_the_inputs(capsys):
    def created(*words):
        return {own["id"] for own in steps(capsys, SHOP, *words)["steps"] if own["node"] == "app"}

    assert created("--set", "applications=0") == set()
    assert {"app[4]/Standard.start"} == {
        own
        for own in created("--set", "applications=5") - created("--set", "applications=4")
        if own.endswith("start")
    }


def test_a_heat_template_has_a_plan_too(capsys):
    path = str(ROOT / "examples/three-tier")
    waits = {own["node"]: own["after"] for own in steps(capsys, path)["steps"]}
    assert waits["data_attachment"] == ["database/create", "data/create"]
    waits = {own["node"]: own["after"] for own in steps(capsys, path, "--undeploy")["steps"]}
    assert waits["data"] == ["data_attachment/delete"]


def test_an_archive_holds_plain_tosca_with_the_variables_given(tmp_path):
    archive = tmp_path / "c.csar"
    assert main(["export", CLUSTER, str(archive), "--var", "STORE_TYPE=example.nodes.Ledger"]) == 0
    service = yaml.safe_load(zipfile.ZipFile(archive).read("cluster.yaml"))
    assert service["topology_template"]["node_templates"]["store"]["type"] == "example.nodes.Ledger"
    assert main(["validate", str(archive)]) == 0


def test_a_wrong_variable_is_an_error(capsys):
    assert main(["validate", CLUSTER, "--var", "STORE_TYPE=example.nodes.Cash"]) == 1
    assert "example.nodes.Cache" in capsys.readouterr().out


def test_compiled_hot_has_each_server(tmp_path):
    path = tmp_path / "heat.yaml"
    assert main(["export", "--hot", CLUSTER, str(path), "--set", "members=4"]) == 0
    types = [own["type"] for own in yaml.safe_load(path.read_text())["resources"].values()]
    assert types.count("OS::Nova::Server") == types.count("OS::Cinder::Volume") == 4
    assert main(["validate", str(path)]) == 0
