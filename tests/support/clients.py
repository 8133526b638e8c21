"""The API in this process, as one user."""

from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from designer.accounts.models import Membership, User


class Client:
    def __init__(self, project, role, name=None):
        self.project = project.id
        self.user = User.objects.create_user(name or role)
        Membership.objects.create(project=project, user=self.user, role=role)
        self.http = APIClient()
        self.http.force_login(self.user)

    def use_token(self, **scope):
        secret = self.call("POST", "tokens", name="t", **scope)["secret"]
        self.http = APIClient(headers={"Authorization": f"Bearer {secret}"})

    def send(self, method, path, etag=None, **body):
        """A PATCH is made on the state that the server has, unless `etag` says otherwise."""
        url, headers = f"/api/v1/{path}/", {}
        if method == "PATCH":
            headers = {"If-Match": etag or self.http.get(url).get("ETag", "")}
        return getattr(self.http, method.lower())(url, body, headers=headers)

    def call(self, method, path, **body):
        reply = self.send(method, path, **body)
        assert reply.status_code < 300, reply.content
        return reply.json() if reply.get("Content-Type") == "application/json" else reply.content

    def refused(self, status, method, path, **body):
        reply = self.send(method, path, **body)
        assert reply.status_code == status, reply.content
        return reply.json()

    def upload(self, files, path="designs", **more):
        uploads = [
            SimpleUploadedFile("f", own if isinstance(own, bytes) else own.encode())
            for own in files.values()
        ]
        body = {"project": self.project, "files": uploads, "paths": list(files)} | more
        return self.http.post(f"/api/v1/{path}/", body, format="multipart")

    def design(self, text, **more):
        reply = self.upload(text if isinstance(text, dict) else {"main.yaml": text}, **more)
        assert reply.status_code == 201, reply.content
        return reply.json()

    def draft(self, design):
        return self.call("GET", f"drafts/{design['id']}")

    def edit(self, design, *operations, **more):
        body = {"revision": self.draft(design)["revision"], "operations": operations} | more
        return self.call("POST", f"drafts/{design['id']}/edits", **body)

    def save(self, design, **more):
        revision = self.draft(design)["revision"]
        return self.call("POST", "versions", design=design["id"], revision=revision, **more)

    def change(self, design, old, new, file="main.yaml"):
        start = self.draft(design)["texts"][file].index(old)
        splice = {"op": "splice", "file": file, "start": start, "end": start + len(old)}
        return self.edit(design, splice | {"text": new})

    def propose(self, design, **more):
        body = {"design": design["id"], "revision": self.draft(design)["revision"], "title": "T"}
        return self.call("POST", "requests", **body | more)

    def on(self, request, action, status=None, **body):
        """Act on the request's current revision, unless `version` names another."""
        path = f"requests/{request['id']}"
        body = {"version": self.call("GET", path)["current"]} | body
        if status:
            return self.refused(status, "POST", f"{path}/{action}", **body)
        return self.call("POST", f"{path}/{action}", **body)
