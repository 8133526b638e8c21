"""What may stand at each path of a template or an environment."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from designer.engine.hot import catalogue, environment, keywords, parameters
from designer.engine.hot.assist import help
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.check import Analysis
from designer.engine.hot.stack import Stack
from designer.engine.model.fields import Constraint, Field, Kind
from designer.engine.source.tree import Path


class Slot(NamedTuple):
    field: Field
    help: str = ""
    owner: ResourceType | None = None
    """The type whose property this is, and `steps` the path within its properties."""
    steps: tuple[str, ...] = ()
    calls: bool = False
    """Functions may stand here."""


def _choice(names: object) -> Field:
    return Field("string", constraints=(Constraint("allowed_values", list(names)),))  # type: ignore[call-overload]


def _map(topic: str, **fields: Field) -> Field:
    own = {
        name: replace(field, help=help.for_keyword(topic, name), update="in-place")
        for name, field in fields.items()
    }
    return Field("map", fields=own)


def _of(*kinds: Kind) -> tuple[Field, ...]:
    return tuple(Field(kind, update="in-place") for kind in kinds)


TEXT, NUMBER, FLAG, MAP, ANY = _of("string", "number", "boolean", "map", "any")
TEXTS = Field("list", item=TEXT)


class Schema:
    """For one file. `stack` is None for an environment."""

    def __init__(self, analysis: Analysis, stack: Stack | None) -> None:
        self.analysis = analysis
        self.stack = stack

    def at(self, path: Path) -> Slot:
        slot = Slot(self._root())
        for depth in range(len(path)):
            slot = self.below(slot, path[: depth + 1])
        return slot

    def below(self, parent: Slot, path: Path) -> Slot:
        """The slot for the last step of `path`, whose parent's slot is known."""
        step, stack = path[-1], self.stack
        if stack and len(path) == 2 and (entry := self._entry(stack, str(path[0]), str(step))):
            return Slot(entry)
        resource = (
            stack.resources.get(str(path[1]))
            if stack and path[0] == stack.template.words.resources and len(path) > 1
            else None
        )
        for instance in resource.instances if resource else ():
            if tuple(path[2:]) == instance.path and not instance.type.placeholder:
                return Slot(instance.type.properties, "", instance.type, (), calls=True)
        field = (
            parent.field.item if isinstance(step, int) else (parent.field.fields or {}).get(step)
        )
        if (
            parent.owner
            and parent.owner.name == "OS::Heat::AutoScalingGroup"
            and (*parent.steps, step) == ("resource",)
        ):
            field = Field(
                "map", required=True, update="in-place", fields={"type": TEXT, "properties": MAP}
            )
        field = field or ANY
        steps = (*parent.steps, "*" if isinstance(step, int) else step)
        text = field.help
        if parent.owner and not text and isinstance(step, str):
            text = help.for_property(
                parent.owner, [own for own in steps if own != "*"], self.analysis.run.cloud
            )
        calls = parent.calls or (len(path) == 3 and step in ("value", "metadata", "external_id"))
        return Slot(field, text, parent.owner, steps, calls)

    def _root(self) -> Field:
        if self.stack is None:
            return self._environment()
        names = _choice(self.stack.template.parameters)
        group = _map(
            "parameter", label=TEXT, description=TEXT, parameters=Field("list", item=names)
        )
        return _map(
            "template",
            heat_template_version=_choice(catalogue.HOT_DATES),
            description=TEXT,
            parameter_groups=Field("list", item=group),
            **dict.fromkeys(keywords.SECTIONS[3:], MAP),
        )

    def _environment(self) -> Field:
        def values(stacks: list[Stack]) -> Field:
            fields = {
                name: replace(own.field, required=False)
                for stack in stacks
                for name, own in stack.template.parameters.items()
            }
            return Field("map", fields=fields)

        root = [self.analysis.stack] if self.analysis.stack else []
        sections = dict.fromkeys(environment.SECTIONS, MAP) | {
            "parameters": values(root),
            "parameter_defaults": values(list(self.analysis.run.stacks.values())),
            "resource_registry": Field("map"),
            "encrypted_param_names": TEXTS,
            "event_sinks": Field("list"),
        }
        return _map("environment", **sections)

    def _entry(self, stack: Stack, section: str, name: str) -> Field | None:
        template = stack.template
        condition = _choice(template.conditions)
        if section == "parameters":
            return _parameter(
                template.parameters[name].field.kind if name in template.parameters else "any"
            )
        if section == "outputs":
            return _map(
                "output", description=TEXT, value=replace(ANY, required=True), condition=condition
            )
        if section == "Resources":
            return Field("map", fields={"Type": TEXT, "Properties": MAP})
        if section != "resources":
            return None
        kind = stack.resources[name].header.type if name in stack.resources else None
        others = _choice(own for own in template.resources if own != name)
        fields = {
            "type": replace(TEXT, required=True),
            "properties": MAP,
            "depends_on": Field("list", item=others),
            "condition": condition,
            "deletion_policy": _choice(
                ["Delete", "Retain", "Snapshot"][: 3 if kind and kind.snapshots else 2]
            ),
            "metadata": MAP,
            "description": TEXT,
            "external_id": TEXT,
        }
        if kind and kind.update_policy.fields:
            fields["update_policy"] = kind.update_policy
        return _map("resource", **fields)


def _parameter(kind: Kind) -> Field:
    bounds = Field("map", fields={"min": NUMBER, "max": NUMBER})
    tests = {
        "range": bounds,
        "length": bounds,
        "modulo": Field("map", fields={"step": NUMBER, "offset": NUMBER}),
        "allowed_values": Field("list", item=NUMBER if kind == "number" else TEXT),
        "allowed_pattern": TEXT,
        "custom_constraint": _choice(sorted(catalogue.CUSTOM_CONSTRAINTS)),
    }
    usable = {
        name: own
        for name, own in tests.items()
        if kind == "any" or kind in parameters.APPLIES_TO[name]
    }
    constraint = {
        name: replace(
            own, help=help.for_keyword("parameter", f"constraints.{name}"), update="in-place"
        )
        for name, own in (usable | {"description": TEXT}).items()
    }
    return _map(
        "parameter",
        type=replace(_choice(parameters.KINDS), required=True),
        label=TEXT,
        description=TEXT,
        default=TEXTS if kind == "list" else Field("any" if kind == "map" else kind),
        hidden=FLAG,
        immutable=FLAG,
        constraints=Field("list", item=Field("map", fields=constraint)),
        tags=TEXTS,
    )
