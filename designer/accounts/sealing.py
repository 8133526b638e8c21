"""Encrypt what must not be readable from the database alone."""

from __future__ import annotations

import base64
import hashlib
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.apps import apps
from django.conf import settings

from designer.engine.source.limits import InputError


def _cipher() -> MultiFernet:
    """The first key encrypts. The others still decrypt, until `reseal_all` has run."""
    digests = (hashlib.sha256(own.encode()).digest() for own in settings.ENCRYPTION_KEY.split())
    return MultiFernet(Fernet(base64.urlsafe_b64encode(own)) for own in digests)


def seal(value: Any) -> str:
    return _cipher().encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(sealed))
    except InvalidToken as error:
        raise InputError(
            "This was stored under another encryption key. Restore that key."
        ) from error


def reseal_all() -> int:
    """Safe beside a running server: a value that changes meanwhile is left as it was written."""
    count = 0
    for model in apps.get_models():
        for name in (own.name for own in model._meta.fields if own.name.startswith("sealed_")):
            rows = model._default_manager.exclude(**{name: ""})
            for id, old in list(rows.values_list("pk", name)):
                count += rows.filter(pk=id, **{name: old}).update(**{name: seal(unseal(old))})
    return count
