"""Look at a service with other inputs than its defaults."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source.limits import InputError
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.running import inputs
from designer.engine.tosca.running.service import Service


def with_inputs(analysis: Analysis, given: Mapping[str, Any], *, final: bool = False) -> Service:
    """From here on, it is also the analysis' default one. Raises InputError."""
    values, problems = inputs.typed(analysis, given)
    if problems:
        raise InputError("{}: {}".format(*next(iter(problems.items()))))
    analysis.by_default = Service(analysis, values, final=final)
    return analysis.by_default


def try_out(analysis: Any, lens: str, given: Mapping[str, Any]) -> list[Diagnostic]:
    """What goes wrong with the instances or the plan that a lens shows."""
    if analysis.topology is None or lens == "types":
        return []
    service = with_inputs(
        analysis, {name: own for name, own in given.items() if name in analysis.topology.inputs}
    )
    _ = service.undeploy if lens == "undeploy" else service.deploy
    return service.world.news(analysis.diagnostics)
