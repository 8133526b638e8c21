"""Every release opens what each earlier one wrote. `write.py` adds a release's folder."""

import gzip
import json
from pathlib import Path

import pytest

from designer.accounts.sealing import unseal
from designer.engine.source import archive
from tests.stored.write import KEY
from tests.support import stacks
from tests.support.server import PASSWORD, Server

FOLDERS = [own.parent for own in sorted(Path(__file__).parent.glob("*/backup.gz"))]
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda own: own.name)


def like(expected, reply):
    """The reply without the fields that were added since."""
    if isinstance(expected, dict) and isinstance(reply, dict):
        return {key: like(own, reply[key]) for key, own in expected.items() if key in reply}
    if isinstance(expected, list) and isinstance(reply, list) and len(expected) == len(reply):
        return list(map(like, expected, reply))
    return reply


@pytest.fixture
def restored(folder, tmp_path):
    server = Server(tmp_path, HOTPLATE_ENCRYPTION_KEY=KEY)
    try:
        server.crash()  # it has made an empty database, of the kind that is being tested
        server.run("restore", str(folder / "backup.gz")).check_returncode()
        server.start()
        yield server
    finally:
        server.stop()


def test_a_backup_opens_whole_and_its_work_goes_on(folder, restored):
    stored = json.loads((folder / "expected.json").read_text())

    def acting_as(name):
        restored.http.headers["Authorization"] = f"Bearer {stored['tokens'][name]}"
        return restored

    for name, replies in stored["replies"].items():
        for path, expected in replies.items():
            assert like(expected, acting_as(name).call("GET", path)) == expected, (name, path)

    reviewer = acting_as("reviewer")
    done = stacks.confirm(reviewer, reviewer.call("GET", "deployments/1"))
    assert (done["run"]["status"], done["values"]) == ("succeeded", {"key": "******", "length": 9})
    seen = reviewer.call("GET", "requests/1")["current"]
    merged = reviewer.call("POST", "requests/1/merge", version=seen)
    assert (merged["number"], merged["approved"]) == (3, True)
    export = reviewer.http.get(f"{restored.url}/api/v1/versions/{merged['id']}/export/").content
    files, kept = (
        {path: own.data for path, own in archive.unpack("z", data).items()}
        for data in (export, (folder / "export.zip").read_bytes())
    )
    assert files | {"hotplate.yaml": b""} == kept | {"hotplate.yaml": b""}
    assert files["logo.bin"] == b"\xff\0"

    del restored.http.headers["Authorization"]
    page = restored.http.get(f"{restored.url}/accounts/login/")
    fields = {"csrfmiddlewaretoken": page.cookies["hotplate_csrf"], "password": PASSWORD}
    restored.http.post(page.url, fields | {"login": "admin"})
    assert restored.call("GET", "users/me")["username"] == "admin"


def test_what_was_sealed_opens_with_the_key_alone(folder, settings):
    settings.ENCRYPTION_KEY = KEY
    text = gzip.decompress((folder / "backup.gz").read_bytes()).decode()
    opened = {
        (label, name): unseal(own)
        for label, row in map(json.loads, reversed(text.splitlines()[1:]))
        for name, own in row.items()
        if name.startswith("sealed_") and own
    }
    assert opened["runs.Target", "sealed_auth"]["password"] == "sesame"
    assert opened["designs.Design", "sealed_values"] == {"key": "held-secret"}
    assert ("sesame" in text, "held-secret" in text) == (False, False)


def test_an_export_comes_in_with_its_layout_and_metadata(folder, admin):
    design = admin.design({"export.zip": (folder / "export.zip").read_bytes()})
    about = {"owner": "Storage", "tags": ["kept"], "notes": "*Notes*", "custom": {"tier": "1"}}
    assert (design["name"], like(about, design)) == ("Stack", about)
    picture = admin.draft(design)["picture"]
    boxes = picture["graph"]["boxes"]
    places = {own["node"]["name"]: picture["positions"][own["id"]] for own in boxes}
    assert places == {"word": [0, 40], "disk": [300, 40], "main": [600, 40]}
    assert (picture["environments"], picture["counts"]["error"]) == (["env.yaml"], 0)
