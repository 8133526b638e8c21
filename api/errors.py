"""Every failure is `{detail, code}`, with `fields` and `diagnostics` where they apply."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from api.shapes import as_data
from designer.designs.drafts import BehindError
from designer.designs.storage import ConflictError
from designer.designs.vault import SecretsError
from designer.designs.versions import NeedsReviewError
from designer.engine.source import limits
from designer.engine.source.editor import NeedsConfirmationError
from designer.engine.source.limits import InputError
from designer.runs.deployments import NotApprovedError
from designer.runs.launches import NotDeployableError

_CONFLICTS = {
    NeedsConfirmationError: "confirm",
    SecretsError: "secrets",
    BehindError: "behind",
    NeedsReviewError: "review",
    NotApprovedError: "approval",
    ConflictError: "conflict",
}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent | TooManyFieldsSent):
        error = InputError(f"A design holds at most {limits.BUNDLE_FILES:,} files.")
    if code := next((code for kind, code in _CONFLICTS.items() if isinstance(error, kind)), None):
        found = {"secrets": as_data(error.found)} if isinstance(error, SecretsError) else {}
        return Response({"detail": str(error), "code": code} | found, 409)
    if isinstance(error, InputError):
        body: dict[str, Any] = {"detail": str(error), "code": "invalid"}
        if isinstance(error, NotDeployableError):
            body |= {"fields": error.values, "diagnostics": as_data(error.diagnostics)}
        return Response(body, 400)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, ValidationError):
        fields = dict(_flatten(error.detail, ""))
        detail = " ".join(f"{name}: {text}" if name else text for name, text in fields.items())
        response.data = {"detail": detail, "code": "invalid", "fields": fields}
    elif response is not None:
        response.data["code"] = getattr(response.data["detail"], "code", "error")
    return response


def _flatten(detail: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, own in detail.items():
            yield from _flatten(
                own, name if key == "non_field_errors" else f"{name}.{key}".lstrip(".")
            )
    elif isinstance(detail, list):
        for own in detail:
            yield from _flatten(own, name)
    else:
        yield name, str(detail)
