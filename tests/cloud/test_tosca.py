import io
import random
import zipfile

import pytest
import yaml

from designer.engine.source.files import File
from designer.engine.tosca import exporting, fitting, loading
from designer.engine.tosca.check import check
from designer.engine.tosca.running import inputs
from tests.support import corpus, tosca
from tests.support.server import until
from tests.support.tosca_trials import exercise

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module")
def designs():
    return list(tosca.valid())


@pytest.mark.parametrize("minor", range(4))
def test_the_normative_types_agree_with_the_published_profile(minor):
    ours, compared = loading.normative((1, minor)), 0
    for path in (tosca.CORPUS / f"profiles/oasis/simple/1.{minor}").glob("*.yaml"):
        for section, types in yaml.safe_load(path.read_text()).items():
            for name, body in types.items() if section.endswith("_types") else ():
                own, compared = ours.find(section[:-1], name), compared + 1
                parent = body.get("derived_from")
                assert parent is None or own.is_a(
                    ours.find(section[:-1], parent) or own.lineage[-1]
                ), name
                for part in ("properties", "attributes", "capabilities"):
                    for word, theirs in body.get(part, {}).items():
                        kind = theirs if isinstance(theirs, str) else theirs.get("type")
                        mine = getattr(own, part)[word].type
                        assert (
                            kind in (None, mine.name) or ours.find("capability_type", kind) is mine
                        ), (name, word)
                for requirement in body.get("requirements", ()):
                    assert requirement.keys() <= own.requirements.keys()
    assert compared > 50


def test_every_valid_file_opens_and_saves_unchanged(designs, admin):
    for files, root, _ in designs:
        texts = {path: own.data for path, own in files.items()} | {"README": b""}
        design = admin.design(texts, root=root, keep_secrets=True)
        assert admin.draft(design)["picture"]["graph"] is not None, root
        saved = zipfile.ZipFile(io.BytesIO(admin.call("GET", f"drafts/{design['id']}/export")))
        assert {path: saved.read(path) for path in texts} == texts


def test_operations_on_real_files(designs):
    for files, root, _ in designs:
        print(root)
        if not check(files, root).errors:
            exercise(files, root, random.Random(root))


def test_heat_accepts_more_than_heat_translator_makes(designs, lab, tmp_path):
    paths = []
    for n, (files, root, about) in enumerate(designs):
        analysis = check(files, root)
        if about["dialect"] == "2.0" or not analysis.service.nodes:
            continue
        # Scripts that the corpus lacks are given, as heat-translator does not look for them.
        analysis.by_default.check()
        files = files | {own: File(b"") for own in analysis.run.missing if own[0] not in "/."}
        values = {
            own.name: next(iter(own.choices), None)
            or fitting.blank(analysis.service.inputs[own.name])
            or "word"
            for own in inputs.describe(analysis)
            if own.required
        }
        text, _ = exporting.as_hot(
            files, root, [], values | {"openstack.public_network": "public"}, None
        )
        if text:
            template = yaml.safe_load(text)
            for own in template.get("parameters", {}).values():
                own["default"] = {"number": 1, "json": {}}.get(own["type"], "word")
            paths.append((corpus.write(files, tmp_path / str(n)) / root).with_name("heat.yaml"))
            paths[-1].write_text(yaml.safe_dump(template))
        else:
            print("refused:", root)
    verdicts = corpus.judge(lab.programs / "python", paths)
    assert [
        f"{own['path']}: {own['message']}" for own in verdicts if own["verdict"] != "valid"
    ] == []
    print(len(verdicts), "accepted")
    assert len(verdicts) == len(paths) >= 91


def test_three_servers_with_volumes_and_a_placement_policy(server, lab):
    design = server.call("POST", "designs", project=server.project, example="tosca-cluster")
    launch = {
        "version": design["head"],
        "target": lab.target(server, "For TOSCA"),
        "name": f"cluster{design['id']}-{server.port}",
    }
    id = server.call("POST", "deployments", **launch, values={"openstack.image": "lab-image"})["id"]

    def ended():
        return until(
            lambda: (own := server.call("GET", f"deployments/{id}"))["run"]["finished"] and own,
            240,
            1,
        )

    try:
        run = ended()["run"]
        assert (run["status"], lab.stack(launch["name"]).status) == (
            "succeeded",
            "CREATE_COMPLETE",
        ), run["message"]
        servers = [
            own for own in lab.cloud.compute.servers() if own.name.startswith(launch["name"])
        ]
        assert len({own.host_id for own in servers}) == len(servers) == 3
        assert [len(own.attached_volumes) for own in servers] == [1, 1, 1]
        assert run["resources"]["data_2"]["owner"] == "data[2]"
        edges = server.call("GET", f"runs/{run['id']}/instances")["edges"]
        assert {own["kind"] for own in edges if own["source"].startswith("server")} == {"reference"}
    finally:
        server.call("POST", f"deployments/{id}/delete", name=launch["name"])
        assert ended()["state"] == "deleted"
