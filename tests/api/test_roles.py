"""Every endpoint, with every role, with another project's admin, and with nobody."""

import re

from django.db import transaction
from django.test import Client as Browser

from designer.accounts.models import Project, Role
from tests.api.conftest import CLOUDS, TEXT
from tests.support.clients import Client
from tests.support.designs import hot

FILES = {"files": {"a.yaml": TEXT}}
LAUNCH = {"version": "$versions", "name": "t", "values": {}}
SEEN = {"version": "$revision"}
# The least role, then the body. `$name` is an id from the fixture.
ENDPOINTS = {
    "anyone": {
        "GET users/me": {}, "PATCH users/me": {}, "GET rules": {}, "GET examples": {},
        "POST validate": FILES, "POST graph": FILES, "POST edit": FILES | {"operations": []},
        "GET tokens": {}, "POST tokens": {"name": "n"},
    },
    "owner": {"DELETE tokens/{id}": {}, "DELETE notices/{id}": {}},
    "viewer": {
        "GET projects": {}, "GET projects/{id}/people": {}, "GET members": {}, "GET notices": {},
        "GET designs": {}, "GET designs/{id}": {},
        "GET drafts/{id}": {}, "GET drafts/{id}/picture": {},
        "GET drafts/{id}/export": {}, "GET drafts/{id}/compare": {}, "GET drafts/{id}/palette": {},
        "POST drafts/{id}/form": {}, "POST drafts/{id}/copy": {"names": ["a"]},
        "GET drafts/{id}/attributes": {"names": ["a"]}, "GET drafts/{id}/hint": {"offset": 0},
        "GET drafts/{id}/connections": {"names": ["a"]},
        "GET drafts/{id}/completions": {"offset": 0},
        "GET drafts/{id}/csar": {}, "GET drafts/{id}/hot": {}, "GET runs/{id}/instances": {},
        "GET versions": {}, "GET versions/{id}": {}, "GET versions/{id}/export": {},
        "GET versions/{id}/picture": {}, "GET versions/{id}/inputs": {},
        "GET versions/{id}/compare": {"against": "$revision"}, "GET versions/{id}/secrets": {},
        "GET versions/{id}/upstream": {},
        "GET requests": {}, "GET requests/{id}": {}, "GET requests/{id}/threads": {},
        "POST requests/{id}/threads": SEEN | {"text": "t"},
        "POST threads/{id}/comments": {"text": "t"},
        "GET targets": {}, "GET deployments": {}, "GET deployments/{id}": {},
        "GET runs": {}, "GET runs/{id}": {}, "GET runs/{id}/events": {},
        "GET deployments/{id}/pulse": {},
    },
    "editor": {
        "POST designs": {"project": "$projects"}, "PATCH designs/{id}": {"owner": "x"},
        "POST drafts/{id}/edits": {"revision": 1, "operations": []},
        "DELETE drafts/{id}": {},
        "POST drafts/{id}/layout": {"positions": {}}, "POST drafts/{id}/files": None,
        "POST drafts/{id}/pin": {"url": "x"}, "POST drafts/{id}/merge": {"revision": 1},
        "POST versions": {"design": "$designs", "revision": 1},
        "PATCH versions/{id}": {"labels": ["x"]}, "POST versions/{id}/publish": {},
        "POST versions/{id}/restore": {}, "POST versions/{id}/push": None,
        "POST requests": {"design": "$designs", "revision": 1, "title": "t"},
        "POST requests/{id}/revise": {"revision": 1}, "POST requests/{id}/checkout": {},
        "POST requests/{id}/update": SEEN, "POST requests/{id}/merge": SEEN,
        "POST requests/{id}/review": SEEN | {"verdict": "approve"},
        "POST threads/{id}/resolve": {"resolved": True}, "POST targets/{id}/refresh": {},
    },
    "deployer": {
        "POST deployments": LAUNCH | {"target": "$rehearsal"},
        "POST deployments/{id}/delete": {"name": "s"}, "POST deployments/{id}/deploy": {},
        "PATCH deployments/{id}": {}, "POST deployments/{id}/detach": {},
        "POST deployments/{id}/drift": {}, "POST runs/{id}/confirm": {"plan_digest": "x"},
        "POST runs/{id}/cancel": {}, "POST runs/{id}/clear-hook": {"name": "a"},
        "GET targets/{id}/stacks": {}, "POST targets/{id}/stacks": {"stack_id": "x"},
        "POST targets/{id}/test": {},
        "POST requests/deployment": LAUNCH | {"target": "$targets", "reviewers": []},
        "POST requests/{id}/deploy": {},
    },
    "admin": {
        "PATCH projects/{id}": {"approvals": 1}, "DELETE designs/{id}": {},
        "POST versions/{id}/purge": {"file": "main.yaml", "line": 3},
        "PATCH requests/{id}": {"title": "x"}, "POST requests/{id}/close": {},
        "POST members": {"project": "$projects", "user": "author", "role": "admin"},
        "DELETE members/{id}": {},
        "POST targets": {"project": "$projects", "name": "n", "clouds_yaml": CLOUDS},
        "PATCH targets/{id}": {"protected": False}, "DELETE targets/{id}": {},
        "GET invitations": {}, "DELETE invitations/{id}": {},
        "POST invitations": {"project": "$projects", "name": "n", "role": "admin"},
        "GET webhooks": {}, "DELETE webhooks/{id}": {},
        "POST webhooks": {"project": "$projects", "url": "https://hooks.example/x"},
        "GET audit": {},
    },
    "site": {
        "POST users": {}, "POST projects": {}, "GET allowed-hosts": {},
        "POST allowed-hosts": {}, "DELETE allowed-hosts/{id}": {},
    },
}  # fmt: skip


