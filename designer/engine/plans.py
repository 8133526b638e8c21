"""The steps of deploying or removing a design, in either dialect."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from designer.engine import dialects
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.graph import layers
from designer.engine.source.bundle import Files


class PlannedStep(NamedTuple):
    id: str
    node: str
    index: int  # type: ignore[assignment]
    operation: str
    after: list[str]


class Planned(NamedTuple):
    steps: list[PlannedStep]
    """Each after those that it waits for. Empty if there are errors."""
    errors: list[Diagnostic]


def plan(
    files: Files,
    root: str,
    environments: list[str],
    values: Mapping[str, Any],
    *,
    undeploy: bool = False,
    variables: Mapping[str, str] | None = None,
) -> Planned:
    is_hot = dialects.name_of(files, root) == "hot"
    options = {"values": dict(values)} if is_hot else {}
    analysis: Any = dialects.check(files, root, environments, variables=variables, **options)
    if analysis.errors:
        return Planned([], analysis.errors)
    if is_hot:
        return Planned(_of_stack(analysis.stack, undeploy), [])
    return _of_service(analysis, values, undeploy)


def _of_stack(stack: Any, undeploy: bool) -> list[PlannedStep]:
    """A number stands for resources that are waited for together. If very many, it is a step."""
    word, needs = "delete" if undeploy else "create", stack.needs()
    steps = {
        name: PlannedStep(f"{name}/{word}", name, 0, word, [])
        if isinstance(name, str)
        else PlannedStep(f"wait {name} ({stack.waits[name].reason})", "", 0, "wait", [])
        for name in needs
        if isinstance(name, str) or stack.waits[name].is_wide
    }
    before: dict[str | int, dict[str | int, None]] = {name: {} for name in steps}
    for name in steps:
        for need in needs[name]:
            for own in [need] if need in steps or isinstance(need, str) else needs[need]:
                if own in steps and own != name:
                    first, then = (name, own) if undeploy else (own, name)
                    before[then][first] = None
    return [
        steps[name]._replace(after=[steps[own].id for own in before[name]])
        for wave in layers(before)[0]
        for name in wave
    ]


def _of_service(analysis: Any, values: Mapping[str, Any], undeploy: bool) -> Planned:
    from designer.engine.tosca.running import trying

    service = trying.with_inputs(analysis, values, final=True)
    steps = (service.undeploy if undeploy else service.deploy).steps
    if errors := service.world.errors():
        return Planned([], errors)
    listed = [
        PlannedStep(
            own.id,
            own.instance.node.name,
            own.instance.index,
            own.operation,
            [each.id for each in own.after],
        )
        for own in steps
    ]
    return Planned(listed, [])
