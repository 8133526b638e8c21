"""Check a version with its values against a target, before any run exists."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple

from designer.accounts.models import Role, User
from designer.accounts.sealing import seal, unseal
from designer.designs import pictures, storage, vault, versions
from designer.designs.models import Version
from designer.engine import dialects
from designer.engine.hot import launch
from designer.engine.hot.check import Analysis, check
from designer.engine.hot.cloud import NOT_ON_TARGET, Cloud
from designer.engine.model import codes as common
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.views import Input
from designer.engine.source.limits import InputError
from designer.engine.tosca.heat.output import SETTINGS
from designer.engine.tosca.running import inputs
from designer.engine.tosca.running.service import Service
from designer.runs import machines, services, targets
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
    compiled: dict[str, Any]
    parameters: dict[str, Any]
    """For what is compiled."""

    @property
    def sealed(self) -> str:
        return seal({"given": self.given, "all": self.values, "heat": self.parameters})


def asked_for(version: Version, cloud: Cloud | None) -> list[Input]:
    files = storage.files_of(version)
    is_tosca = services.is_tosca(version)
    analysis = pictures.analyse(version, files, None if is_tosca else cloud)
    found = dialects.of(files, version.root).inputs(analysis, vault.held_for(version))
    return found + services.settings_for(cloud) * is_tosca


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
    own = (_Service if services.is_tosca(version) else _Stack)(user, version, target)
    declared, saved, kept = own.declared, {}, []
    if like:
        sealed = unseal(like.sealed_values)
        saved = sealed["given"] if isinstance(like, Run) else sealed
        kept = (like.deployment if isinstance(like, Run) else like).kept
    saved = {key: own for key, own in saved.items() if key in declared}
    given = {key: own for key, own in (saved | values).items() if own is not None}
    every = {key: own for key, own in vault.held_for(version).items() if key not in kept} | given
    hidden = own.check(every, kept, like.deployment if isinstance(like, Run) else like) | (
        every.keys() - given.keys()
    )
    # A value that was hidden does not come to light because a later version stops hiding it.
    was_hidden = {
        key for key in saved.keys() - values.keys() if like and like.values.get(key) == MASK
    }
    if exposed := (was_hidden - hidden) | {
        key for key in kept if key in declared and key not in every and not declared[key]
    }:
        raise NotDeployableError(
            [], {min(exposed): "This is no longer hidden. Give its value again."}
        )
    shown = {key: MASK if key in hidden else own for key, own in every.items()}
    return Launch(version, target, name, given, every, shown, own.compiled, own.parameters)


class _Stack:
    def __init__(self, user: User, version: Version, target: Target) -> None:
        self.user, self.version, self.target = user, version, target
        self.compiled: dict[str, Any] = {}
        self.parameters: dict[str, Any] = {}
        self.declared = self.read()
        """Whether each value is hidden."""

    def read(self) -> dict[str, bool]:
        if self.target.kind == Target.Kind.SSH:
            raise InputError("A HOT template needs Heat. Only TOSCA runs on machines over SSH.")
        bare = _analyse(self.version)
        if bare.stack is None:
            raise NotDeployableError(bare.errors, {})
        self.stack = bare.stack
        return {name: own.hidden for name, own in bare.stack.template.parameters.items()}

    def check(self, values: dict[str, Any], kept: list[str], _own: Deployment | None) -> set[str]:
        """Returns the names of those that are hidden."""
        if problems := launch.problems(self.stack, values, kept):
            raise NotDeployableError([], problems)
        return _check(self.user, self.version, self.target, values)


class _Service(_Stack):
    def read(self) -> dict[str, bool]:
        self.analysis = services.analyse(self.version)
        remote = [own for own in self.analysis.diagnostics if own.rule == common.REMOTE_FILE.id]
        if blocking := self.analysis.errors + remote:
            raise NotDeployableError(blocking, {})
        return dict.fromkeys(SETTINGS, False) | {
            own.name: own.hidden for own in inputs.describe(self.analysis)
        }

    def check(self, values: dict[str, Any], _kept: list[str], own: Deployment | None) -> set[str]:
        typed, problems = services.typed(self.analysis, values)
        if problems:
            raise NotDeployableError([], problems)
        errors, self.compiled, self.parameters = services.prepare(
            self.analysis, self.target, values
        )
        if errors and self.compiled:
            targets.refresh(self.user, self.target)  # what is remembered may be out of date
            errors, self.compiled, self.parameters = services.prepare(
                self.analysis, self.target, values
            )
        if self.compiled and not errors:
            errors = self._errors_of_compiled()
        if errors:
            raise NotDeployableError(errors, {})
        if self.target.kind == Target.Kind.SSH:
            machines.assign(self.target, own, Service(self.analysis, typed).deploy.instances)
        return {name for name in values if self.declared[name]}

    def _errors_of_compiled(self) -> list[Diagnostic]:
        """Each on the line of the node that its resource stands for."""
        files, root, _ = services.for_heat(self.version, self.compiled)
        found = check(
            files, root, values=self.parameters, cloud=targets.cloud_of(self.target)
        ).errors
        lines = [self.compiled["owners"].get(own.node, ["", 1])[1] for own in found]
        return [
            Diagnostic(
                self.version.root, line, 1, line, 1, own.rule, "error", f"In Heat: {own.message}"
            )
            for own, line in zip(found, lines, strict=True)
        ]


def _analyse(version: Version, **options: Any) -> Analysis:
    files, ignored = storage.files_of(version), version.design.project.ignored_rules
    ignored = [own for own in ignored if own != common.REMOTE_FILE.id]
    return check(files, version.root, version.environments, ignore=ignored, **options)


def _check(user: User, version: Version, target: Target, values: dict[str, Any]) -> set[str]:
    """Returns the parameters whose values are hidden, here or in a template that gets them."""
    full = _analyse(version, values=values, cloud=targets.cloud_of(target))
    if any(own.rule == NOT_ON_TARGET.id for own in full.errors):
        targets.refresh(user, target)  # what is remembered may be out of date
        full = _analyse(version, values=values, cloud=targets.cloud_of(target))
    remote = [own for own in full.diagnostics if own.rule == common.REMOTE_FILE.id]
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