def is_let_in(client, endpoint, body, ids):
    method, path = endpoint.split()
    kind = "launch" if path == "requests/{id}/deploy" else path.partition("/")[0]
    path = path.format(id=ids.get(kind))
    with transaction.atomic():
        if body is None:
            reply = client.upload({"main.yaml": TEXT + "# x\n"}, path, message="m")
        else:
            body = {k: ids[own[1:]] if str(own)[0] == "$" else own for k, own in body.items()}
            reply = client.send(method, path, **body)
        transaction.set_rollback(True)
    assert reply.status_code < 500
    if reply.status_code in (403, 404) or b"- object does not exist" in reply.content:
        return False
    if method != "GET" or "{id}" in endpoint or kind not in ids or kind in ("tokens", "notices"):
        return True
    rows = reply.json()
    return ids[kind] in [own["id"] for own in (rows if isinstance(rows, list) else rows["results"])]


def test_every_endpoint_with_every_role(member, ids):
    people = {role: member(role) for role in Role.values}
    people["outsider"] = Client(Project.objects.create(name="Other"), "admin", "outsider")
    ids["audit"] = people["admin"].call("GET", "audit")["results"][0]["id"]
    paths = people["admin"].http.get("/api/v1/schema/?format=json").json()["paths"]
    served = {f"{method.upper()} {path[8:-1]}" for path in paths for method in paths[path]}
    assert served == {endpoint for own in ENDPOINTS.values() for endpoint in own}
    wrong = []
    for least, endpoints in ENDPOINTS.items():
        allowed = Role.values[Role.values.index(least) :] if least in Role.values else []
        for endpoint, body in endpoints.items():
            expected = list(people) if least == "anyone" or endpoint == "GET notices" else allowed
            let_in = [who for who in people if is_let_in(people[who], endpoint, body, ids)]
            wrong += [(endpoint, let_in)] * (let_in != expected)
            method, path = re.sub("{id}", "1", endpoint).split()
            assert Browser().generic(method, f"/api/v1/{path}/").status_code == 401, endpoint
    assert wrong == []


def test_another_projects_target_cannot_be_used(ids):
    outsider = Client(Project.objects.create(name="Other"), "admin", "outsider")
    mine = outsider.design(hot(""))
    launch = {"version": mine["head"], "target": ids["targets"], "name": "s", "values": {}}
    outsider.refused(400, "POST", "deployments", **launch)
    outsider.refused(404, "GET", f"drafts/{mine['id']}", target=ids["targets"])
