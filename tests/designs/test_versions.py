import pytest

from designer.accounts.sealing import unseal
from designer.designs.models import Blob, DraftFile
from designer.runs.models import Run
from tests.support.designs import hot
from tests.support.tosca import tosca

TEXT = hot("""
    parameters:
      password: {type: string, hidden: true}
    resources:
      a: {type: OS::Heat::Value, properties: {value: {get_param: password}}}
      b: {type: OS::Cinder::Volume, properties: {size: 1, name: plain}}
""")
KEY = "-----BEGIN PRIVATE KEY-----\n" + "bm90IGEgcmVhbCBrZXk" * 3 + "\n-----END PRIVATE KEY-----\n"
EXPOSED = {
    "a default": {"main.yaml": TEXT.replace("hidden: true", "hidden: true, default: open-sesame")},
    "an environment": {"main.yaml": TEXT, "env.yaml": "parameters:\n  password: open-sesame\n"},
    "a key in the text": {"main.yaml": TEXT.replace("plain", '"' + KEY.replace("\n", "\\n") + '"')},
    "a key in a file": {"main.yaml": TEXT.replace("plain", "{get_file: id.pem}"), "id.pem": KEY},
}


def stored():
    rows = [*Blob.objects.all(), *DraftFile.objects.all()]
    return b"".join(bytes(own.data) for own in rows).decode()


def has_secret():
    return "open-sesame" in stored() or "bm90IGEg" in stored()


@pytest.mark.parametrize("kind", EXPOSED)
def test_a_secret_stops_an_import_and_moves_to_the_deployment(admin, kind):
    reply = admin.upload(EXPOSED[kind])
    assert (reply.status_code, reply.json()["secrets"][0]["movable"]) == (409, True)
    assert b"sesame" not in reply.content
    assert admin.call("GET", "designs")["count"] == 0
    design = admin.design(EXPOSED[kind], move_secrets=True)
    assert not has_secret()
    launch = {
        "version": design["head"],
        "target": admin.call("GET", "targets")[0]["id"],
        "name": "s",
    }
    values = {"password": "typed"} if "key" in kind else {}
    assert (
        admin.call("POST", "deployments", **launch, values=values)["values"]["password"] == "******"
    )
    assert (KEY if "key" in kind else "open-sesame") in unseal(Run.objects.get().sealed_values)[
        "all"
    ].values()


@pytest.mark.parametrize("kind", EXPOSED)
def test_a_purge_reaches_every_version_and_draft(admin, kind):
    design = admin.design(EXPOSED[kind], keep_secrets=True)
    admin.change(design, "size: 1", "size: 2")
    version = admin.save(design)
    (found,) = admin.call("GET", f"versions/{version['id']}/secrets")
    admin.call("POST", f"versions/{version['id']}/purge", **found)
    assert not has_secret()
    assert admin.draft(design)["picture"]["counts"]["error"] == 0
    assert admin.call("GET", "audit")["results"][0]["action"] == "secret.purged"


def test_a_held_value_is_withheld_once_its_parameter_is_not_hidden(admin):
    design = admin.design(EXPOSED["a default"], move_secrets=True)
    admin.change(design, ", hidden: true", "")
    (entry,) = admin.call("GET", f"versions/{admin.save(design)['id']}/inputs")
    assert entry["required"]


def test_a_tosca_password_moves_to_the_deployment_too(admin):
    text = tosca("""
        service_template:
          inputs:
            db_password: {type: string, default: open-sesame}
          node_templates:
            vm: {type: Compute}
    """)
    assert admin.upload({"main.yaml": text}).status_code == 409
    design = admin.design({"main.yaml": text}, move_secrets=True)
    assert not has_secret()
    launch = {
        "version": design["head"],
        "target": admin.call("GET", "targets")[0]["id"],
        "name": "s",
    }
    assert admin.call("POST", "deployments", **launch, values={})["values"] == {
        "db_password": "******"
    }


