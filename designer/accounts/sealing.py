"""Encrypt what must not be readable from the database alone."""

from __future__ import annotations

import base64
import hashlib
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

from designer.engine.source.limits import InputError


def _cipher() -> Fernet:
    return Fernet(
        base64.urlsafe_b64encode(hashlib.sha256(settings.ENCRYPTION_KEY.encode()).digest())
    )


def seal(value: Any) -> str:
    return _cipher().encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(sealed))
    except InvalidToken as error:
        raise InputError(
            "This was stored under another encryption key. Restore that key."
        ) from error
