"""Requests to addresses that users give. They go only to hosts that an administrator allows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import requests

from designer.accounts.models import AllowedHost
from designer.engine.source.limits import InputError

SECONDS = 20


def allowed(request: requests.Request) -> requests.PreparedRequest:
    """The host is taken from the request as it will be sent, not from the text."""
    try:
        prepared = request.prepare()
    except requests.RequestException as error:
        raise InputError(f"{request.url} is not a web address.") from error
    parts = urlsplit(prepared.url or "")
    if parts.scheme not in ("http", "https") or not AllowedHost.objects.filter(host=parts.netloc):
        raise InputError(f"{parts.netloc} is not an allowed host. An administrator can allow it.")
    return prepared


@contextmanager
def send(request: requests.Request) -> Iterator[requests.Response]:
    with (
        requests.Session() as session,
        session.send(
            allowed(request), timeout=SECONDS, stream=True, allow_redirects=False
        ) as reply,
    ):
        yield reply
