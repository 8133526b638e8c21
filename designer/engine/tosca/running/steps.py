"""One operation on one instance or relation, with its script, inputs and outputs."""

from __future__ import annotations

import posixpath
from functools import cached_property
from typing import Any, NamedTuple

from designer.engine.source import bundle
from designer.engine.source.tree import Map, Node, child, items, plain, string
from designer.engine.tosca import fitting, paths
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.interfaces import Interface, Operation
from designer.engine.tosca.modules import Written
from designer.engine.tosca.running.world import World, machine_of
from designer.engine.tosca.things import Instance, Relation, Thing

TIMEOUT = 1800
_ON_TARGET = ("pre_configure_target", "post_configure_target", "add_source", "remove_source")
_KINDS = {"Standard": ("standard", "lifecycle"), "Configure": ("configure",)}
_LANGUAGES = {
    ".py": "python",
    ".yml": "ansible",
    ".yaml": "ansible",
    ".ansible": "ansible",
    ".pp": "puppet",
}


class Script(NamedTuple):
    path: str
    """In the design. Empty if the artifact is not there."""
    written: Written
    name: str

    @property
    def language(self) -> str:
        return _LANGUAGES.get(posixpath.splitext(self.name)[1].lower(), "shell")


def lifecycle(entity: Entity, kind: str) -> tuple[str, dict[str, str]]:
    """The name of its Standard or Configure interface, and of each operation that has a script."""
    for name, own in entity.interfaces.items():
        if name.lower() in _KINDS[kind] or (
            own.type and not own.type.words.isdisjoint(_KINDS[kind])
        ):
            return name, {
                n.replace("-", "_"): n for n, each in own.operations.items() if each.implementation
            }
    return kind, {}


def artifact(world: World, thing: Thing, written: Written) -> Script:
    module, node = written
    owner = thing.source if isinstance(thing, Relation) else thing
    if isinstance(owner, Instance) and (named := owner.node.artifacts.get(string(node) or "")):
        module, node = named
    is_short = not isinstance(node, Map) or call_of(node, module.major)
    file = node if is_short else child(node, "file")
    name = world.evaluate(module, file, thing)
    name = name if isinstance(name, str) else ""
    if repository := module.find("repository", string(child(node, "repository"))):
        body = repository.pair.value
        url = world.evaluate(repository.module, child(body, "url") or body, None)
        name = f"{str(url).rstrip('/')}/{name}"
    # Archives name scripts from their top as often as from the file.
    above = posixpath.dirname(world.analysis.root)
    places = [
        bundle.resolve(own, name.lstrip("/"))
        for own in (module.path, above + "/" * bool(above), above)
    ]
    found = next((own for own in places if name and world.analysis.run.files.get(own)), "")
    return Script(found, Written(module, file or node), name)


class Step:
    def __init__(
        self, world: World, thing: Thing, interface: str, name: str, prefix: str = ""
    ) -> None:
        self.world, self.thing, self.name = world, thing, name
        self.operation = f"{interface}.{name}"
        self.id = f"{prefix}{thing}/{self.operation}"
        self.interface = thing.entity.interfaces.get(interface) or Interface()
        self.definition = self.interface.operations.get(name) or Operation()
        self.needs: list[Step] = []
        self.previous: Step | None = None
        """The one before it on its machine, where steps never overlap."""
        self.given: dict[str, Written] = {}
        """Inputs from a workflow's call."""
        side = string(child(self.body, "operation_host"))
        self.instance: Instance = thing  # type: ignore[assignment]
        if isinstance(thing, Relation):
            on_target = side == "TARGET" or (
                side != "SOURCE" and name.replace("-", "_") in _ON_TARGET
            )
            self.instance = thing.target if on_target and thing.target else thing.source
        self.machine = machine_of(self.instance)

    def __repr__(self) -> str:
        return self.id

    @property
    def body(self) -> Node | None:
        return self.definition.implementation.node if self.definition.implementation else None

    @property
    def after(self) -> list[Step]:
        return list(dict.fromkeys([*self.needs, *filter(None, [self.previous])]))

    @cached_property
    def scripts(self) -> list[Script]:
        """The one that is run, then those that it needs beside it."""
        if self.definition.implementation is None:
            return []
        module, node = self.definition.implementation
        nodes = [child(node, "primary") or node, *items(child(node, "dependencies"))]
        return [artifact(self.world, self.thing, Written(module, own)) for own in nodes]

    @property
    def timeout(self) -> int:
        own = plain(child(self.body, "timeout"))
        return own if type(own) is int and own > 0 else TIMEOUT

    @cached_property
    def inputs(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if self.definition.implementation is None:
            return found
        for table in (self.interface.inputs, self.definition.inputs):
            for name, schema in table.items():
                if written := schema.fixed or schema.default:
                    found[name] = fitting.read(self.world, schema, written, self.thing, name)
        found |= {name: self.world.value_of(own, self.thing) for name, own in self.given.items()}
        if isinstance(self.thing, Relation):
            own = self.thing
            ends = {"SOURCE": str(own.source), "TARGET": str(own.target)}
            found = ends | {"TARGETS": self.world.targets_of(own)} | found
        return {name: value for name, value in found.items() if value is not None}

    @cached_property
    def outputs(self) -> dict[str, tuple[Thing, str]]:
        """The attribute that takes each. With no script, nothing is returned."""
        found = {}
        for name, schema in self.definition.outputs.items() if self.body else ():
            if schema.mapping is None or len(items(schema.mapping.node)) < 2:
                continue
            module, node = schema.mapping
            try:
                things, rest, _, _ = paths.reach(
                    self.world, module, plain(node), self.thing, "attributes"
                )
            except paths.PathError:
                things, rest = [], []
            if len(things) == len(rest) == 1:
                found[name] = things[0], str(rest[0])
            else:
                self.world.refuse(self.thing, f"The output {name} must go to one whole attribute.")
        return found
