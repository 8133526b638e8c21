"""Headers for every response."""

from __future__ import annotations

import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]
# The text editor and the component library write style elements as they run, with the nonce.
_POLICY = (
    "default-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        request.META["STYLE_NONCE"] = nonce = secrets.token_urlsafe(16)
        response = view(request)
        response.headers["Content-Security-Policy"] = _POLICY.format(nonce)
        return response

    return respond
