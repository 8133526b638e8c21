"""Rename or delete an entry, with every place that names it."""

from __future__ import annotations

from designer.engine.model.words import listing
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node, child, entries, path_at, string
from designer.engine.tosca import loading
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.edits import mentions
from designer.engine.tosca.edits.add import entries_of, need_free
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.variables import Replaced

Rewrites = dict[str, list[tuple[Node, str]]]


def _paths(context: Context, kind: str, names: list[str]) -> list[list[str | int]]:
    known = entries_of(context, kind)
    if missing := [own for own in names if own not in known]:
        raise InputError(f"{context.file} has no {kind.replace('_', ' ')} {missing[0]}.")
    return [known[own] for own in dict.fromkeys(names)]


def _of_type(context: Context, kind: str, old: str, new: str) -> Rewrites:
    """In every file that reaches the type, each under its own prefix."""
    found: Rewrites = {}
    for path, _ in list(loading.candidates(context.workspace, context.file, old)):
        analysis = Analysis(context.workspace, path, context.environments, {})
        for node, own, thing in mentions.mentions(analysis, analysis.service.module):
            if (
                own == kind
                and (thing.module.path, thing.name) == (context.file, old)
                and not isinstance(node, Replaced)
            ):
                found.setdefault(path, []).append((node, node.value.removesuffix(old) + new))
    return found


def _in_settings(context: Context, kind: str, old: str, new: str, rewrites: Rewrites) -> None:
    analysis = context.analysis
    replaced = (
        node
        for node, own, _ in mentions.mentions(analysis, context.module)
        if isinstance(node, Replaced) and own == mentions.KINDS.get(kind, kind)
    )
    variables = {node.part.text[node.start : node.end].strip("'\"$") for node in replaced}
    for path in context.all_environments:
        root = context.workspace.edit(path).document.root
        tables = [
            child(root, "keyword_variables"),
            *(own.value for own in entries(child(root, "variable_sets")).values()),
        ]
        nodes = [
            node
            for table in tables
            for name in variables
            if string(node := child(table, name)) == old
        ]
        if (
            kind == "parameter"
            and context.file == context.root
            and (pair := entries(child(root, "input_values")).get(old))
        ):
            nodes.append(pair.key)
        rewrites.setdefault(path, []).extend((node, new) for node in nodes if node)


def rename(context: Context, old: str, new: str, kind: str = "resource") -> None:
    (path,) = _paths(context, kind, [old])
    if new == old:
        return
    need_free(context, new, kind)
    if kind == "resource":
        context.warn_recreated([old], "A new name")
        context.renamed[old], context.select = new, [new]
    rewrites: Rewrites = _of_type(context, kind, old, new) if kind.endswith("_type") else {}
    named = [] if kind.endswith("_type") else mentions.of(context.analysis, kind, {old})
    key = entries(context.editor.node(*path[:-1]))[old].key
    rewrites.setdefault(context.file, []).extend((node, new) for node in (key, *named))
    _in_settings(context, kind, old, new, rewrites)
    for file, texts in rewrites.items():
        if texts:
            context.workspace.edit(file).rewrite(texts)
    context.added = [*path[:-1], new]


def delete(context: Context, names: list[str], kind: str = "resource") -> None:
    doomed, document = _paths(context, kind, names), context.editor.document
    gone = {tuple(own) for own in doomed}
    places = [
        path_at(document, document.span(own)[0])
        for own in mentions.of(context.analysis, kind, set(names))
    ]
    users = [own for own in places if tuple(own[: len(doomed[0])]) not in gone]
    whole = {tuple(part) for own in users if (part := _removable(own))}
    if needed := [own for own in users if own[-2:-1] not in (["members"], ["targets"])]:
        who = listing(dict.fromkeys(_owner(own) for own in needed), "and", 20)
        are_removable = all(map(_removable, users))
        effect = "Those requirements go too." if are_removable else "They will need mending."
        context.workspace.confirm(f"{listing(names, 'and', 5)} is used by {who}. {effect}")
    context.drop(*whole, *gone)


def _owner(path: list[str | int]) -> str:
    """The name of the entry that holds a place."""
    in_service = bool(path) and str(path[0]).endswith("_template")
    names = [step for step in path[in_service:] if isinstance(step, str)]
    return names[:2][-1] if names else "the file"


def _removable(path: list[str | int]) -> list[str | int]:
    """The requirement, membership or output that is nothing without the entry that it names."""
    if path[-2:-1] in (["members"], ["targets"]):
        return path
    if (
        path[1:2] == ["node_templates"]
        and path[3:4] == ["requirements"]
        and "relationship" not in path[6:]
    ):
        return path[:5]
    return path[:3] if path[1:2] == ["outputs"] else []
