"""Deploy through a real server's API."""

import secrets

from tests.support.server import until


def finished(server, deployment):
    path = f"deployments/{deployment}"
    until(lambda: server.call("GET", path)["run"]["status"] != "running", 240, pause=0.3)
    return server.call("GET", path)


def start(server, target, design, values, name=None, **settings):
    version = server.call("GET", f"designs/{design}")["head"]
    name = name or f"t-{secrets.token_hex(3)}"
    return server.call(
        "POST", "deployments", version=version, target=target, name=name, values=values, **settings
    )


def deploy(server, *where, **settings):
    return finished(server, start(server, *where, **settings)["id"])


def delete(server, deployment):
    server.call("POST", f"deployments/{deployment['id']}/delete", name=deployment["name"])
    assert finished(server, deployment["id"])["state"] == "deleted"


def save(server, design, old, new, file="main.yaml"):
    state = server.call("GET", f"drafts/{design}")
    at = state["texts"][file].index(old)
    step = {"op": "splice", "file": file, "start": at, "end": at + len(old), "text": new}
    state = server.call(
        "POST", f"drafts/{design}/edits", revision=state["revision"], operations=[step]
    )
    return server.call("POST", "versions", design=design, revision=state["revision"])["id"]


def redeploy(server, deployment, **body):
    server.call("POST", f"deployments/{deployment['id']}/deploy", **body)
    return finished(server, deployment["id"])


def confirm(server, deployment):
    run = deployment["run"]
    server.call("POST", f"runs/{run['id']}/confirm", plan_digest=run["plan_digest"])
    return finished(server, deployment["id"])
