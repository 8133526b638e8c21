"""The API of the server that the environment names."""

from __future__ import annotations

import os
from typing import Any

import requests

from designer.engine.source.limits import InputError


class ServerError(OSError):
    """Asking again may help."""


class Client:
    """The address comes from the environment only: a cloned folder must not redirect the token."""

    def __init__(self) -> None:
        self.url = os.environ.get("HOTPLATE_URL", "http://localhost:8000").rstrip("/")
        self._token = os.environ.get("HOTPLATE_TOKEN", "").strip()
        if not self._token:
            raise InputError("Set HOTPLATE_TOKEN to a token from the server's Settings page.")

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {self._token}"}
        reply = requests.request(
            method, f"{self.url}/api/v1/{path}/", headers=headers, timeout=120, **options
        )
        if reply.status_code >= 500:
            raise ServerError(f"{self.url} answered {reply.status_code}.")
        if not reply.ok:
            is_ours = reply.headers.get("Content-Type") == "application/json"
            body = reply.json() if is_ours else {}
            hint = " Remove them, or pass --keep-secrets." * (body.get("code") == "secrets")
            raise InputError(body.get("detail", f"{self.url} answered {reply.status_code}.") + hint)
        return reply
