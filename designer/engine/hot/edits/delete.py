"""Delete resources or other entries, and take out what pointed at them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial

from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.rename import SECTIONS
from designer.engine.hot.mentions import Mention, Steps, mentions_of
from designer.engine.model.words import listing
from designer.engine.source.limits import InputError
from designer.engine.source.tree import entries


def delete(context: Context, names: list[str], kind: str = "resource") -> None:
    if kind not in SECTIONS:
        raise InputError(f"Only a {', '.join(SECTIONS)} can be deleted.")
    section, template = SECTIONS[kind], context.template
    context.need(*names, section=section)
    doomed, key = set(names), getattr(template.words, section)
    users = [
        own
        for own in mentions_of(template, section, doomed)
        if own.path[0] != key or own.path[1] not in doomed
    ]
    needed = [own for own in users if own.path[0] != "parameter_groups"]
    if needed:
        who = listing(dict.fromkeys(map(_describe, needed)), "and", 20)
        effect = "Those references go too." if kind == "resource" else "They will need mending."
        context.workspace.confirm(f"{listing(names, 'and', 5)} is used by {who}. {effect}")
    unlink(
        context,
        users
        if kind == "resource"
        else [own for own in users if own.path[0] == "parameter_groups"],
    )
    _remove(context, key, doomed)


def _describe(mention: Mention) -> str:
    section, name, *rest = mention.path
    if str(section).lower() == "outputs":
        return f"output {name}"
    label = (
        rest[1]
        if len(rest) > 1 and str(rest[0]).lower() == "properties"
        else rest[0]
        if rest
        else ""
    )
    return f"{name} ({label})" if label else str(name)


def unlink(context: Context, found: Iterable[Mention]) -> None:
    """Remove each reference, with the whole expression or output that cannot do without it."""
    outputs, paths = context.template.words.outputs, set()
    for mention in found:
        path = (
            mention.path[:2]
            if mention.path[0] == outputs
            else _outside_calls(context, mention.path)
        )
        paths.add(path)
    outermost = [own for own in paths if not any(own[:n] in paths for n in range(len(own)))]
    # From the back, so that positions in lists stay true.
    ordered = sorted(outermost, key=lambda own: [(str(type(s)), s) for s in own], reverse=True)
    doomed = {own[1] for own in ordered if own[0] == outputs}
    context.editor.in_bulk(
        (own, partial(context.drop, own)) for own in ordered if own[0] != outputs
    )
    if doomed:
        _remove(context, outputs, doomed)


def _remove(context: Context, section: str, names: Collection[str | int]) -> None:
    """A section goes with its last entry, except `resources`."""
    left = entries(context.editor.node(section)).keys() - names
    if left or section == context.template.words.resources:
        context.editor.remove([section], names)
    else:
        context.editor.remove([], [section])


def _outside_calls(context: Context, path: Steps) -> Steps:
    functions = context.template.version.functions
    return next((path[:n] for n in range(3, len(path)) if path[n] in functions), path)


def disconnect(context: Context, source: str, target: str) -> None:
    context.need(source, target)
    section = context.template.words.resources
    found = mentions_of(context.template, "resources", {target})
    unlink(context, [own for own in found if own.path[:2] == (section, source)])
