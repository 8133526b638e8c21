import re

import pytest
from django.test import Client as Browser

from designer.accounts.models import Project, Role, User
from designer.accounts.setup import new_link
from tests.support.clients import Client

CLOUDS = "clouds: {c: {auth: {auth_url: 'https://cloud.example', username: u, password: sesame}}}"
LAUNCH = {"version": "versions", "target": "rehearsal", "name": "t", "values": {}}
ADD = [{"op": "add_resource", "type": "OS::Heat::None"}]


@pytest.fixture
def ids(admin):
    design = admin.design("heat_template_version: 2021-04-16\n")
    (rehearsal,) = admin.call("GET", "targets")
    launch = {"version": design["head"], "target": rehearsal["id"], "name": "s", "values": {}}
    deployment = admin.call("POST", "deployments", **launch)["id"]
    target = admin.call("POST", "targets", project=admin.project, name="c", clouds_yaml=CLOUDS)
    return {
        "designs": design["id"],
        "drafts": design["id"],
        "versions": design["head"],
        "targets": target["id"],
        "rehearsal": rehearsal["id"],
        "deployments": deployment,
        "runs": admin.call("GET", "runs")["results"][0]["id"],
        "projects": admin.project,
        "members": admin.call("GET", "members")[0]["id"],
        "tokens": admin.call("GET", "tokens")[0]["id"],
    }


def routes(admin):
    paths = admin.http.get("/api/v1/schema/?format=json").json()["paths"]
    return [(method, path[8:-1]) for path, methods in paths.items() for method in methods]


def test_every_route_needs_a_user(admin):
    for method, path in routes(admin):
        reply = getattr(Browser(), method)(f"/api/v1/{path.replace('{id}', '1')}/")
        assert reply.status_code == 401, path


def test_another_projects_admin_finds_nothing(admin, ids):
    outsider = Client(Project.objects.create(name="Other"), "admin", "outsider")
    for method, path in routes(admin):
        kind = path.partition("/")[0]
        if "{id}" in path and kind in ids:
            body = {"revision": 1, "operations": [], "offset": 0, "names": ["a"], "positions": {}}
            reply = outsider.send(method, path.format(id=ids[kind]), **body)
            assert reply.status_code == 404, (method, path)
    for kind in ("designs", "versions", "deployments", "runs"):
        assert outsider.call("GET", kind)["count"] == 0
    mine = outsider.design("heat_template_version: 2021-04-16\n")
    outsider.refused(
        400, "POST", "deployments", version=mine["head"], target=ids["targets"], name="s", values={}
    )
    outsider.refused(404, "GET", f"drafts/{mine['id']}", target=ids["targets"])


@pytest.mark.parametrize(
    ("role", "method", "path", "body"),
    [
        ("editor", "POST", "designs", {"project": "projects"}),
        ("editor", "PATCH", "designs/{designs}", {"owner": "x"}),
        ("editor", "POST", "drafts/{drafts}/edits", {"revision": 1, "operations": ADD}),
        ("editor", "POST", "drafts/{drafts}/layout", {"positions": {}}),
        ("editor", "POST", "versions/{versions}/publish", {}),
        ("deployer", "POST", "deployments", LAUNCH),
        ("deployer", "POST", "deployments/{deployments}/delete", {}),
        ("admin", "POST", "targets", {"project": "projects", "name": "n", "clouds_yaml": CLOUDS}),
        ("admin", "DELETE", "targets/{targets}", {}),
        ("admin", "DELETE", "designs/{designs}", {}),
        ("admin", "POST", "members", {"project": "projects", "user": "less", "role": "admin"}),
        ("admin", "PATCH", "projects/{projects}", {"ignored_rules": []}),
    ],
)  # fmt: skip
def test_each_action_needs_its_role(member, ids, role, method, path, body):
    body = {key: ids.get(own, own) if isinstance(own, str) else own for key, own in body.items()}
    lesser = member(Role.values[Role.values.index(role) - 1], "less")
    assert role in lesser.refused(403, method, path.format(**ids), **body)["detail"]
    member(role, "enough").call(method, path.format(**ids), **body)


def test_site_matters_need_a_site_administrator(admin):
    for path in ("users", "projects", "allowed-hosts"):
        admin.refused(403, "POST", path)


def test_a_cookie_needs_the_csrf_token(admin):
    browser = Browser(enforce_csrf_checks=True)
    browser.force_login(admin.user)
    body = {"data": {"project": admin.project}, "content_type": "application/json"}
    assert browser.post("/api/v1/designs/", **body).status_code == 403
    token = browser.get("/").cookies["hotplate_csrf"].value
    assert (
        browser.post("/api/v1/designs/", headers={"X-CSRFToken": token}, **body).status_code == 201
    )


def test_a_revoked_token_stops_working(admin):
    (token,) = admin.call("GET", "tokens")
    assert token["secret"] == ""
    admin.call("DELETE", f"tokens/{token['id']}")
    admin.refused(401, "GET", "designs")


def test_the_setup_link_works_once(db):
    stale, link = new_link(), new_link()
    fields = {"username": "first", "password1": "long-and-unusual", "password2": "long-and-unusual"}
    statuses = [Browser().post(own, fields).status_code for own in (stale, link, link)]
    assert statuses == [410, 302, 410]
    assert (User.objects.get().is_superuser, new_link()) == (True, None)


def test_guessing_passwords_is_cut_off(db):
    User.objects.create_user("guessed", password="long-and-unusual")
    for guess in [*"abcde", "long-and-unusual"]:
        reply = Browser().post("/accounts/login/", {"login": "guessed", "password": guess})
    assert re.search(b"Too many", reply.content)
