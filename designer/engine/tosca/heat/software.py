"""Operations as software configs and deployments, in the order of the plans."""

from __future__ import annotations

import posixpath
from typing import Any

from designer.engine.source import bundle
from designer.engine.tosca.heat import machines
from designer.engine.tosca.heat.output import Hot, Output, attribute, tag
from designer.engine.tosca.running.counts import is_attachment, is_binding
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.things import Instance, Relation

_MOST_CARRIED = 20
"""Waits that a step with no script passes on. More are gathered in one resource."""
_GROUPS = {"ansible": "ansible", "puppet": "puppet"}


def _suffix(out: Output, step: Step) -> str:
    place = step.id.rpartition(f"{step.thing}/")[0].replace(":", "_")
    if not isinstance(step.thing, Relation):
        return place + step.name
    other = step.thing.source if step.instance is step.thing.target else step.thing.target
    return f"{place}{step.name}_{step.thing.link.label}_{out.name(other)}"


class Software:
    def __init__(self, out: Output, path: str) -> None:
        self.out, self.service, self.path = out, out.service, path
        self._configs: dict[str, str] = {}
        self._returned: dict[Step, list[str]] = {}

    def add(self) -> None:
        out, deploy, undeploy = self.out, self.service.deploy, self.service.undeploy
        for target, (step, output) in deploy.sources.items():
            self._returned.setdefault(step, []).append(output)
            out.attributes[target] = attribute(out.name(step.instance, _suffix(out, step)), output)
        done: dict[Step, list[str]] = {}
        for step in deploy.steps:
            before = list(dict.fromkeys(name for own in step.needs for name in done[own]))
            built = out.ready.get(step.instance, []) if isinstance(step.thing, Instance) else []
            if step.name == "create" and built:
                self._order_infrastructure(step, built, done)
            if name := self._deployment(step):
                out.depend(name, before)
                if not before or step.machine is step.instance:
                    out.depend(name, out.ready[step.machine])
            elif step.name == "create" and not built:
                name = out.add(step.instance, "", "OS::Heat::None")
                out.depend(name, before)
            done[step] = [name] if name else built or before
        # Heat deletes in the reverse of its order, so here each step waits for those after it.
        earlier: dict[Step, list[str]] = {}
        for step in undeploy.steps:
            before = list(dict.fromkeys(name for own in step.needs for name in earlier[own]))
            if name := self._deployment(step, actions=["DELETE"]):
                out.depend(name, out.ready[step.machine])
            elif len(before) > _MOST_CARRIED:
                name = out.add(step.instance, f"{_suffix(out, step)}_wait", "OS::Heat::None")
            for own in before if name else ():
                out.depend(own, [name])
            earlier[step] = [name] if name else before

    def _order_infrastructure(
        self, step: Step, built: list[str], done: dict[Step, list[str]]
    ) -> None:
        """References already order ports, networks and volumes, and not always as TOSCA does."""
        wanted = {
            own.target
            for own in step.instance.out
            if not (
                is_binding(own.link)
                or is_attachment(own.link)
                or own.link.name in ("link", "virtual_link")
            )
        }
        self.out.depend(
            built[0], [name for own in step.needs if own.instance in wanted for name in done[own]]
        )

    def _deployment(self, step: Step, **more: Any) -> str:
        out = self.out
        if not step.scripts or step.machine is None or not step.scripts[0].path:
            return ""
        if not out.is_server(step.machine):
            out.world.refuse(
                step.instance, f"{step.machine.node} is not a Compute, so no script can run on it."
            )
            return ""
        if len(step.scripts) > 1 or self.service.artifacts_of(step):
            out.world.refuse(
                step.thing,
                f"Heat sends one script and no other file, and {step.operation} needs more.",
            )
        config, suffix = self._config(step), _suffix(out, step)
        return machines.deployment(
            out, step.instance, suffix, step.machine, config, step.inputs, **more
        )

    def _config(self, step: Step) -> str:
        """Named by what it holds: with another name, Heat would run its deployments again."""
        script, design = step.scripts[0], self.out.world.analysis
        inputs, outputs = sorted(step.inputs), sorted(set(self._returned.get(step, ())))
        key = repr([bundle.relative(design.root, script.path), inputs, outputs])
        if key not in self._configs:
            body = {
                "group": _GROUPS.get(script.language, "script"),
                "config": Hot({"get_file": bundle.relative(self.path, script.path)}),
                "inputs": [{"name": own} for own in inputs],
                "outputs": [{"name": own} for own in outputs],
            }
            stem = posixpath.basename(script.path).partition(".")[0]
            name, given = f"{stem}_script_{tag(key)}", {k: own for k, own in body.items() if own}
            self._configs[key] = self.out.add_shared(
                name, step.instance, "OS::Heat::SoftwareConfig", **given
            )
            self._warn_of_line_ends(step)
        return self._configs[key]

    def _warn_of_line_ends(self, step: Step) -> None:
        script, world = step.scripts[0], self.out.world
        file = world.analysis.run.files.get(script.path)
        is_run = script.language in ("shell", "python")
        if is_run and file and file.is_text and "\r" in file.raw.partition("\n")[0]:
            message = (
                f"{script.name} has Windows line ends. Heat sends them, and it will not start."
            )
            world.refuse(step.thing, message, severity="warning")
