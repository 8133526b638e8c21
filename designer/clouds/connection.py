"""Open a connection from stored details alone, never from this machine's files or environment."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from keystoneauth1 import exceptions as keystone
from keystoneauth1 import identity, session
from openstack import exceptions as sdk
from openstack.config.cloud_region import from_session
from openstack.connection import Connection

from designer.clouds.config import Access
from designer.engine.source.limits import InputError
from designer.home import home, write_once

TIMEOUT_SECONDS = 75
"""Heat answers after 60 seconds when its engine is down."""


class CloudError(InputError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


class NotFoundError(CloudError):
    pass


def connect(access: Access) -> Connection:
    auth: dict[str, Any] = dict(access.auth)
    for owner in ("user", "project") if "password" in auth else ("user",):
        # keystoneauth's own default would win over a domain that is given by name.
        if f"{owner}_domain_name" not in auth:
            auth.setdefault(f"{owner}_domain_id", "default")
    plugin: Any
    if "application_credential_secret" in auth:
        url = auth["auth_url"].rstrip("/").removesuffix("/v3") + "/v3"
        plugin = identity.V3ApplicationCredential(**auth | {"auth_url": url})
    else:
        plugin = identity.Password(**auth)
    verify: bool | str = True
    if access.ca_bundle:
        path = home("authorities") / f"{hashlib.sha256(access.ca_bundle.encode()).hexdigest()}.pem"
        write_once(path, access.ca_bundle)
        verify = str(path)
    own = session.Session(auth=plugin, verify=verify, timeout=TIMEOUT_SECONDS, app_name="hotplate")
    return Connection(
        config=from_session(own, region_name=access.region or None, interface=access.interface)
    )


@contextmanager
def translating_errors() -> Iterator[None]:
    try:
        yield
    except keystone.Unauthorized as error:
        raise CloudError("Keystone refused the credentials.", 401) from error
    except (keystone.CatalogException, sdk.EndpointNotFound, sdk.ServiceDisabledException) as error:
        raise CloudError(f"The catalogue lacks a service in this region: {error}", 400) from error
    except (keystone.ClientException, sdk.SDKException) as error:
        # Only the text tells this from a connection that broke, and discovery wraps it.
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            message = "The cloud's certificate cannot be verified. Give its CA bundle."
            raise CloudError(message, 400) from error
        status = getattr(error, "http_status", None) or getattr(error, "status_code", None) or 0
        raise CloudError(f"The cloud cannot be reached: {error}", status) from error
