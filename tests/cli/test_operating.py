import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import requests

from tests.support import stacks
from tests.support.designs import ROOT, hot
from tests.support.server import Server

pytestmark = pytest.mark.slow
TEXT = hot("""
    parameters:
      key: {type: string, hidden: true}
    resources:
      a: {type: OS::Heat::RandomString, properties: {salt: {get_param: key}}}
""")


@pytest.fixture
def used(tmp_path):
    (tmp_path / "old").mkdir()
    server = Server(tmp_path / "old", HOTPLATE_ENCRYPTION_KEY="old").create_administrator()
    design = server.design({"main.yaml": TEXT, "logo.bin": b"\xff\x00"})
    target = server.call("GET", "targets")[0]["id"]
    server.deployment = stacks.deploy(server, target, design, {"key": "sesame"}, "s")
    server.token = server.call("POST", "tokens", name="t")["secret"]
    yield server
    server.stop()


def everything(server):
    paths = "designs", "versions", "deployments", "runs", "audit", "targets", "drafts/1"
    found = {path: server.call("GET", path) for path in paths}
    del found["drafts/1"]["picture"]["graph"]["token"]
    return found


def test_a_backup_is_restored_whole_and_its_key_rotated(used, tmp_path):
    before, backup = everything(used), str(tmp_path / "backup.gz")
    assert used.run("backup", backup).returncode == 0
    assert "in use" in used.run("restore", backup).stderr
    (tmp_path / "new").mkdir()
    other = Server(tmp_path / "new", HOTPLATE_ENCRYPTION_KEY="new")
    try:
        whole = (tmp_path / "backup.gz").read_bytes()
        (tmp_path / "cut.gz").write_bytes(whole[:-40])
        assert "not a whole backup" in other.run("restore", str(tmp_path / "cut.gz")).stderr
        assert other.run("restore", backup).returncode == 0
        other.http.headers["Authorization"] = f"Bearer {used.token}"
        assert everything(other) == before
        with pytest.raises(AssertionError, match="another encryption key"):
            stacks.redeploy(other, used.deployment)
        assert other.run("rotate-key", HOTPLATE_ENCRYPTION_KEY="new old").returncode == 0
        assert stacks.redeploy(other, used.deployment)["run"]["status"] == "succeeded"
    finally:
        other.stop()


def test_a_later_releases_database_is_left_alone(used):
    with closing(sqlite3.connect(used.home / "hotplate.sqlite3")) as database, database:
        row = "(app, name, applied) VALUES ('runs', '9999_later', '2200-01-01')"
        database.execute(f"INSERT INTO django_migrations {row}")
    for words in (["serve", "--port", "0"], ["backup", "backup.gz"]):
        done = used.run(*words)
        assert (done.returncode, "A later Hotplate" in done.stderr) == (2, True)


def test_deploy_waits_and_exits_with_the_truth(used):
    def deploy(*words):
        place = "--design", "1", "--target", "Rehearsal", "--wait"
        done = used.run("deploy", *words, *place, HOTPLATE_TOKEN=used.token, SECRET="other")
        return done.returncode, done.stdout + done.stderr

    assert deploy("s")[0] == 0
    assert deploy("fresh") == (
        2,
        "hotplate: This cannot be deployed yet. key: This needs a value.\n",
    )
    assert deploy("fresh", "--set", "key=k")[0] == 0
    code, printed = deploy("s", "--set-from", "key=SECRET")
    assert (code, printed.endswith("--allow a\n")) == (1, True)
    assert deploy("s", "--set-from", "key=SECRET", "--allow", "a")[0] == 0


def test_a_run_that_is_asked_for_while_the_broker_is_down_is_kept(tmp_path, closed_port):
    down = f"amqp://user:sesame@127.0.0.1:{closed_port}//"
    server = Server(tmp_path, HOTPLATE_BROKER_URL=down).create_administrator()
    try:
        target, design = server.call("GET", "targets")[0]["id"], server.design({"main.yaml": TEXT})
        made = stacks.start(server, target, design, {"key": "k"})
        server.crash()
        server.environment["HOTPLATE_BROKER_URL"] = ""
        server.start()
        assert stacks.finished(server, made["id"])["state"] == "rehearsed"
    finally:
        server.stop()
    log = (tmp_path / "log").read_text()
    assert ("Connection refused" in log, "sesame" in log) == (True, False)


def test_metrics_need_a_token(used):
    assert requests.get(f"{used.url}/metrics").status_code == 401
    reply = requests.get(f"{used.url}/metrics", headers={"Authorization": f"Bearer {used.token}"})
    assert 'hotplate_runs{status="succeeded"} 1.0' in reply.text


def test_the_production_set_up_passes_djangos_check(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    settings = {"HOTPLATE_HOME": str(tmp_path), "HOTPLATE_URL": "https://hotplate.example"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
