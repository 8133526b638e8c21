"""schemathesis on every endpoint, with requests that fit the schema and requests that do not."""

import socket

import pytest
import schemathesis
from django.core import signals
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, settings

from designer.accounts.models import Token, User
from designer.designs.models import Draft
from designer.wsgi import application

pytestmark = pytest.mark.slow
ROWS = {
    "project": "projects",
    "design": "designs",
    "version": "versions",
    "against": "revision",
    "target": "rehearsal",
    "like": "runs",
}


@pytest.fixture
def sealed_off(monkeypatch):
    """A generated address is never called, and the test's transaction outlives each request."""

    def refuse(*_arguments, **_options):
        raise socket.gaierror("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    both = signals.request_started, signals.request_finished
    for signal in both:
        signal.disconnect(close_old_connections)
    yield
    for signal in both:
        signal.connect(close_old_connections)


def aim(case, ids):
    """Random ids find nothing, so most are turned into real ones."""
    if "id" in (case.path_parameters or {}):
        case.path_parameters["id"] = ids[case.path.split("/")[3]]
    real = {key: ids[kind] for key, kind in ROWS.items()} | {"revision": ids["draft"]}
    for part in (case.body, case.query):
        for key in real.keys() & part.keys() if isinstance(part, dict) else ():
            if type(part[key]) is int and part[key] % 5 != 4:
                part[key] = real[key]


def test_no_request_breaks_the_server(ids, sealed_off):
    User.objects.update(is_superuser=True)
    author = User.objects.get()
    ids["draft"] = Draft.objects.get().revision
    headers = {"Authorization": f"Bearer {Token.issue(author, 'f')[1]}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi(
        "/api/v1/schema/?format=json", application, headers=headers
    )
    statuses, broken = set(), {}

    def send(case):
        aim(case, ids)
        with transaction.atomic():
            if case.method == "PATCH":
                current = case.call(method="GET", headers=headers)
                case.headers = {"If-Match": current.headers.get("etag", ["x"])[0]}
            status = case.call(headers=headers).status_code
            transaction.set_rollback(True)
        statuses.add(status)
        if status >= 500:
            broken[case.operation.label] = case.query, case.body

    few = settings(max_examples=settings().max_examples // 40, phases=[Phase.generate])
    for operation in schema.get_all_operations():
        kinds = schemathesis.GenerationMode
        positive, negative = (operation.ok().as_strategy(own) for own in kinds)
        few(given(positive | negative)(send))()
    assert broken == {}
    assert {200, 201, 204, 400} <= statuses
