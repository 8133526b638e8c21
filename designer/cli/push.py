"""`hotplate push`."""

from __future__ import annotations

from argparse import Namespace

from designer.cli.remote import Remote
from designer.engine import manifest
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    remote = Remote(arguments.folder)
    if remote.version is None:
        raise InputError("This folder follows no design. Run `hotplate pull --design ID` first.")
    mine = remote.local(remote.fetch(remote.version)[0])
    data = {path: own.data for path, own in mine.files.items()}
    data[manifest.NAME] = manifest.Manifest(root=mine.root, environments=mine.environments).dump()
    fields = {name: getattr(arguments, name) for name in ("message", "propose", "keep_secrets")}
    done = remote.call(
        "POST",
        f"versions/{remote.version}/push",
        data=fields | {"paths": list(data)},
        files=[("files", ("file", own)) for own in data.values()],
    ).json()
    remote.remember(done["version"])
    if done["request"]:
        print(f"It awaits review at {remote.url}/reviews/{done['request']}")
    else:
        print(f"Saved version {done['number']}.")
    return 0
