"""The API in this process, as one user."""

from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from designer.accounts.models import Membership, Token, User


class Client:
    def __init__(self, project, role, name=None):
        self.project = project.id
        self.user = User.objects.create_user(name or role)
        Membership.objects.create(project=project, user=self.user, role=role)
        self.http = APIClient(headers={"Authorization": f"Bearer {Token.issue(self.user, 't')[1]}"})

    def send(self, method, path, **body):
        return getattr(self.http, method.lower())(f"/api/v1/{path}/", body)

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

    def design(self, text):
        reply = self.upload(text if isinstance(text, dict) else {"main.yaml": text})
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
