"""`python -m tests.stored.write` keeps a small data set of this release in a folder of its name."""

import json
import os
import tempfile
from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from designer import __version__
from designer.cli import backup, site
from tests.support.designs import hot
from tests.support.server import PASSWORD
from tests.support.tosca import tosca

KEY = "stored-data"
PART = hot("resources:\n  net: {type: OS::Neutron::Net}\n")
STACK = hot("""
    # Kept as it was typed: é
    parameters:
      key: {type: string, hidden: true, default: held-secret}
      length: {type: number, default: 8}
    resources:
      word:
        type: OS::Heat::RandomString
        properties: {length: {get_param: length}, salt: {get_param: key}}
      disk: {type: OS::Cinder::Volume, properties: {size: 1}}
""")
SERVICE = tosca("""
    topology_template:
      node_templates:
        machine:
          type: Compute
          interfaces: {Standard: {create: create.sh}}
""")
CLOUDS = "clouds: {c: {auth: {auth_url: 'https://cloud.example', username: u, password: sesame}}}"
LISTS = (
    "projects", "members", "designs", "versions", "targets", "deployments", "runs", "audit",
    "notices", "webhooks", "invitations", "allowed-hosts",
)  # fmt: skip


def fill():
    """Returns each user's token, and the paths that each is to read."""
    from designer.accounts.models import Invitation, Project, Token
    from designer.notices.models import Delivery
    from tests.support.clients import Client

    project = Project.objects.create(name="Main")
    roles = {"admin": "admin", "author": "editor", "reviewer": "deployer", "reader": "viewer"}
    team = {name: Client(project, role, name) for name, role in roles.items()}
    admin, author, reviewer, _ = team.values()
    admin.user.is_superuser = True
    admin.user.set_password(PASSWORD)
    admin.user.save()
    admin.http.force_login(admin.user)

    stack, service = design(author, admin)
    request = review(author, reviewer, admin, stack)
    deployments = [deploy(reviewer, stack, "stack"), deploy(reviewer, service, "service")]
    reviewer.call("POST", f"deployments/{deployments[0]}/deploy", values={"length": 9})
    work()  # this one replaces a resource, so it stays waiting
    author.change(service, "create.sh", "not-saved.sh")

    admin.call("POST", "targets", project=project.id, name="Cloud", clouds_yaml=CLOUDS)
    admin.call("POST", "invitations", project=project.id, name="newcomer", role="viewer")
    admin.call("POST", "allowed-hosts", host="hooks.example")
    quiet = admin.call("POST", "projects", name="Quiet")["id"]
    admin.call("POST", "webhooks", project=quiet, url="https://hooks.example/in")
    tokens = {name: own.call("POST", "tokens", name="t")["secret"] for name, own in team.items()}
    Delivery.objects.all().delete()  # or whoever restores it would send them
    for model in (Token, Invitation):
        model.objects.update(expires=datetime(2200, 1, 1, tzinfo=UTC))

    reads = {
        "admin": LISTS,
        "author": ["projects", "notices", f"drafts/{stack['id']}", f"drafts/{service['id']}"],
        "reviewer": [f"deployments/{own}" for own in deployments],
        "reader": ["projects", f"requests/{request}", f"requests/{request}/threads"],
    }
    replies = {
        name: {path: lasting(team[name].call("GET", path)) for path in paths}
        for name, paths in reads.items()
    }
    return {"tokens": tokens, "replies": replies}, author.call(
        "GET", f"drafts/{stack['id']}/export"
    )


def design(author, admin):
    part = author.design(PART, name="Part")
    admin.call("POST", f"versions/{part['head']}/publish")
    files = {"main.yaml": STACK, "env.yaml": "parameters: {length: 12}\r\n", "logo.bin": b"\xff\0"}
    stack = author.design(files, name="Stack", move_secrets=True)
    about = {"owner": "Storage", "tags": ["kept"], "notes": "*Notes*", "custom": {"tier": "1"}}
    author.call("PATCH", f"designs/{stack['id']}", **about)
    state = author.edit(stack, {"op": "use_library", "version": part["head"]})
    boxes = state["picture"]["graph"]["boxes"]
    positions = {own["id"]: [300 * n, 40] for n, own in enumerate(boxes)}
    author.call("POST", f"drafts/{stack['id']}/layout", positions=positions)
    author.call("PATCH", f"versions/{author.save(stack, message='Add a part')['id']}", labels=["a"])
    return stack, author.design({"main.yaml": SERVICE, "create.sh": "true\n"}, name="Service")


def review(author, reviewer, admin, stack):
    admin.call("PATCH", f"projects/{admin.project}", approvals=1)
    author.change(stack, "size: 1", "size: 2")
    request = author.propose(stack, title="A larger disk", reviewers=["reviewer"])
    reviewer.on(request, "threads", text="Is that enough?", file="main.yaml", node="disk")
    (thread,) = author.call("GET", f"requests/{request['id']}/threads")
    author.call("POST", f"threads/{thread['id']}/comments", text="For now.")
    reviewer.call("POST", f"threads/{thread['id']}/resolve", resolved=True)
    reviewer.on(request, "review", verdict="approve", text="Good.")
    return request["id"]


def deploy(deployer, design, name):
    version = deployer.call("GET", f"designs/{design['id']}")["head"]
    target = deployer.call("GET", "targets")[0]["id"]
    made = deployer.call(
        "POST", "deployments", version=version, target=target, name=name, values={}
    )
    work()
    return made["id"]


def work():
    from designer.runs import tasks
    from designer.runs.models import Run

    while run := Run.objects.filter(status="running").first():
        Run.objects.filter(id=run.id).update(due=run.created)
        tasks.advance(run.id)


def lasting(reply):
    """Without what is worked out anew for each reply, which a later release may do better."""
    if isinstance(reply, list):
        return [lasting(own) for own in reply]
    if not isinstance(reply, dict):
        return reply
    if "picture" in reply:
        picture = reply["picture"]
        boxes = [{"id": own["id"]} for own in picture["graph"]["boxes"]]
        kept = {key: picture[key] for key in ("root", "environments", "positions")}
        stored = {key: reply[key] for key in ("texts", "revision", "changed", "base_number")}
        return stored | {"picture": kept | {"graph": {"boxes": boxes}}}
    derived = "etag", "sample", "html", "notes_html", "obstacle", "standing"
    return {key: lasting(own) for key, own in reply.items() if key not in derived}


def main():
    from django.test.utils import setup_test_environment

    folder = Path(__file__).parent / __version__
    folder.mkdir()  # what a release wrote is never written again
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOTPLATE_HOME=home, HOTPLATE_ENCRYPTION_KEY=KEY)
        os.environ.update(HOTPLATE_DATABASE_URL="", HOTPLATE_BROKER_URL="", HOTPLATE_URL="")
        site.set_up()
        site.migrate()
        setup_test_environment()
        expected, export = fill()
        backup.run(Namespace(file=folder / "backup.gz"))
    (folder / "export.zip").write_bytes(export)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
