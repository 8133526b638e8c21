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
        self, files: Files, root: str, environments: Sequence[str], given: Mapping[str, str],
        set_name: str | None = None,
    ) -> None:  # fmt: skip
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
        for module in self.run.modules.values():
            types.check(module)
        self.matcher.sample(self.ev)
        service.check(self.ev, self.matcher, topology)
        names.check_clashes(topology.module)
        for module in self.run.modules.values():
            artifacts.check_repositories(self.ev if topology.body else Evaluator(None), module)
            other = module is not topology.module and module.section(module.topology_key)
            names.check_uses(module, Topology(module) if other else topology)
        for name, (source, pair) in self.settings.inputs.items():
            found = self.run.found(source)
            if name not in topology.inputs:
                found.unknown(
                    codes.UNKNOWN_NAME,
                    pair.key,
                    name,
                    topology.inputs,
                    f"There is no input {name}.",
                )
                continue
            self.ev.muted = found
            written = Written(topology.module, pair.value)
            self.values[name] = fitting.read(self.ev, topology.inputs[name], written, None, name)
            self.ev.muted = None


def _as_it_would_run(analysis: Analysis, cloud: Any) -> list[Diagnostic]:
    """With the default inputs. Others may be given, so only a target makes an error of anything."""
    topology = analysis.service
    if cloud is None and not any(map(counts.is_written, topology.nodes.values())):
        return []
    service = analysis.by_default
    if cloud is None:
        for listed in service.world.by_node.values():
            for instance in listed[:1]:
                service.read_values(instance)
                service.read_inputs(instance)
        assert service.outputs is not None
        return [own._replace(severity="warning") for own in service.world.diagnostics()]
    from designer.engine.tosca.heat.compiler import compile_to_hot

    compile_to_hot(service, {}, cloud)
    return service.world.diagnostics()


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
        told = {(own.file, own.line, own.rule) for own in found}
        found += [
            own
            for own in _as_it_would_run(analysis, cloud)
            if (own.file, own.line, own.rule) not in told
        ]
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
