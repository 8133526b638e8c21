"""A real `hotplate serve`, and a client of its API."""

from __future__ import annotations

import copy
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import requests

USER, PASSWORD = "admin", "kettle-on-the-hob"

SCALED = {"HOTPLATE_DATABASE_URL": "postgres://", "HOTPLATE_BROKER_URL": "redis://localhost/9"}


class Server:
    def __init__(
        self,
        home: Path,
        command: Sequence[str] = (sys.executable, "-m", "designer"),
        options: Sequence[str] = (),
        **environment: str,
    ) -> None:
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"HOTPLATE_HOME": str(home)} | environment
        self.home, self.command, self.port, self.options = home, command, 0, options
        self.database = ""
        if self.environment.get("HOTPLATE_DATABASE_URL", "").startswith("postgres"):
            self.database = f"hotplate_{secrets.token_hex(4)}"
            subprocess.run(["createdb", self.database], check=True)
            self.environment["HOTPLATE_DATABASE_URL"] = f"postgres:///{self.database}"
        self.http = requests.Session()
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*self.command, "serve", "--port", str(self.port), *self.options],
            env=self.environment,
            cwd=self.home,
            stdout=subprocess.PIPE,
            stderr=(self.home / "log").open("a"),
            text=True,
        )
        self.url = self.next_link()
        self.port = int(self.url.rpartition(":")[2])

    def next_link(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline().split()[-1]

    def crash(self) -> None:
        self.process.kill()
        self.process.communicate()

    def stop(self) -> None:
        self.crash()
        if self.database:
            subprocess.run(["dropdb", "--force", self.database], check=True)

    def run(self, *words: str, **more: str) -> subprocess.CompletedProcess[str]:
        """A command with this server's settings."""
        environment = self.environment | {"HOTPLATE_URL": self.url} | more
        command = [*self.command, *words]
        return subprocess.run(
            command, env=environment, cwd=self.home, capture_output=True, text=True, check=False
        )

    def create_administrator(self) -> Server:
        self.sign_up(self.next_link(), USER)
        self.project = self.call("GET", "projects")[0]["id"]
        return self

    def sign_up(self, link: str, name: str) -> None:
        token = re.findall(r'token" value="(\w+)"', self.http.get(link).text)[0]
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        self.http.post(link, fields | {"csrfmiddlewaretoken": token}).raise_for_status()
        self.http.headers["X-CSRFToken"] = self.http.cookies["hotplate_csrf"]

    def in_new_project(self, approvals: int = 0) -> Server:
        other = copy.copy(self)
        other.project = self.call("POST", "projects", name=f"P{time.time()}", approvals=approvals)[
            "id"
        ]
        return other

    def colleague(self, name: str, role: str) -> Server:
        """The same server, as someone who has just accepted an invitation."""
        link = self.call("POST", "invitations", project=self.project, name=name, role=role)["link"]
        other = copy.copy(self)
        other.http = requests.Session()
        other.sign_up(link, name)
        return other

    def call(self, method: str, path: str, **body: Any) -> Any:
        url, headers = f"{self.url}/api/v1/{path}/", {}
        if method == "PATCH":
            headers = {"If-Match": self.http.get(url).headers.get("ETag", "")}
        reply = self.http.request(method, url, json=body or None, headers=headers)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None

    def get(self, path: str, **query: Any) -> Any:
        reply = self.http.get(f"{self.url}/api/v1/{path}/", params=query)
        assert reply.ok, reply.text
        return reply.json()

    def design(self, files: Mapping[str, str | bytes], root: str = "") -> int:
        reply = self.http.post(
            f"{self.url}/api/v1/designs/",
            {"project": self.project, "paths": list(files), "root": root, "keep_secrets": True},
            files=[("files", ("file", data)) for data in files.values()],
        )
        assert reply.ok, reply.text
        return int(reply.json()["id"])


def until(condition: Callable[[], Any], seconds: float = 60, pause: float = 0.1) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return found
