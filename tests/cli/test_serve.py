import re
import subprocess
import sys
import venv

import pytest
import requests

from tests.support.designs import ROOT
from tests.support.server import Server, until


def test_a_run_survives_a_restart(tmp_path):
    server = Server(tmp_path).create_administrator()
    try:
        design = server.call("POST", "designs", project=server.project, example="three-tier")
        launch = {"version": design["head"], "name": "s", "values": {"image": "i", "flavor": "f"}}
        target = server.call("GET", "targets")[0]["id"]
        path = f"deployments/{server.call('POST', 'deployments', target=target, **launch)['id']}"
        server.crash()
        server.start()
        assert until(lambda: server.call("GET", path)["state"] == "rehearsed")
    finally:
        server.stop()
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir() if path.name != "log"} == {0}


def test_strangers_get_only_the_sign_in_page(server):
    assert requests.get(f"{server.url}/healthz").json() == {"status": "ok"}
    assert "/accounts/login/" in requests.get(f"{server.url}/designs/1").url
    assert requests.get(server.url, headers={"Host": "elsewhere.example"}).status_code == 400
    assert requests.get(f"{server.url}/accounts/oidc/sso/login/").status_code == 404
    assert "DEBUG" not in requests.get(f"{server.url}/absent").text


def test_manage_py_finds_the_models_migrated():
    command = [sys.executable, ROOT / "manage.py", "makemigrations", "--check", "--dry-run"]
    assert (
        "No changes" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    )


@pytest.mark.slow
def test_an_installed_copy_serves_outside_the_checkout(tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", ROOT], check=True)
    server = Server(tmp_path, [programs / "hotplate"]).create_administrator()
    try:
        assets = re.findall(r'(?:src|href)="(/static/[^"]+)', server.http.get(server.url).text)
        assert any(own.endswith(".js") for own in assets)
        assert {server.http.get(server.url + own).status_code for own in assets} == {200}
        design = server.call("POST", "designs", project=server.project, example="three-tier")
        launch = {"version": design["head"], "name": "s", "values": {"image": "i", "flavor": "f"}}
        target = server.call("GET", "targets")[0]["id"]
        path = f"deployments/{server.call('POST', 'deployments', target=target, **launch)['id']}"
        assert until(lambda: server.call("GET", path)["state"] == "rehearsed")
    finally:
        server.stop()
