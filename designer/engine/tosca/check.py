"""Check a TOSCA design. Everything that shows, plans or deploys one starts here."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.silencing import unsilenced
from designer.engine.source.bundle import Files
from designer.engine.source.limits import InputError
from designer.engine.tosca import codes, fitting
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.loading import Library
from designer.engine.tosca.matching import Matcher
from designer.engine.tosca.modules import Written
from designer.engine.tosca.rules import artifacts, names, service, types
from designer.engine.tosca.running import counts
from designer.engine.tosca.topology import Topology
from designer.engine.tosca.variables import Settings, Variable

if TYPE_CHECKING:
    from designer.engine.tosca.running.service import Service


class Analysis:
    def __init__(
        self,
        files: Files,
        root: str,
        environments: Sequence[str],
        given: Mapping[str, str],
        set_name: str | None = None,
    ) -> None:
        self.root, self.environments = root, environments
        self.run = Library(files)
        self.settings = Settings(self.run, environments)
        self.set_name = self.settings.chosen if set_name is None else set_name
        self.variables: dict[str, Variable] = self.settings.values(self.set_name, given)
        self.module = self.run.load(root, self.variables)
        self.run.reachable += environments
        self.topology = Topology(self.module) if self.module else None
        self.ev = Evaluator(self.topology)
        self.values: dict[str, Any] = {}
        """Of the inputs, from the settings and from a deployment."""
        self.diagnostics: list[Diagnostic] = []
        if self.topology:
            self.matcher = Matcher(self.topology)
            self._check(self.topology)

    @property
    def errors(self) -> list[Diagnostic]:
        return [own for own in self.diagnostics if own.severity == "error"]

    @cached_property
    def service(self) -> Topology:
        if self.topology is None:
            raise InputError(str(self.run.unreadable[self.root]))
        return self.topology

    @cached_property
    def by_default(self) -> Service:
        """With the inputs that the settings and the defaults give."""
        from designer.engine.tosca.running.service import Service

        return Service(self, self.values)

    def _check(self, topology: Topology) -> None:
        in_types = Evaluator(None)
        in_types.budget.room += sum(len(own.document.text) for own in self.run.sources.values())
        for module in self.run.modules.values():
            types.check(in_types, module)
        self.matcher.sample(self.ev)
        service.check(self.ev, self.matcher, topology)
        names.check_clashes(topology.module)
        for module in self.run.modules.values():
            artifacts.check_repositories(self.ev if topology.body else in_types, module)
            other = module is not topology.module and module.section(module.topology_key)
            names.check_uses(module, Topology(module) if other else topology)
        for name, (source, pair) in self.settings.inputs.items():
            found = self.run.found(source)
            if name not in topology.inputs:
                message = f"There is no input {name}."
                found.unknown(codes.UNKNOWN_NAME, pair.key, name, topology.inputs, message)
                continue
            self.ev.muted = found
            written = Written(topology.module, pair.value)
            self.values[name] = fitting.read(self.ev, topology.inputs[name], written, None, name)
            self.ev.muted = None


def _as_it_would_run(analysis: Analysis, cloud: Any, told: list[Diagnostic]) -> list[Diagnostic]:
    """With the default inputs. Others may be given, so only a target makes an error of anything."""
    if cloud is not None:
        from designer.engine.tosca.heat.compiler import compile_to_hot

        compile_to_hot(analysis.by_default, {}, cloud)
        return analysis.by_default.world.news(told)
    if not counts.may_vary(analysis.service):
        return []
    analysis.by_default.read_samples()
    return [own._replace(severity="warning") for own in analysis.by_default.world.news(told)]


def check(
    files: Files,
    root: str,
    environments: Sequence[str] = (),
    *,
    cloud: Any = None,
    ignore: Collection[str] = (),
    variables: Mapping[str, str] | None = None,
) -> Analysis:
    """With a cloud, also for what compiling it to HOT would refuse."""
    analysis = Analysis(files, root, environments, variables or {})
    found = analysis.run.diagnostics()
    if analysis.topology and not any(own.severity == "error" for own in found):
        found += _as_it_would_run(analysis, cloud, found)
    known = {own[:8] for own in found}
    for name in analysis.settings.sets.keys() - {analysis.set_name}:
        other = Analysis(files, root, environments, variables or {}, name).run.diagnostics()
        fresh = [own for own in other if own[:8] not in known and own.severity != "info"]
        found += [
            own._replace(message=f"With the set {name}: {own.message}", fix=None) for own in fresh
        ]
    analysis.diagnostics = unsilenced(
        sorted(found, key=lambda own: own[:8]), analysis.run.sources, ignore
    )
    return analysis
