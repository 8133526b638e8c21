"""The real client libraries against a scripted server, for what the lab cannot be made to say."""

import datetime
import json
import socketserver
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as formats
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from designer.clouds.config import Access
from designer.clouds.connection import CloudError, connect
from designer.clouds.heat import Heat

STACK = "/stacks/s/1"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.sign_in = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint = {"interface": "public", "url": f"http://{self.headers['Host']}/v1/p"}
        token = {
            "expires_at": "2200-01-01T00:00:00Z",
            "project": {"id": "p"},
            "catalog": [{"type": "orchestration", "endpoints": [endpoint]}],
        }
        self.reply(201, {"token": token})

    def do_GET(self):
        url = urlsplit(self.path)
        is_heats = url.path.startswith("/v1/p/stacks")
        self.reply(*self.server.answer(dict(parse_qsl(url.query))) if is_heats else (404, ""))

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("X-Subject-Token", "t")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    def start(server):
        stack.enter_context(server)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def cloud(serve):
    return serve(HTTPServer(("127.0.0.1", 0), Handler))


def heat_at(server, url="http://127.0.0.1:{}/v3", **more):
    auth = {"username": "u", "password": "w", "project_name": "p"} | more
    return Heat(connect(Access(auth | {"auth_url": url.format(server.server_address[1])})))


@pytest.mark.parametrize(
    ("given", "user", "project"),
    [
        ({}, {"id": "default"}, {"id": "default"}),
        ({"user_domain_name": "a", "project_domain_name": "b"}, {"name": "a"}, {"name": "b"}),
        ({"user_domain_id": "a"}, {"id": "a"}, {"id": "default"}),
    ],
)
def test_signing_in_names_the_domains_that_were_given(cloud, given, user, project):
    heat_at(cloud, **given).connection.authorize()
    sent = cloud.sign_in["auth"]
    assert sent["identity"]["password"]["user"]["domain"] == user
    assert sent["scope"]["project"]["domain"] == project


def test_only_heat_can_say_that_a_stack_is_gone(cloud):
    heat = heat_at(cloud)
    cloud.answer = lambda _: (404, {"error": {"type": "EntityNotFound", "message": "No such."}})
    assert heat.show(STACK)["stack_status"] == "DELETE_COMPLETE"
    for other in ((404, "<p>No route"), (404, {"error": "none"}), (200, "<p>Back soon"), (502, [])):
        cloud.answer = lambda _, own=other: own
        with pytest.raises(CloudError) as caught:
            heat.show(STACK)
        assert caught.value.may_pass


@pytest.mark.parametrize(("marker", "first"), [("99", 100), ("purged", 50)])
def test_events_are_read_past_one_page(cloud, marker, first):
    events = [{"id": str(n), "event_time": f"{n:04}"} for n in range(1100)]

    def page(query):
        start = int(query["marker"]) + 1 if query["marker"].isdigit() else 0
        return 200, {"events": events[start:][: int(query["limit"])]}

    cloud.answer = page
    found = heat_at(cloud).events(STACK, {"id": marker, "time": "0050"}, nested=True)
    assert found == events[first:]


def self_signed(path):
    key, name = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=cloud")
    years = datetime.datetime(2020, 1, 1), datetime.datetime(2200, 1, 1)
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *years).sign(key, None)
    pem = formats.Encoding.PEM
    private = key.private_bytes(pem, formats.PrivateFormat.PKCS8, formats.NoEncryption())
    path.write_bytes(private + made.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.mark.parametrize("url", ["https://127.0.0.1:{}", "https://127.0.0.1:{}/v3"])
def test_a_bad_certificate_is_final_and_a_broken_handshake_may_pass(serve, tmp_path, url):
    unknown = HTTPServer(("127.0.0.1", 0), Handler)
    unknown.socket = self_signed(tmp_path / "pem").wrap_socket(unknown.socket, server_side=True)
    with pytest.raises(CloudError, match="Give its CA bundle") as caught:
        heat_at(serve(unknown), url).show(STACK)
    assert not caught.value.may_pass
    hanging_up = socketserver.TCPServer(("127.0.0.1", 0), lambda stream, *_: stream.recv(9999))
    with pytest.raises(CloudError, match="cannot be reached") as caught:
        heat_at(serve(hanging_up), url).show(STACK)
    assert caught.value.may_pass
