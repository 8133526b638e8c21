"""Fetch a file that a template names by URL, from a host that an administrator allows."""

from __future__ import annotations

import time

import requests

from designer.accounts import outbound
from designer.engine.source import bundle
from designer.engine.source.files import File
from designer.engine.source.limits import InputError


def fetch(url: str) -> File:
    try:
        with outbound.send(requests.Request("GET", url)) as response:
            if response.status_code != 200:
                raise InputError(
                    f"{url} answered {response.status_code}. Redirects are not followed."
                )
            data, deadline = bytearray(), time.monotonic() + outbound.SECONDS
            for chunk in response.iter_content(8192):
                data += chunk
                bundle.check_size(url, len(data))
                if time.monotonic() > deadline:
                    raise InputError(f"{url} took more than {outbound.SECONDS} seconds.")
    except requests.RequestException as error:
        raise InputError(f"{url} cannot be fetched: {error}") from error
    return File(bytes(data))
