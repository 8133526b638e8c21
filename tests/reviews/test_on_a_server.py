"""With real processes: races, the worker's deliveries, and an identity provider."""

import email
import hmac
import http.server
import json
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message
from oidc_provider_mock import run_server_in_thread

from tests.support.designs import hot
from tests.support.server import Server

pytestmark = pytest.mark.slow
TEXT = hot("resources:\n  a: {type: OS::Heat::None}\n")


class Mailbox(Message):
    def __init__(self):
        super().__init__()
        self.letters = queue.Queue()

    def handle_message(self, message):
        self.letters.put(email.message_from_bytes(bytes(message)))


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    smtp = Controller(Mailbox(), "127.0.0.1", port)
    smtp.start()
    with run_server_in_thread() as provider:
        server = Server(
            tmp_path_factory.mktemp("team"),
            HOTPLATE_EMAIL_URL=f"smtp://127.0.0.1:{port}",
            HOTPLATE_OIDC_ISSUER=f"http://localhost:{provider.server_port}",
            HOTPLATE_OIDC_CLIENT_ID="hotplate",
            HOTPLATE_OIDC_SECRET="shared",
        ).create_administrator()
        server.letters, server.issuer = (
            smtp.handler.letters,
            f"http://localhost:{provider.server_port}",
        )
        yield server
        server.stop()
    smtp.stop()


def edit(person, design, name):
    revision = person.call("GET", f"drafts/{design}")["revision"]
    step = {"op": "add_resource", "type": "OS::Heat::None", "name": name}
    return person.call("POST", f"drafts/{design}/edits", revision=revision, operations=[step])[
        "revision"
    ]


def propose(person, design, name, **more):
    body = {"design": design, "revision": edit(person, design, name), "title": name}
    return person.call("POST", "requests", **body | more)


def at_once(*calls):
    gate = threading.Barrier(len(calls))

    def send(call):
        person, path, body = call
        gate.wait()
        return person.http.post(f"{person.url}/api/v1/{path}/", json=body).status_code

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(send, calls))


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.lab)])
def on_each_database(request):
    return request.getfixturevalue("team" if request.param == "sqlite" else "postgresql_server")


def test_races_never_merge_what_was_not_approved(on_each_database):
    admin = on_each_database.in_new_project(approvals=1)
    first, second = (admin.colleague(name, "editor") for name in ("first", "second"))
    for _ in range(5):
        design = admin.design({"main.yaml": TEXT})
        asked = [propose(first, design, "x"), propose(second, design, "y")]
        seen = [(f"requests/{own['id']}", {"version": own["current"]}) for own in asked]
        for path, body in seen:
            admin.call("POST", f"{path}/review", **body, verdict="approve")
        revision = {"revision": edit(first, design, "unseen")}
        *merges, revised = at_once(
            (admin, f"{seen[0][0]}/merge", seen[0][1]),
            (second, f"{seen[1][0]}/merge", seen[1][1]),
            (first, f"{seen[0][0]}/revise", revision),
        )
        assert sorted(merges) == [201, 409]
        assert (merges[0], revised) != (201, 204)
        state = admin.call("GET", f"drafts/{design}")
        assert (state["base_number"], "unseen" in state["texts"]["main.yaml"]) == (2, False)


def test_a_reviewer_gets_a_letter(team):
    reviewer = team.colleague("reader", "editor")
    reviewer.call("PATCH", "users/me", email="reader@example.org")
    propose(team, team.design({"main.yaml": TEXT}), "z", title="One\nBcc: x", reviewers=["reader"])
    letter = team.letters.get(timeout=30)
    assert letter["To"] == letter["X-RcptTo"] == "reader@example.org"
    assert letter["Subject"].endswith("One Bcc: x")


def test_a_webhook_is_signed_and_goes_only_to_an_allowed_host(team):
    received, admin = queue.Queue(), team.in_new_project()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        host = f"127.0.0.1:{listener.server_port}"
        hook = {"project": admin.project, "url": f"http://{host}/key"}
        with pytest.raises(AssertionError, match="not an allowed host"):
            admin.call("POST", "webhooks", **hook)
        admin.call("POST", "allowed-hosts", host=host)
        secret = admin.call("POST", "webhooks", **hook)["secret"]
        listener.timeout = 30
        listener.handle_request()
    headers, body = received.get_nowait()
    signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
    assert headers["X-Hotplate-Signature"] == f"sha256={signature}"
    assert [json.loads(body)[key] for key in ("action", "subject")] == ["webhook.added", host]


def sign_on(server, subject, **claims):
    browser = requests.Session()
    browser.put(f"{server.issuer}/users/{subject}", json=claims).raise_for_status()
    assert "/accounts/oidc/sso/login/" in browser.get(server.url).text
    form = browser.get(f"{server.url}/accounts/oidc/sso/login/")
    assert form.url.startswith(server.issuer)
    browser.post(form.url, {"sub": subject}).raise_for_status()
    return browser.get(f"{server.url}/api/v1/users/me/").json()


def test_single_sign_on_makes_an_account_and_never_takes_over_one(team):
    team.call("PATCH", "users/me", email="admin@example.org")
    claims = {"preferred_username": "admin", "email": "admin@example.org", "email_verified": True}
    stranger = sign_on(team, "s1", **claims)
    assert (stranger["username"] != "admin", stranger["is_superuser"]) == (True, False)
    assert sign_on(team, "s1", **claims)["id"] == stranger["id"]
    assert sign_on(team, "s2", preferred_username="newcomer")["username"] == "newcomer"
