"""Check a version with its values against a target, before any run exists."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple

from designer.accounts.models import Role, User
from designer.accounts.sealing import unseal
from designer.designs import storage, vault, versions
from designer.designs.models import Version
from designer.engine.hot import codes, launch
from designer.engine.hot.check import Analysis, check
from designer.engine.hot.cloud import NOT_ON_TARGET
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source.limits import InputError
from designer.runs import targets
from designer.runs.models import Deployment, Run, Target

MASK = "******"


class NotDeployableError(InputError):
    def __init__(self, diagnostics: list[Diagnostic], values: dict[str, str]) -> None:
        first = str(diagnostics[0]) if diagnostics else "{}: {}".format(*next(iter(values.items())))
        super().__init__(f"This cannot be deployed yet. {first}")
        self.diagnostics = diagnostics
        self.values = values


class Launch(NamedTuple):
    version: Version
    target: Target
    name: str
    given: dict[str, Any]
    values: dict[str, Any]
    """With those that the design holds."""
    shown: dict[str, Any]
    """With hidden ones masked."""


def prepare(
    user: User,
    version: Version,
    target: Target,
    name: str,
    values: dict[str, Any],
    like: Deployment | Run | None = None,
) -> Launch:
    """`values` go over those of `like`. A null takes one of those away."""
    user.require(Role.DEPLOYER, version.design.project_id)
    versions.need_number(version)
    if target.project_id != version.design.project_id:
        raise InputError("The target belongs to another project.")
    if masked := [key for key, own in values.items() if own == MASK]:
        raise NotDeployableError([], {masked[0]: "This is a mask. Leave it out to keep the value."})
    bare = _analyse(version)
    if bare.stack is None:
        raise NotDeployableError(bare.errors, {})
    declared, saved, kept = bare.stack.template.parameters, {}, []
    if like:
        sealed = unseal(like.sealed_values)
        saved = sealed["given"] if isinstance(like, Run) else sealed
        kept = (like.deployment if isinstance(like, Run) else like).kept
    saved = {key: own for key, own in saved.items() if key in declared}
    given = {key: own for key, own in (saved | values).items() if own is not None}
    every = {key: own for key, own in vault.held_for(version).items() if key not in kept} | given
    if problems := launch.problems(bare.stack, every, kept):
        raise NotDeployableError([], problems)
    hidden = _check(user, version, target, every) | (every.keys() - given.keys())
    # A value that was hidden does not come to light because a later version stops hiding it.
    was_hidden = {
        key for key in saved.keys() - values.keys() if like and like.values.get(key) == MASK
    }
    if exposed := (was_hidden - hidden) | {
        key for key in kept if key in declared and key not in every and not declared[key].hidden
    }:
        raise NotDeployableError(
            [], {min(exposed): "This is no longer hidden. Give its value again."}
        )
    shown = {key: MASK if key in hidden else own for key, own in every.items()}
    return Launch(version, target, name, given, every, shown)


def _analyse(version: Version, **options: Any) -> Analysis:
    files, ignored = storage.files_of(version), version.design.project.ignored_rules
    ignored = [own for own in ignored if own != codes.REMOTE_FILE.id]
    return check(files, version.root, version.environments, ignore=ignored, **options)


def _check(user: User, version: Version, target: Target, values: dict[str, Any]) -> set[str]:
    """Returns the parameters whose values are hidden, here or in a template that gets them."""
    full = _analyse(version, values=values, cloud=targets.cloud_of(target))
    if any(own.rule == NOT_ON_TARGET.id for own in full.errors):
        targets.refresh(user, target)  # what is remembered may be out of date
        full = _analyse(version, values=values, cloud=targets.cloud_of(target))
    remote = [own for own in full.diagnostics if own.rule == codes.REMOTE_FILE.id]
    if blocking := full.errors + remote:
        raise NotDeployableError(blocking, {})
    assert full.stack
    if fetched := launch.left_to_fetch(full.stack):
        raise InputError(
            f"Heat would fetch {fetched[0]} itself. Name a file of the design instead."
        )
    secrets: Collection[str] = set(launch.secrets(full.stack))
    return {
        name
        for name, value in values.items()
        if full.stack.template.parameters[name].hidden or str(value) in secrets
    }
