"""Move resources into a provider template. The edges that are cut become its interface."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import Any

from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.moving import (
    Scratch,
    depends_on,
    fragment,
    needs_of,
    outermost,
    set_all_depends_on,
)
from designer.engine.hot.mentions import Mention, mentions, mentions_of
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.model.graph import cycles
from designer.engine.model.words import listing, snake, unique
from designer.engine.source import bundle
from designer.engine.source.files import Splice
from designer.engine.source.limits import InputError

# In a nested stack these have other values, so the parent's are passed in.
_PSEUDO = {"OS::stack_name": "parent_stack_name", "OS::stack_id": "parent_stack_id"}
_PARAMETER_TYPES = {
    "list": "json",
    "map": "json",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
}


def extract_template(context: Context, names: list[str], name: str, to: str | None = None) -> None:
    context.need_hot()
    context.need(*names)
    chosen = set(names)
    path = bundle.clean_path(to or bundle.resolve(context.file, snake(name) + ".yaml"))
    _check(context, chosen, name, path)
    context.warn_recreated(names, "Moving it into a nested template")
    parent, editor = context.template, context.editor
    wanted = needs_of(parent, chosen)
    shared = _shared_condition(context, chosen)
    scratch = Scratch(context.file, fragment(parent, wanted, editor.style))
    passed: dict[str, Any] = {own: {"get_param": own} for own in wanted["parameters"]}
    # The default stays with the parent alone, so that there is one place to change it.
    scratch.editor.in_bulk(
        (
            ["parameters", own, "default"],
            partial(scratch.editor.remove, ["parameters", own], ["default"]),
        )
        for own in passed
    )
    waits = _cut_inputs(context, scratch, chosen, passed) + _implied_waits(context, chosen)
    _cut_outputs(context, scratch, chosen, name)
    scratch.relocate(path)
    context.workspace.apply([Splice(path, 0, 0, scratch.text)])
    body = {
        "type": bundle.relative(context.file, path),
        "condition": shared,
        "depends_on": list(dict.fromkeys(waits)),
        "properties": passed,
    }
    temporary = context.fresh_name(name)
    context.put(["resources", temporary], {key: own for key, own in body.items() if own})
    editor.remove(["resources"], chosen)
    editor.rewrite([(context.template.resources[temporary].key, name)])
    context.select = [name]


def _check(context: Context, chosen: set[str], name: str, path: str) -> None:
    if not chosen:
        raise InputError("Select the resources to move.")
    if name not in chosen:
        context.check_new_name(name, "resources")
    if context.workspace.get(path) is not None or not path.endswith(TEMPLATE_SUFFIXES):
        raise InputError(f"Choose a new file whose name ends in .yaml, not {path}.")
    if own := chosen & context.stack.scope.registry.named:
        raise InputError(
            f"An environment has settings for {listing(own, 'and')} by name. Move those first."
        )
    if any("resource_facade" in str(context.editor.value("resources", own)) for own in chosen):
        raise InputError("resource_facade would mean another resource in a nested template.")
    merged: dict[str, set[str]] = {}
    for user, resource in context.stack.resources.items():
        targets = {"" if use.name in chosen else use.name for use in resource.uses}
        merged.setdefault("" if user in chosen else user, set()).update(targets)
    merged[""].discard("")
    for cycle in cycles(merged):
        if "" in cycle:
            between = listing(filter(None, cycle), "and")
            raise InputError(
                f"The selection needs {between}, which needs the selection. Include it too."
            )


def _shared_condition(context: Context, chosen: set[str]) -> Any:
    """Then the nested stack, and what it reads, exists only when its resources do."""
    first, *others = (context.editor.value("resources", name, "condition") for name in chosen)
    return first if all(own == first for own in others) else None


def _cut_inputs(
    context: Context, scratch: Scratch, chosen: set[str], passed: dict[str, Any]
) -> list[str]:
    """Returns what the nested stack has to wait for."""
    editor = scratch.editor
    targets = {name: depends_on(editor, name) for name in scratch.template.resources}
    set_all_depends_on(
        editor, {name: [own for own in targets[name] if own in chosen] for name in targets}
    )
    cut = [own for own in mentions(scratch.template) if own.function and _is_outside(own, chosen)]
    names: dict[str, str] = {}
    definitions, calls, taken = {}, [], {*passed, *chosen}
    for mention in reversed(outermost(cut)):
        call = editor.value(*mention.path)
        if any(
            own.name in chosen and own.path[: len(mention.path)] == mention.path
            for own in mentions(scratch.template, *map(str, mention.path[:2]))
            if own.section == "resources"
        ):
            raise InputError(
                f"A call in {mention.path[1]} reads from both sides. Include {mention.name} too."
            )
        if repr(call) not in names:
            name = names[repr(call)] = unique(_PSEUDO.get(mention.name) or _name_for(call), taken)
            taken.add(name)
            passed[name] = _guarded(context, mention, call)
            definitions[name] = {"type": _type_for(context, mention)}
        calls.append((mention.path, {"get_param": names[repr(call)]}))
    editor.set_all(calls)
    editor.extend(["parameters"], definitions, ("parameters", "conditions", "resources"))
    return [own for listed in targets.values() for own in listed if own not in chosen]


def _is_outside(mention: Mention, chosen: set[str]) -> bool:
    return mention.name not in chosen if mention.section == "resources" else mention.name in _PSEUDO


def _guarded(context: Context, mention: Mention, call: Any) -> Any:
    """A resource that may not exist is read only when it does."""
    condition = context.editor.value("resources", mention.name, "condition")
    return call if condition is None else {"if": [condition, call, None]}


def _name_for(call: dict[str, Any]) -> str:
    ((function, arguments),) = call.items()
    if function == "get_resource":
        return snake(f"{arguments}_id")
    steps = arguments if isinstance(arguments, list) else [arguments]
    return snake("_".join(own for own in steps if isinstance(own, str)))


def _type_for(context: Context, mention: Mention) -> str:
    """From the property that takes the value if that is known, else from the attribute."""
    if mention.function != "get_attr":
        return "string"
    user = context.type_of(str(mention.path[1]))
    field = user.properties if user and mention.path[2] == "properties" else None
    for step in mention.path[3:]:
        field = field and (field.item if isinstance(step, int) else (field.fields or {}).get(step))
    if field and field.kind != "any":
        return _PARAMETER_TYPES.get(field.kind, "string")
    _, *steps = context.editor.value(*mention.path, "get_attr")
    source = context.type_of(mention.name)
    kind = source.attributes.get(str(steps[0]), "any") if source and len(steps) == 1 else "any"
    listed = len(mention.path) > 2 and mention.path[-2] in (
        "list_join",
        "list_concat",
        "map_merge",
        "for_each",
    )
    group = source is not None and source.open_attributes and "Group" in source.name
    whole = not steps or listed or (group and len(steps) == 1 and "." not in str(steps[0]))
    return "json" if whole else _PARAMETER_TYPES.get(kind, "string")


def _implied_waits(context: Context, chosen: set[str]) -> list[str]:
    """Heat adds its own ordering only within one stack, so across the cut it is written out."""
    stack = context.stack
    used_by = defaultdict(list)
    for name, own in stack.resources.items():
        for use in own.uses:
            used_by[use.name].append(name)
    excluded, pending = set(chosen), list(chosen)
    for name in pending:
        fresh = set(used_by[name]) - excluded
        excluded |= fresh
        pending += fresh
    excluded |= {
        use.name
        for name in chosen
        for use in stack.resources[name].uses
        if use.kind != "depends_on"
    }
    return [
        target
        for wait in stack.waits
        if not chosen.isdisjoint(wait.sources) and wait.reason != "any subnet"
        for target in wait.targets
        if target not in excluded
    ]


def _cut_outputs(context: Context, scratch: Scratch, chosen: set[str], name: str) -> None:
    editor, parent = context.editor, context.template
    found = [
        own
        for own in mentions_of(parent, "resources", chosen)
        if own.path[0] != "resources" or own.path[1] not in chosen
    ]
    outputs, calls = _Outputs(scratch), []
    for mention in outermost(own for own in found if own.function):
        call, rest = editor.value(*mention.path), []
        if mention.function == "get_attr":
            # Steps that are themselves calls are taken from the output, in the parent.
            steps = call["get_attr"]
            fixed = next((n for n, own in enumerate(steps) if isinstance(own, dict)), len(steps))
            call, rest = (
                {"get_attr": steps[:fixed]},
                [_redirect(own, chosen, name, outputs) for own in steps[fixed:]],
            )
        calls.append((mention.path, {"get_attr": [name, outputs.name_of(call), *rest]}))
    editor.set_all(calls)
    scratch.editor.extend(["outputs"], outputs.definitions)
    waits = {
        str(own.path[1]): depends_on(editor, str(own.path[1])) for own in found if not own.function
    }
    set_all_depends_on(
        editor, {user: [name if own in chosen else own for own in waits[user]] for user in waits}
    )


def _redirect(step: Any, chosen: set[str], name: str, outputs: _Outputs) -> Any:
    argument = next(iter(step.values()), None) if isinstance(step, dict) else None
    target = argument[0] if isinstance(argument, list) and argument else argument
    if isinstance(target, str) and target in chosen and step.keys() <= {"get_resource", "get_attr"}:
        return {"get_attr": [name, outputs.name_of(step)]}
    return step


class _Outputs:
    """One for each distinct call that the parent makes."""

    def __init__(self, scratch: Scratch) -> None:
        self.definitions: dict[str, Any] = {}
        self._editor = scratch.editor
        self._names: dict[str, str] = {}

    def name_of(self, call: dict[str, Any]) -> str:
        if repr(call) not in self._names:
            name = self._names[repr(call)] = unique(_name_for(call), self.definitions)
            argument = next(iter(call.values()))
            read = argument[0] if isinstance(argument, list) else argument
            condition = self._editor.value("resources", read, "condition")
            guard = {} if condition is None else {"condition": condition}
            self.definitions[name] = guard | {"value": call}
        return self._names[repr(call)]