def test_a_new_secret_stops_a_save(admin):
    design = admin.design(TEXT)
    state = admin.change(design, "hidden: true", "hidden: true, default: open-sesame")
    body = {"design": design["id"], "revision": state["revision"]}
    assert admin.refused(409, "POST", "versions", **body)["code"] == "secrets"
    admin.save(design, move_secrets=True)
    assert admin.draft(design)["texts"]["main.yaml"] == TEXT


def test_a_merge_keeps_both_layouts_and_ids(admin, member):
    design, other = admin.design(TEXT), member("editor")
    ids = [box["id"] for box in other.draft(design)["picture"]["graph"]["boxes"]]
    for client, id, place in ((admin, ids[0], [1, 1]), (other, ids[1], [2, 2])):
        client.call("POST", f"drafts/{design['id']}/layout", positions={id: place})
    other.change(design, "size: 1", "size: 2")
    admin.edit(design, {"op": "rename", "old": "b", "new": "disk"})
    admin.save(design)
    body = {"revision": other.draft(design)["revision"]}
    assert other.refused(409, "POST", "versions", design=design["id"], **body)["code"] == "behind"
    assert other.call("POST", f"drafts/{design['id']}/merge", **body) == []
    state = other.draft(design)
    assert state["texts"]["main.yaml"] == TEXT.replace(" b:", " disk:").replace(
        "size: 1", "size: 2"
    )
    assert state["picture"]["positions"] == {ids[0]: [1, 1], ids[1]: [2, 2]}


def test_a_long_script_is_compared_by_the_lines_that_differ(admin):
    script = "".join(f"        step {n}\n" for n in range(40))
    head = (
        "resources:\n  a:\n    type: OS::Heat::SoftwareConfig\n    properties:\n      config: |\n"
    )
    design = admin.design(hot(head + script))
    admin.change(design, "step 7", "step seven")
    admin.change(design, "step 30", "step thirty")
    ((field,),) = [
        own["fields"] for own in admin.call("GET", f"drafts/{design['id']}/compare")["changes"]
    ]
    assert field["old"].split() == ["step", "7", "…", "step", "30"]
    assert field["new"].split() == ["step", "seven", "…", "step", "thirty"]


def test_any_two_are_compared_and_one_is_restored(admin):
    design = admin.design(TEXT)
    admin.edit(design, {"op": "rename", "old": "b", "new": "disk"})
    admin.change(design, "size: 1, name: plain", "size: 2, name: other")
    report = admin.call(
        "GET", f"versions/{admin.save(design)['id']}/compare", against=design["head"]
    )
    assert [(own["old_node"], own["change"], own["disruption"]) for own in report["changes"]] == [
        ("b", "renamed", "data-loss")
    ]
    assert [own["kind"] for own in report["files"][0]["rows"]] == [
        "gap",
        *["same"] * 3,
        "removed",
        "added",
    ]
    admin.call("POST", f"versions/{design['head']}/restore")
    state = admin.draft(design)
    assert (state["base_number"], state["texts"]["main.yaml"]) == (3, TEXT)


def test_a_stale_write_is_refused(admin):
    design = admin.design(TEXT)
    path = f"designs/{design['id']}"
    admin.call("PATCH", path, etag=design["etag"], owner="first")
    admin.refused(412, "PATCH", path, etag=design["etag"], owner="second")
    assert admin.http.patch(f"/api/v1/{path}/", {"owner": "third"}).status_code == 428
    assert admin.call("PATCH", f"versions/{design['head']}", labels=["v1"])["labels"] == ["v1"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", 2),
        ("ÄRZTE", 1),
        ("tag:prod cinder", 1),
        ("owner:prod", 0),
        ("OS::Cinder::Volume", 1),
        ("(%", 0),
        ("name", 0),
    ],
)
def test_search(admin, query, found):
    admin.design(hot(""))
    admin.call("PATCH", f"designs/{admin.design(TEXT)['id']}", owner="Ärzte", tags=["prod"])
    assert admin.call("GET", "designs", q=query)["count"] == found
