import re

import pytest
from django.core.cache import cache
from django.test import Client as Browser
from django.utils.timezone import now
from rest_framework.throttling import UserRateThrottle

from designer.accounts.models import AuditEntry, Project, Token, User
from designer.accounts.setup import new_link


def test_a_cookie_needs_the_csrf_token(admin):
    browser = Browser(enforce_csrf_checks=True)
    browser.force_login(admin.user)
    body = {"data": {"project": admin.project}, "content_type": "application/json"}
    assert browser.post("/api/v1/designs/", **body).status_code == 403
    token = browser.get("/").cookies["hotplate_csrf"].value
    assert (
        browser.post("/api/v1/designs/", headers={"X-CSRFToken": token}, **body).status_code == 201
    )


@pytest.mark.parametrize(
    "end", [lambda rows: rows.delete(), lambda rows: rows.update(expires=now())]
)
def test_a_revoked_or_expired_token_stops_working(admin, end):
    admin.use_token(days=1)
    admin.call("GET", "designs")
    end(Token.objects.all())
    admin.refused(401, "GET", "designs")


def test_a_token_keeps_to_its_project_and_role(admin):
    User.objects.update(is_superuser=True)
    design, other = (
        admin.design("heat_template_version: 2021-04-16"),
        Project.objects.create(name="O"),
    )
    hidden = admin.call("POST", "designs", project=other.id)
    admin.use_token(project=admin.project, role="viewer")
    assert [own["id"] for own in admin.call("GET", "designs")["results"]] == [design["id"]]
    admin.refused(404, "GET", f"designs/{hidden['id']}")
    admin.refused(403, "PATCH", f"designs/{design['id']}", owner="x")
    assert admin.call("GET", "audit")["count"] == 0
    for path in ("tokens", "projects", "users"):
        admin.refused(403, "POST", path, name="wider")


def test_an_invitation_works_once(admin):
    link = admin.call("POST", "invitations", project=admin.project, name="n", role="editor")["link"]
    assert admin.call("GET", "invitations")[0]["link"] == ""
    fields = {"username": "guest", "password1": "long-and-unusual", "password2": "long-and-unusual"}
    guest = Browser()
    assert [guest.post(link, fields).status_code, Browser().get(link).status_code] == [302, 410]
    assert [own["role"] for own in guest.get("/api/v1/projects/").json()] == ["editor"]


def test_an_invitation_ends_with_its_inviters_role(admin):
    link = admin.call("POST", "invitations", project=admin.project, name="n", role="admin")["link"]
    admin.user.memberships.update(role="viewer")
    assert Browser().get(link).status_code == 410


def test_the_audit_log_is_only_appended_to(admin):
    admin.call("PATCH", f"projects/{admin.project}", approvals=2)
    (entry,) = admin.call("GET", "audit")["results"]
    assert (entry["actor"], entry["subject"]) == ("admin", "approvals: 2")
    rows = AuditEntry.objects.all()
    for change in (rows.delete, rows[0].delete, lambda: rows.update(actor="x")):
        with pytest.raises(TypeError):
            change()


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


def test_a_flood_of_requests_is_cut_off_for_that_user_alone(admin, member, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "3/minute")
    cache.clear()
    replies = [admin.send("GET", "designs") for _ in range(4)]
    assert [own.status_code for own in replies] == [200, 200, 200, 429]
    assert (replies[-1].json()["code"], replies[-1]["Retry-After"]) == ("throttled", "60")
    member("viewer").call("GET", "designs")


def test_no_page_allows_inline_scripts_or_styles(admin):
    first, second = (admin.http.get("/")["Content-Security-Policy"] for _ in range(2))
    assert "default-src 'self'" in first
    assert "unsafe" not in first
    assert first != second


def test_a_name_that_no_database_can_hold_is_refused(admin):
    body = {"project": admin.project, "user": "a\0", "role": "viewer"}
    assert "Null characters" in admin.refused(400, "POST", "members", **body)["detail"]
