"""Read a pasted `clouds.yaml`. Only sign-in details are taken: no path, plug-in or profile."""

from __future__ import annotations

import ssl
from typing import NamedTuple
from urllib.parse import urlsplit

from designer.engine.source import documents
from designer.engine.source.limits import InputError
from designer.engine.source.syntax import YamlError
from designer.engine.source.tree import Lines, Node, Scalar, child, entries, plain

_USER = ("auth_url", "username", "user_id", "user_domain_name", "user_domain_id")
_PASSWORD = (
    *_USER,
    "password",
    "project_name",
    "project_id",
    "project_domain_name",
    "project_domain_id",
)
_APPLICATION = (*_USER, *(f"application_credential_{own}" for own in ("id", "name", "secret")))
SECRET_KEYS = ("password", "application_credential_secret")


class Access(NamedTuple):
    auth: dict[str, str]
    region: str = ""
    interface: str = "public"
    ca_bundle: str = ""


def read(text: str, cloud: str = "") -> Access:
    try:
        root = documents.parse_whole(text).root
    except YamlError as error:
        raise InputError(f"clouds.yaml:{Lines(text).position(error.offset)[0]}: {error}") from error
    clouds = entries(child(root, "clouds"))
    if not clouds:
        raise InputError("clouds.yaml:1: It needs a section called clouds, with one entry.")
    if cloud not in clouds and (cloud or len(clouds) > 1):
        raise InputError(f"Say which cloud to use: {', '.join(clouds)}.")
    pair = clouds[cloud or next(iter(clouds))]
    place = f"clouds.yaml:{Lines(text).position(pair.key.start)[0]}"
    try:
        auth = _auth(pair.value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    region, interface = (_text(child(pair.value, key)) for key in ("region_name", "interface"))
    return Access(auth, region, interface.removesuffix("URL") or "public")


def _text(node: Node | None) -> str:
    """As it was typed: a password of 0123 is not a number."""
    if not isinstance(node, Scalar) or node.value is None:
        return ""
    return node.value if isinstance(node.value, str) else node.written


def _auth(entry: Node) -> dict[str, str]:
    given = {name: _text(pair.value) for name, pair in entries(child(entry, "auth")).items()}
    kind = _text(child(entry, "auth_type")) or "password"
    if kind not in ("password", "v3password", "v3applicationcredential"):
        raise InputError(f"Use a password or an application credential, not auth_type {kind}.")
    if plain(child(entry, "verify")) is False or plain(child(entry, "insecure")) is True:
        raise InputError("TLS is always verified. Remove that setting, and paste the CA bundle.")
    application = "application_credential_secret" in given or kind == "v3applicationcredential"
    for suffix in ("name", "id"):  # the client's shorthands
        given.setdefault(f"project_{suffix}", given.get(f"tenant_{suffix}", ""))
        for owner in ("user", "project"):
            given.setdefault(f"{owner}_domain_{suffix}", given.get(f"domain_{suffix}", ""))
    auth = {
        name: given[name]
        for name in (_APPLICATION if application else _PASSWORD)
        if given.get(name)
    }
    for name in ("auth_url", SECRET_KEYS[application]):
        if name not in auth:
            raise InputError(f"auth has no {name}. Add it to what you paste.")
    try:
        url = urlsplit(auth["auth_url"])
    except ValueError as error:
        raise InputError("auth_url is not a URL.") from error
    if url.scheme not in ("http", "https") or not url.hostname or url.username:
        raise InputError("auth_url must be an http or https URL, with no user name in it.")
    return auth


def check_ca_bundle(text: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError, TypeError) as error:
        raise InputError("The CA bundle must hold certificates in PEM format.") from error
