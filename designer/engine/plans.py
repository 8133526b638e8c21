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
    word, needs = "delete" if undeploy else "create", stack.needs()
    before: dict[str, dict[str, None]] = {name: {} for name in needs if isinstance(name, str)}
    for name in before:
        for need in needs[name]:
            # A number stands for many resources that are waited for together.
            for own in needs[need] if isinstance(need, int) else [need]:
                if own in before and own != name:
                    first, then = (name, own) if undeploy else (own, name)
                    before[then][first] = None
    return [
        PlannedStep(f"{name}/{word}", name, 0, word, [f"{own}/{word}" for own in before[name]])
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
