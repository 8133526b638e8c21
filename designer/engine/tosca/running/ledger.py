"""What has been done on the machines, and from that, what a run still has to do."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from typing import Any

from designer.engine.tosca.measures import Number
from designer.engine.tosca.running.service import Service
from designer.engine.tosca.running.steps import Step
from designer.engine.tosca.things import Deferred, Relation, is_known, owner_of

_JOINING = ("add_target", "add_source")


def _hash(*parts: Any, default: Callable[[Any], Any] = repr) -> str:
    text = json.dumps(parts, default=default, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def word(step: Step) -> str:
    return step.name.replace("-", "_")


class Digests:
    """`identity` covers type, host and create. An instance that gets another is replaced."""

    def __init__(self, service: Service) -> None:
        self.service, self.world = service, service.world
        self.identity: dict[Any, str] = {}
        self.steps: dict[Step, str] = {}
        for step in service.deploy.steps:
            self.steps[step] = self._of(step)
            if step.instance not in self.identity:
                own, created = step.instance, self.steps[step] * (step.name == "create")
                self.identity[own] = _hash(
                    own.node.type, own.host, self.identity.get(own.host), created
                )

    def _of(self, step: Step) -> str:
        scripts = [*step.scripts, *self.service.artifacts_of(step).values()]
        files = [
            file.hash for own in scripts if (file := self.world.analysis.run.files.get(own.path))
        ]
        inputs = {
            name: own.text if isinstance(own, Number) else own
            for name, own in step.inputs.items()
            if name != "TARGETS" or word(step) not in _JOINING
        }
        ends = (
            [step.thing.source, step.thing.target]
            if isinstance(step.thing, Relation) and word(step) in _JOINING
            else []
        )
        return _hash(
            files, inputs, [self.identity.get(own) for own in ends], default=self._deferred
        )

    def _deferred(self, value: Any) -> Any:
        if type(value) is not Deferred:
            return repr(value)
        if value.function == "get_input":
            given = self.world.secret(*value.arguments)
            return given if isinstance(given, dict | list) and is_known(given) else repr(given)
        source = (
            self.identity.get(owner_of(value.arguments[0]))
            if value.function == "get_attribute"
            else ""
        )
        return [value.function, source, *value.arguments]


class Ledger:
    """`state` is plain data, which is stored after every change."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.instances: dict[str, dict[str, Any]] = state.setdefault("instances", {})
        """For each that was begun: the `run` that made it, its `identity`, and its done `steps`."""
        self.attributes: dict[str, dict[str, str]] = state.setdefault("attributes", {})
        self.undone: dict[str, str] = state.setdefault("undone", {})
        """Undeploy steps that have run since the last success, with their instances."""

    def is_done(self, step: Step, digests: Digests) -> bool:
        own = self.instances.get(str(step.instance), {}).get("steps", {}).get(step.id)
        return own is not None and own[0] == digests.steps[step]

    def sort(self, new: Digests | None) -> tuple[set[str], set[str]]:
        """The instances that go, for good or to be made anew, and those that are set up again."""
        identities = {str(own): each for own, each in new.identity.items()} if new else {}
        going = {
            name for name, own in self.instances.items() if identities.get(name) != own["identity"]
        }
        wanted: dict[str, dict[str, str]] = {}
        for step, digest in new.steps.items() if new else ():
            if word(step) not in _JOINING:
                wanted.setdefault(str(step.instance), {})[step.id] = digest
        changed = set()
        for name in self.instances.keys() - going:
            done = {
                id: own
                for id, own in self.instances[name]["steps"].items()
                if own[1] not in _JOINING
            }
            is_up = any(own[1] == "start" for own in done.values())
            # A step that failed, or was never reached, is no reason to repeat those before it.
            differs = any(wanted.get(name, {}).get(id) != own[0] for id, own in done.items())
            has_more = wanted.get(name, {}).keys() - done.keys()
            if differs or (has_more and is_up and self.instances[name].get("whole")):
                changed.add(name)
        return going, changed

    def to_undo(self, old: Service, run: int, new: Digests | None) -> list[Step]:
        """Of the instances that `run` made."""
        going, changed = self.sort(new)
        kept = {str(own) for each in new.identity for own in each.out} if new else set()

        def is_due(step: Step) -> bool:
            name, thing = str(step.instance), step.thing
            own = self.instances.get(name)
            if own is None or own["run"] != run or step.id in self.undone:
                return False
            if isinstance(thing, Relation):
                ends = str(thing.source), str(thing.target)
                return all(end in self.instances for end in ends) and (
                    str(thing) not in kept or not going.isdisjoint(ends)
                )
            if step.name == "stop":
                return own.get("started", False) and (name in going or name in changed)
            return name in going

        return list(filter(is_due, old.undeploy.steps))

    def undo(self, step: Step) -> None:
        name = str(step.instance)
        self.undone[step.id] = name
        if isinstance(step.thing, Relation):
            for end in (step.thing.source, step.thing.target):
                self._keep(str(end), lambda id, _: f"{step.thing}/" not in id)
        elif step.name == "stop":
            self._reset(name)
        elif step.name == "delete":
            self._drop(name)

    def _keep(self, name: str, test: Callable[[str, str], bool]) -> None:
        if own := self.instances.get(name):
            own["steps"] = {id: done for id, done in own["steps"].items() if test(id, done[1])}

    def _reset(self, name: str) -> None:
        self._keep(name, lambda _, done: done in ("create", *_JOINING))
        self.instances[name] |= {"started": False, "whole": False}

    def _drop(self, name: str) -> None:
        del self.instances[name]
        self.attributes.pop(name, None)

    def sweep(self, new: Digests | None) -> None:
        """Once nothing is left to undo: forget what had no script to end it."""
        going, changed = self.sort(new)
        for name in going:
            self._drop(name)
        for name in changed:
            self._reset(name)
        wanted = {step.id for step in new.steps} if new else set()
        for name in self.instances:
            self._keep(name, lambda id, _: id in wanted)

    def begin(self, step: Step, digests: Digests, run: int) -> None:
        name = str(step.instance)
        own = self.instances.setdefault(
            name, {"steps": {}, "identity": digests.identity[step.instance]}
        )
        own["run"] = run
        for id in [id for id, whose in self.undone.items() if whose == name]:
            del self.undone[id]
        # With no script to start it, an instance counts as started from the first.
        own["started"] = (
            own.get("started")
            or step.name == "start"
            or "start" not in digests.service.deploy.scripts(step.instance.node, "Standard")[1]
        )

    def finish(self, step: Step, digests: Digests) -> None:
        self.instances[str(step.instance)]["steps"][step.id] = digests.steps[step], word(step)

    def conclude(self, run: int) -> None:
        self.undone.clear()
        for own in self.instances.values():
            own |= {"run": run, "whole": True}
