"""TOSCA versions as runs see them: with their values, checked against a target, and compiled."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.accounts.sealing import unseal
from designer.designs import storage
from designer.designs.models import Version
from designer.engine import dialects
from designer.engine.hot.cloud import Cloud
from designer.engine.merging import Tree
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.views import Input
from designer.engine.source.files import File
from designer.engine.tosca.check import Analysis, check
from designer.engine.tosca.heat import compiler
from designer.engine.tosca.heat.output import SETTINGS
from designer.engine.tosca.running import inputs, packing
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.world import owner_of
from designer.runs import targets
from designer.runs.models import Run, Target


class Prepared(NamedTuple):
    errors: list[Diagnostic]
    compiled: dict[str, Any]
    """For Heat: the `path` and `text` of the template, and each resource's owner and line."""
    parameters: dict[str, Any]


def is_tosca(version: Version) -> bool:
    return dialects.name_of(storage.files_of(version), version.root) == "tosca"


def analyse(version: Version) -> Analysis:
    ignored = [own for own in version.design.project.ignored_rules if own != "remote-file"]
    return check(storage.files_of(version), version.root, version.environments, ignore=ignored)


def settings_for(cloud: Cloud | None) -> list[Input]:
    return [
        Input(
            name, name, "OpenStack", help, "string", False, False, "", suggestions=cloud.names(kind)
        )
        for name, (kind, help) in SETTINGS.items()
        if cloud
    ]


def typed(analysis: Analysis, values: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    own, problems = inputs.typed(
        analysis, {key: each for key, each in values.items() if key not in SETTINGS}
    )
    odd = {
        key: "This must be text." for key in SETTINGS if not isinstance(values.get(key, ""), str)
    }
    return own, inputs.lacking(analysis, own) | problems | odd


def for_heat(version: Version, compiled: dict[str, Any]) -> Tree:
    files = storage.files_of(version)
    if not compiled:
        return Tree(files, version.root, version.environments)
    return Tree({**files, compiled["path"]: File(compiled["text"].encode())}, compiled["path"], [])


def of_run(run: Run) -> Service:
    analysis = analyse(run.version)
    analysis.by_default = Service(
        analysis, typed(analysis, unseal(run.sealed_values)["all"])[0], final=True
    )
    return analysis.by_default


def prepare(analysis: Analysis, target: Target, values: dict[str, Any]) -> Prepared:
    service, compiled, parameters = (
        Service(analysis, typed(analysis, values)[0], final=True),
        {},
        {},
    )
    world = service.world
    if target.kind == Target.Kind.OPENSTACK:
        path = compiler.free_path(analysis.run.files, analysis.root)
        made = compiler.compile_to_hot(service, values, targets.cloud_of(target))
        line = analysis.service.module.source.document.line
        owners = {
            name: [str(owner_of(own) or ""), line(own.entity.key)]
            for name, own in made.owners.items()
        }
        compiled = {"path": path, "text": made.text, "owners": owners}
        parameters = {
            name: "" if (own := world.secret(word)) is None else own
            for name, word in made.inputs.items()
        }
    elif target.kind == Target.Kind.SSH:
        packing.check(service)
    else:
        service.check()
    return Prepared(
        [own for own in world.diagnostics() if own.severity == "error"], compiled, parameters
    )
