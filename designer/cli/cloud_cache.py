"""What a cloud has, for `validate --cloud`, kept for an hour between runs."""

from __future__ import annotations

import hashlib
import json
import time

import openstack
from openstack.exceptions import ConfigException

from designer.clouds import facts
from designer.clouds.connection import translating_errors
from designer.engine.hot.cloud import Cloud
from designer.engine.source.limits import InputError
from designer.home import home

_SECONDS = 3600


def load(name: str, *, refresh: bool) -> Cloud:
    try:
        connection = openstack.connect(cloud=name)
    except ConfigException as error:
        raise InputError(str(error)) from error
    who = {
        key: value
        for key, value in connection.auth.items()
        if key not in ("password", "application_credential_secret")
    }
    identity = json.dumps([name, who, connection.config.region_name], sort_keys=True)
    path = home("clouds") / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
    if refresh or not path.exists() or time.time() - path.stat().st_mtime > _SECONDS:
        with translating_errors():
            path.write_text(json.dumps(facts.gather(connection)))
    return Cloud(name, json.loads(path.read_text()))
