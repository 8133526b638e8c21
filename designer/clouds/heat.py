"""Heat's API. The SDK's own stack calls drop fields and hide errors, so these are raw."""

from __future__ import annotations

import secrets
from contextlib import suppress
from typing import Any

from keystoneauth1.identity import V3ApplicationCredential
from openstack.connection import Connection

from designer.clouds.addresses import Json, by_address
from designer.clouds.connection import CloudError, NotFoundError, translating_errors

_PAGE = 500
_DEPTH = 50
"""Heat cuts it to its own limit, which is 5 unless the operator has raised it."""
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
            answer = None
        if response.status_code >= 400:
            raise _refusal(response.status_code, response.reason, answer)
        if isinstance(answer, dict):
            return answer
        if method == "GET":
            raise CloudError("Something other than Heat answered at Heat's address.")
        return {}

    def show(self, path: str, *, outputs: bool = False) -> Json:
        try:
            return dict(self.call("GET", path, resolve_outputs=outputs)["stack"])
        except NotFoundError:
            return {"stack_status": "DELETE_COMPLETE", "stack_status_reason": ""}

    def stacks(self, **filters: Any) -> list[Json]:
        """Unasked, Heat gives a cloud's administrator those of every project."""
        with translating_errors():
            project = self.connection.session.get_project_id()
        return list(self.call("GET", "/stacks", tenant=project, **filters)["stacks"])

    def find(self, name: str, tag: str) -> str:
        """The id of our stack. One of the same name that lacks the tag is someone else's."""
        stacks = self.stacks(name=name, show_hidden=True)  # with tags too, Heat fails
        return next((str(own["id"]) for own in stacks if tag in (own.get("tags") or ())), "")

    def definition(self, path: str) -> dict[str, Json]:
        return {
            own: self.call("GET", f"{path}/{own}") for own in ("template", "files", "environment")
        }

    def resources(self, path: str) -> dict[str, Json]:
        with suppress(NotFoundError):
            listed = self.call("GET", f"{path}/resources", nested_depth=_DEPTH)
            return by_address(listed["resources"])
        return {}

    def last_event(self, path: str) -> Json:
        """A marker for `events`."""
        for depth in (_DEPTH, 0):
            query: Json = {"sort_dir": "desc", "limit": 1, "nested_depth": depth}
            for own in self.call("GET", f"{path}/events", **query)["events"]:
                return {"id": own["id"], "time": own["event_time"]}
        return {}

    def events(self, path: str, marker: Json, *, nested: bool) -> list[Json]:
        """With `nested`, Heat leaves out each stack that has no resource, even the root."""
        query: Json = {"sort_dir": "asc", "limit": _PAGE, "nested_depth": _DEPTH * nested}
        found, after = list[Json](), marker.get("id")
        with suppress(NotFoundError):
            while page := self.call("GET", f"{path}/events", marker=after, **query)["events"]:
                found, after = found + page, page[-1]["id"]
                if len(page) < _PAGE:
                    break
        # With a marker that Heat has purged, it starts again from the first event.
        return [own for own in found if own["event_time"] >= marker.get("time", "")]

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


def _refusal(status: int, reason: str, answer: Any) -> CloudError:
    error = answer.get("error") if isinstance(answer, dict) else None
    if not isinstance(error, dict):
        # A proxy says 404 while it has no route to Heat. That tells nothing of the stack.
        message = f"Something in front of Heat answered {status} {reason}."
        return CloudError(message, 0 if status == 404 else status)
    # Heat gives a message only for errors that it expected.
    message = error.get("message") or f"{error.get('type')}: {answer.get('explanation') or reason}"
    return (NotFoundError if status == 404 else CloudError)(str(message), status)
