"""Count the servers of a design in either dialect. TOSCA is counted as the HOT that it becomes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from designer.engine import dialects
from designer.engine.hot.check import check
from designer.engine.hot.cloud import Cloud
from designer.engine.hot.codes import PLACEMENT
from designer.engine.hot.placing.census import Census
from designer.engine.placement.problem import Size
from designer.engine.source.bundle import Files
from designer.engine.source.editor import Workspace
from designer.engine.source.files import Splice
from designer.engine.source.limits import InputError
from designer.engine.tosca.check import check as check_tosca
from designer.engine.tosca.heat.compiler import compile_to_hot, free_path
from designer.engine.tosca.heat.output import without_settings
from designer.engine.tosca.running import trying


def census_of(
    files: Files,
    root: str,
    environments: Sequence[str],
    values: Mapping[str, Any],
    flavors: Mapping[str, Size],
    variables: Mapping[str, str] | None = None,
) -> Census:
    """Raises InputError if the design has errors, other than those of its policies."""
    if dialects.name_of(files, root) == "hot":
        analysis = check(files, root, environments, values=dict(values))
        _need_none([own for own in analysis.errors if own.rule != PLACEMENT.id])
        assert analysis.stack
        return Census(analysis.stack)
    checked = check_tosca(files, root, environments, variables=variables)
    _need_none(checked.errors)
    service = trying.with_inputs(checked, without_settings(values))
    listed = [
        {"id": name, "name": name, "vcpus": own.vcpus, "ram": own.ram_mb, "disk": own.disk_gb}
        for name, own in flavors.items()
    ]
    cloud = Cloud("The inventory", {"objects": {"nova.flavor": listed} if listed else {}})
    compiled, workspace = compile_to_hot(service, dict(values), cloud, ""), Workspace(files)
    _need_none(service.world.errors())
    if assumed := list(service.world.assumed.values()):  # it would be a placement of something else
        raise InputError(str(assumed[0]))
    path, line = free_path(files, root), checked.service.module.source.document.line
    workspace.apply([Splice(path, 0, 0, compiled.text)])
    stack = check(workspace, path).stack
    assert stack
    return Census(
        stack, {name: (root, line(own.entity.key)) for name, own in compiled.owners.items()}
    )


def _need_none(errors: Sequence[object]) -> None:
    if errors:
        raise InputError(str(errors[0]))
