"""The values that a deployment asks for."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any

from designer.engine.hot import bindings, references
from designer.engine.hot.constraints import describe
from designer.engine.hot.stack import Stack
from designer.engine.model.views import Input
from designer.engine.model.words import words_in
from designer.engine.source.tree import child, items, plain, string

# Most templates declare no constraint, so a name is the only clue to what may be offered.
_CLUES = {
    "flavor": "nova.flavor",
    "instance_type": "nova.flavor",
    "image": "glance.image",
    "key_name": "nova.keypair",
    "public_net": "neutron.network",
    "external_net": "neutron.network",
    "availability_zone": "nova.zone",
}


def inputs(stack: Stack, held: Collection[str] = ()) -> list[Input]:
    """`held` names those that the design has a value for, outside its text."""
    groups = {
        str(plain(member)): string(child(group, "label")) or ""
        for group in items(child(stack.template.root, "parameter_groups"))
        for member in items(child(group, "parameters"))
    }
    declared, cloud, found = stack.template.parameters, stack.scope.run.cloud, []
    for name in [own for own in groups | dict.fromkeys(declared, "") if own in declared]:
        parameter, given = declared[name], stack.scope.bindings[name].given
        own, default = parameter.field, given.value if given else parameter.field.default
        shown = "" if parameter.hidden or default is None else _as_text(default, own.kind)
        entry = Input(
            name, parameter.label or name, groups.get(name, ""), own.help, own.kind,
            default is None and name not in held, parameter.hidden, shown,
        )  # fmt: skip
        kinds = [kind for clue, kind in _CLUES.items() if clue in name.lower()]
        for rule in own.constraints:
            if rule.kind == "allowed_values" and own.kind != "list":
                entry.choices = [str(value) for value in rule.argument]
            elif rule.kind == "custom" and "." in rule.argument:
                kinds.insert(0, rule.argument)
            else:
                entry.constraints.append(rule.description or describe(rule))
        entry.suggestions = cloud.names(kinds[0]) if cloud and kinds else []
        found.append(entry)
    return found


def _as_text(value: Any, kind: str) -> str:
    if isinstance(value, str):
        return value
    return (
        ",".join(map(str, value))
        if kind == "list" and isinstance(value, list)
        else json.dumps(value)
    )


def problems(stack: Stack, values: dict[str, Any], held: Collection[str] = ()) -> dict[str, str]:
    """What is wrong with each value. `stack` was checked without them."""
    declared = stack.template.parameters
    found = {name: "The template has no such parameter." for name in values if name not in declared}
    for entry in inputs(stack, held):
        value = values.get(entry.name)
        if value is None and entry.required:
            found[entry.name] = "This needs a value."
        elif value is not None and (why := bindings.problem(declared[entry.name], value)):
            found[entry.name] = f"This {why}"
    return found


def left_to_fetch(stack: Stack) -> list[str]:
    """The addresses that Heat would load itself, since no written reference makes us send them."""
    run, found = stack.scope.run, []
    for own in run.stacks.values():
        written = {reference.written for reference in references.in_template(own.template.source)}
        asked = (question[1] for question in own.scope.answers if question[0] == "type")
        found += [name for name in asked if "://" in name and name not in written]
        found += [
            "the TemplateURL of " + resource.name
            for resource in own.resources.values()
            if any(
                instance.type.name == "AWS::CloudFormation::Stack"
                for instance in resource.instances
            )
        ]
    return found


def secrets(stack: Stack) -> list[str]:
    """The text of every hidden value, wherever it came from."""
    hidden = [
        binding.value
        for own in stack.scope.run.stacks.values()
        for binding in own.scope.bindings.values()
        if binding.secret
    ]
    return words_in(hidden)


def revealing_outputs(stack: Stack) -> set[str]:
    """The outputs that read a hidden value, here or through a nested template's output."""
    nested = {own.instance.names[0]: own.stack for own in stack.nested}
    below = {id(own): revealing_outputs(own) for own in set(nested.values())}
    return {
        name
        for name, output in stack.outputs.items()
        if output.ev.secrets
        or any(
            use.attribute.rpartition(".")[2] in below[id(nested[use.name])]
            for use in output.ev.uses
            if use.name in nested
        )
    }
