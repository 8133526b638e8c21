"""Keep secrets out of versions, and hold them for deployments."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from designer.accounts.models import AuditEntry, User
from designer.accounts.sealing import seal, unseal
from designer.designs import storage
from designer.designs.models import Design, Version
from designer.designs.storage import ConflictError, Snapshot
from designer.engine import secrets
from designer.engine.hot.edits.context import Context
from designer.engine.secrets import Secret
from designer.engine.source.editor import Workspace
from designer.engine.source.limits import InputError


class Handling(NamedTuple):
    move: bool = False
    keep: bool = False
    """Those that are not moved."""


class Exposure(NamedTuple):
    """Where a secret is, without its value."""

    file: str
    line: int
    what: str
    movable: bool


class SecretsError(ConflictError):
    def __init__(self, found: list[Exposure]) -> None:
        places = "; ".join(f"{own.file}:{own.line}: {own.what}" for own in found[:10])
        super().__init__(f"Everyone in the project could read these from the version. {places}.")
        self.found = found


def exposure(own: Secret) -> Exposure:
    what = f"the value of the hidden parameter {own.name}" if own.name else "a private key"
    return Exposure(own.file, own.line, what, bool(own.path))


def found_in(contents: Snapshot) -> list[Secret]:
    return secrets.find(contents.files, contents.root)


def exposures(version: Version) -> list[Exposure]:
    return list(map(exposure, found_in(storage.snapshot(version))))


def screen(
    user: User, design: Design, contents: Snapshot, before: Version | None, handling: Handling
) -> Snapshot:
    """Raises SecretsError if there is a secret that `before` lacks, and nobody has decided."""
    found = found_in(contents)
    known = {own.key for own in found_in(storage.snapshot(before))} if before and found else set()
    found = [own for own in found if own.key not in known]
    moving = [own for own in found if own.path and handling.move]
    if left := [own for own in found if not (own.path and handling.move)]:
        if not handling.keep:
            raise SecretsError(list(map(exposure, found)))
        places = ", ".join(f"{own.file}:{own.line}" for own in left)
        AuditEntry.record(user, design.project_id, "secret.kept", f"{design}: {places}")
    return _move(user, design, contents, moving) if moving else contents


def _move(user: User, design: Design, contents: Snapshot, moving: list[Secret]) -> Snapshot:
    workspace, root = Workspace(contents.files, confirmed=True), contents.root
    context = Context(workspace, root, contents.environments, root)
    values: dict[str, Any] = {}
    for own in moving:
        name = secrets.move(context, own)
        if values.setdefault(name, own.value) != own.value:
            raise InputError(f"{name} has several values, and a design holds one. Keep only one.")
    design.sealed_values = seal(_held(design) | values)
    design.save(update_fields=["sealed_values"])
    AuditEntry.record(user, design.project_id, "secret.moved", f"{design}: {', '.join(values)}")
    keys = {own.file for own in moving if not own.name} - {root}
    files = {**contents.files, **workspace.changed}
    return contents._replace(files={path: own for path, own in files.items() if path not in keys})


def _held(design: Design) -> dict[str, Any]:
    return dict(unseal(design.sealed_values)) if design.sealed_values else {}


def held_for(version: Version) -> dict[str, Any]:
    """Only while a parameter is hidden: otherwise an edit could make a deployment show it."""
    if held := _held(version.design):
        with suppress(InputError):
            hidden = secrets.hidden_in(storage.files_of(version), version.root)
            return {key: own for key, own in held.items() if key in hidden}
    return {}
