"""Turn a resource into a ResourceGroup of several like it."""

from __future__ import annotations

from typing import Any

from designer.engine.hot.edits.context import Context
from designer.engine.hot.mentions import mentions_of
from designer.engine.model.words import listing
from designer.engine.source import spans
from designer.engine.source.limits import InputError
from designer.engine.source.tree import entries


def scale(context: Context, name: str, count: int = 2) -> None:
    context.need_hot()
    context.need(name)
    editor, body = context.editor, context.template.resources[name].value
    keys = entries(body)
    if extra := keys.keys() & {"update_policy", "deletion_policy", "external_id"}:
        raise InputError(
            f"The member of a group cannot have {min(extra)}. Extract it to a template first."
        )
    if count < 0 or "type" not in keys:
        raise InputError("A group needs a type for its members, and a count of 0 or more.")
    context.warn_recreated([name], "Making it a group")
    calls = [own for own in mentions_of(context.template, "resources", {name}) if own.function]
    if calls:
        users = listing(dict.fromkeys(own.path[1] for own in calls), "and")
        context.workspace.confirm(f"{users} will refer to the first member only.")
    for mention in sorted(calls, key=lambda own: -len(own.path)):
        steps: list[Any] = editor.value(*mention.path, "get_attr") or [name]
        first = "resource.0" if len(steps) == 1 else f"resource.0.{steps[1]}"
        if len(steps) > 1 and not isinstance(steps[1], str):
            raise InputError(f"{mention.path[1]} computes the name of an attribute of {name}.")
        editor.set(mention.path, {"get_attr": [name, first, *steps[2:]]})
    keys = entries(editor.node("resources", name))
    member = {
        key: spans.lift(editor.document, keys[key])
        for key in ("type", "properties", "metadata")
        if key in keys
    }
    editor.remove(["resources", name], ["properties", "metadata"])
    context.put(["resources", name, "type"], "OS::Heat::ResourceGroup")
    context.put(["resources", name, "properties"], {"count": count, "resource_def": member})
    context.select = [name]
