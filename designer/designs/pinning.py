"""Fetch a file that a template names by URL, from a host that an administrator allows."""

from __future__ import annotations

import time
from urllib.parse import urlsplit

import requests

from designer.accounts.models import AllowedHost
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

_SECONDS = 20


def fetch(url: str) -> File:
    try:
        # The host is taken from the request as it will be sent, not from the text.
        request = requests.Request("GET", url).prepare()
        parts = urlsplit(request.url or "")
        if (
            parts.scheme not in ("http", "https")
            or not AllowedHost.objects.filter(host=parts.netloc).exists()
        ):
            raise InputError(
                f"{parts.netloc} is not an allowed host. Upload the file, or ask an administrator."
            )
        with (
            requests.Session() as session,
            session.send(request, timeout=_SECONDS, stream=True, allow_redirects=False) as response,
        ):
            if response.status_code != 200:
                raise InputError(
                    f"{url} answered {response.status_code}. Redirects are not followed."
                )
            data, deadline = bytearray(), time.monotonic() + _SECONDS
            for chunk in response.iter_content(8192):
                data += chunk
                bundle.check_size(url, len(data))
                if time.monotonic() > deadline:
                    raise InputError(f"{url} took more than {_SECONDS} seconds.")
    except requests.RequestException as error:
        raise InputError(f"{url} cannot be fetched: {error}") from error
    return File(bytes(data))
