"""Heat's API. The SDK's own stack calls drop fields and hide errors, so these are raw."""

from __future__ import annotations

import secrets
from typing import Any

from keystoneauth1.identity import V3ApplicationCredential
from openstack.connection import Connection

from designer.clouds.connection import CloudError, NotFoundError, translating_errors

Json = dict[str, Any]
_TRUST_ADVICE = (
    "Heat needs a Keystone trust, which Keystone may refuse to an application credential, "
    "even an unrestricted one. Use a password."
)


class Heat:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def call(self, method: str, path: str, body: Json | None = None, **query: Any) -> Json:
        with translating_errors():
            response = self.connection.orchestration.request(path, method, json=body, params=query)
        try:
            answer = response.json()
        except ValueError:
            answer = {}
        if response.status_code >= 400:
            error = answer.get("error") or {}
            message = error.get("message") or answer.get("explanation") or response.reason
            kind = NotFoundError if response.status_code == 404 else CloudError
            raise kind(str(message), response.status_code)
        return answer  # type: ignore[no-any-return]

    def show(self, path: str, *, outputs: bool = False) -> Json:
        try:
            return dict(self.call("GET", path, resolve_outputs=outputs)["stack"])
        except NotFoundError:
            return {"stack_status": "DELETE_COMPLETE", "stack_status_reason": ""}

    def find(self, name: str, tag: str) -> str:
        """The id of our stack. One of the same name that lacks the tag is someone else's."""
        stacks = self.call("GET", "/stacks", name=name)["stacks"]  # with tags too, Heat fails
        return next((str(own["id"]) for own in stacks if tag in (own.get("tags") or ())), "")

    def check_can_create(self) -> None:
        """Only a real create makes Heat ask Keystone for a trust, so an empty stack is made."""
        name = f"hotplate-connection-test-{secrets.token_hex(4)}"
        try:
            empty = {"stack_name": name, "template": {"heat_template_version": "2013-05-23"}}
            stack_id = self.call("POST", "/stacks", empty)["stack"]["id"]
        except CloudError as error:
            if error.status in (0, 400, 401):
                raise
            by_application = isinstance(self.connection.session.auth, V3ApplicationCredential)
            advice = _TRUST_ADVICE if by_application else ""
            raise CloudError(
                f"Signing in works, but Heat cannot create a stack: {error} {advice}".strip(),
                error.status,
            ) from error
        self.call("DELETE", f"/stacks/{name}/{stack_id}")
