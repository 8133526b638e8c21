"""Put a provider template's resources in the place of the resource that uses it."""

from __future__ import annotations

from functools import partial
from typing import Any

from designer.engine.hot import bindings
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.moving import Scratch, depends_on, outermost, set_all_depends_on
from designer.engine.hot.functions.references import select
from designer.engine.hot.mentions import Mention, mentions, mentions_of
from designer.engine.model.words import unique
from designer.engine.source.limits import InputError


def inline_template(context: Context, name: str) -> None:
    context.need_hot()
    kind, editor = context.type_of(name), context.editor
    file = context.workspace.get(kind.template) if kind and kind.template else None
    if kind is None or file is None:
        raise InputError(f"The type of {name} is not a template of this design.")
    scratch = Scratch(kind.template, file.text)
    body = editor.value("resources", name)
    _check(context, scratch, name, body)
    context.warn_recreated([name], "Inlining")
    context.need_version(scratch.template.version.date, kind.template)
    scratch.relocate(context.file)
    _rename_apart(context, scratch, name)
    inner, first = list(scratch.template.resources), _first_to_be_built(scratch)
    _substitute(context, scratch, body.get("properties") or {})
    _inherit(scratch, body, depends_on(editor, name), first)
    found = [
        own
        for own in mentions_of(context.template, "resources", {name})
        if own.path[:2] != ("resources", name)
    ]

    def replace(call: Mention) -> None:
        editor.set(call.path, _output(context, scratch, call))

    # Innermost first: a step of one call may be another.
    calls = sorted(
        {own.path: own for own in found if own.function}.values(), key=lambda own: -len(own.path)
    )
    editor.in_bulk((own.path, partial(replace, own)) for own in calls)
    users = dict.fromkeys(str(own.path[1]) for own in found if not own.function)
    set_all_depends_on(
        editor,
        {
            user: [
                new for own in depends_on(editor, user) for new in (inner if own == name else [own])
            ]
            for user in users
        },
    )
    conditions = scratch.lifted("conditions")
    context.put_all(
        "conditions",
        {n: own for n, own in conditions.items() if n not in context.template.conditions},
    )
    context.put_all("resources", scratch.lifted("resources"))
    editor.remove(["resources"], [name])
    context.select = inner


def _check(context: Context, scratch: Scratch, name: str, body: dict[str, Any]) -> None:
    inner = scratch.template
    if not inner.version.is_hot or not inner.resources:
        raise InputError(f"{scratch.path} is not a HOT template with resources.")
    if extra := body.keys() - {"type", "properties", "depends_on", "condition", "description"}:
        raise InputError(f"{name} has {min(extra)}, which cannot be shared out among resources.")
    if (
        "resource_facade" in scratch.text
        or context.stack.resources[name].instances[0].properties is None
    ):
        raise InputError(f"{name} passes values that only a nested template can take.")
    if any(own.name in ("OS::stack_name", "OS::stack_id") for own in mentions(inner)):
        context.workspace.confirm("The nested stack's name and id will become this stack's.")


def _rename_apart(context: Context, scratch: Scratch, name: str) -> None:
    here, inner = context.template, scratch.template
    taken, names = {*inner.resources, *here.resources, *here.parameters}, {}
    for own in inner.resources:
        if own in here.resources or own in here.parameters:
            names[own] = unique(f"{name}_{own}", taken)
            taken.add(names[own])
    scratch.rename("resources", names)
    passed = context.editor.value("resources", name, "properties") or {}
    # A condition is the same one only if it reads the same parameters in the same way.
    same_inputs = all(
        passed.get(own.name) == {"get_param": own.name}
        for own in mentions(inner, "conditions")
        if own.section == "parameters"
    )
    clashing = [own for own in inner.conditions if own in here.conditions]
    if not same_inputs or any(
        scratch.editor.value("conditions", n) != context.editor.value("conditions", n)
        for n in clashing
    ):
        scratch.rename(
            "conditions", {n: context.fresh_name(f"{name}_{n}", here.conditions) for n in clashing}
        )


def _first_to_be_built(scratch: Scratch) -> set[str]:
    inner = scratch.template
    return {
        name
        for name in inner.resources
        if not any(own.section == "resources" for own in mentions(inner, "resources", name))
    }


def _substitute(context: Context, scratch: Scratch, passed: dict[str, Any]) -> None:
    inner, editor = scratch.template, scratch.editor
    defaults = context.analysis.run.environment.defaults

    def value_of(name: str) -> Any:
        parameter, value = inner.parameters[name], passed.get(name)
        if value is None and name in defaults:
            if name not in context.template.parameters:
                context.put(["parameters", name], editor.value("parameters", name))
            return {"get_param": name}
        value = parameter.field.default if value is None else value
        if value is None:
            raise InputError(f"Nothing gives a value for {name}.")
        literal = "get_" not in repr(value) and not bindings.problem(parameter, value)
        return (
            bindings.convert(parameter, value) if literal and not isinstance(value, dict) else value
        )

    def replaced(value: Any) -> Any:
        if isinstance(value, list):
            return [replaced(own) for own in value]
        if not isinstance(value, dict):
            return value
        new = {key: replaced(own) for key, own in value.items()}
        argument = new.get("get_param") if len(new) == 1 else None
        name, *steps = argument if isinstance(argument, list) and argument else [argument]
        return (
            _at(value_of(name), steps)
            if isinstance(name, str) and name in inner.parameters
            else new
        )

    calls = [
        own
        for own in mentions(inner)
        if own.function == "get_param" and own.name in inner.parameters
    ]
    editor.set_all([(own.path, replaced(editor.value(*own.path))) for own in outermost(calls)])


def _at(value: Any, steps: list[Any]) -> Any:
    """What a path into a value gives, written without the parameter or output in between."""
    for index, step in enumerate(steps):
        function = next(iter(value)) if isinstance(value, dict) and len(value) == 1 else ""
        if function in ("get_param", "get_attr"):
            start = value[function] if isinstance(value[function], list) else [value[function]]
            return {function: [*start, *steps[index:]]}
        value = None if isinstance(step, dict) else select(value, step, missing=None)
        if value is None:
            raise InputError(
                f"The path {steps} leads into a value that is computed. Simplify it first."
            )
    return value


def _inherit(scratch: Scratch, body: dict[str, Any], waits: list[str], first: set[str]) -> None:
    editor, outer = scratch.editor, body.get("condition")
    set_all_depends_on(editor, {name: [*depends_on(editor, name), *waits] for name in first})

    def guard(path: list[str]) -> None:
        if (own := editor.value(*path)) != outer:
            both = outer if own is None else {"and": [outer, own]}
            editor.set(path, both, ("condition", "depends_on", "properties"))

    paths = [["resources", name, "condition"] for name in scratch.template.resources]
    editor.in_bulk((path, partial(guard, path)) for path in paths if outer is not None)


def _output(context: Context, scratch: Scratch, mention: Mention) -> Any:
    arguments = context.editor.value(*mention.path, mention.function)
    key, *steps = (arguments[1:] or [""]) if mention.function == "get_attr" else ["OS::stack_id"]
    output = scratch.editor.value("outputs", key) if isinstance(key, str) else None
    if not isinstance(output, dict):
        raise InputError(
            f"{mention.path[1]} reads {mention.name} in a way that needs the nested stack."
        )
    value = _at(output.get("value"), steps)
    return {"if": [output["condition"], value, None]} if "condition" in output else value
