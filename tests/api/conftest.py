import pytest

from designer.accounts.models import AllowedHost
from designer.notices.models import Notice
from tests.support.designs import hot

CLOUDS = "clouds: {c: {auth: {auth_url: 'http://127.0.0.1:PORT', username: u, password: sesame}}}"
TEXT = hot("""
    parameters:
      key: {type: string, hidden: true, default: sesame}
    resources:
      a: {type: OS::Heat::None}
""")


@pytest.fixture
def ids(member, project, closed_port):
    """One row of each kind, by the name of its endpoint."""
    author, host = member("admin", "author"), AllowedHost.objects.create(host="hooks.example")
    design, own = author.design(TEXT, keep_secrets=True), {"project": project.id}
    launch = {"version": design["head"], "name": "s", "values": {}}
    rehearsal = author.call("GET", "targets")[0]["id"]
    clouds = CLOUDS.replace("PORT", str(closed_port))
    target = author.call("POST", "targets", **own, name="c", clouds_yaml=clouds, protected=True)[
        "id"
    ]
    author.change(design, "a: {", "b: {")
    request = author.propose(design)
    author.on(request, "threads", text="t")
    return {
        "designs": design["id"],
        "drafts": design["id"],
        "versions": design["head"],
        "revision": request["current"],
        "requests": request["id"],
        "launch": author.call("POST", "requests/deployment", **launch, target=target, reviewers=[])[
            "id"
        ],
        "threads": author.call("GET", f"requests/{request['id']}/threads")[0]["id"],
        "targets": target,
        "rehearsal": rehearsal,
        "deployments": author.call("POST", "deployments", **launch, target=rehearsal)["id"],
        "runs": author.call("GET", "runs")["results"][0]["id"],
        "projects": project.id,
        "members": author.call("GET", "members")[0]["id"],
        "tokens": author.call("POST", "tokens", name="t")["id"],
        "invitations": author.call("POST", "invitations", **own, name="n", role="viewer")["id"],
        "webhooks": author.call("POST", "webhooks", **own, url="https://hooks.example/")["id"],
        "notices": Notice.objects.create(project=project, user=author.user).id,
        "allowed-hosts": host.id,
    }
