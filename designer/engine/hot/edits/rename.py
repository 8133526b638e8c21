"""Rename a resource, parameter, output or condition, with every reference, across files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from designer.engine.hot.edits.context import Context
from designer.engine.hot.instances import Instance
from designer.engine.hot.mentions import Mention, mentions_of
from designer.engine.hot.resources import Resource
from designer.engine.hot.template import Template
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node, child, entries, items, string

Rewrites = dict[str, list[tuple[Node, str]]]
SECTIONS = {kind: kind + "s" for kind in ("resource", "parameter", "output", "condition")}


def rename(context: Context, old: str, new: str, kind: str = "resource") -> None:
    if kind not in SECTIONS:
        raise InputError(f"Only a {', '.join(SECTIONS)} can be renamed.")
    section, template = SECTIONS[kind], context.template
    context.need(old, section=section)
    if new == old:
        return
    context.check_new_name(new, section)
    if kind == "resource":
        context.warn_recreated([old], "A new name")
        context.renamed[old] = new
        context.select = [new]
    context.added = [getattr(template.words, section), new]
    _rewrite(context, {old: new}, kind)


def rename_resources(context: Context, names: Mapping[str, str]) -> None:
    """Many in one pass. One that is not there, or whose new name is taken, is left out."""
    possible: dict[str, str] = {}
    template = context.template
    taken = {*template.resources, *template.parameters}
    for old, new in names.items():
        if old in template.resources and new not in taken:
            taken.add(possible.setdefault(old, new))
    if possible:
        _rewrite(context, possible, "resource")


def _rewrite(context: Context, names: Mapping[str, str], kind: str) -> None:
    section, template = SECTIONS[kind], context.template
    rewrites: Rewrites = defaultdict(list)
    declared = child(template.root, getattr(template.words, section))
    # A repeated key is renamed too, or the definition that was lost would come back.
    found = [(pair.key, pair.name) for pair in getattr(declared, "pairs", ()) if pair.name in names]
    found += [(own.node, own.name) for own in mentions_of(template, section, set(names))]
    found += [(entries(declared)[name].key, name) for name in names]  # it may come from a merge
    rewrites[context.file] += [(node, names[name]) for node, name in found]
    users, copies = list(_users(context)), []
    for old, new in names.items():
        for parent, resource, instance, read in users:
            rewrites[parent.path] += _in_parent(parent, resource, instance, read, kind, old, new)
        copies += [(path, old) for path in _in_environments(context, kind, old, new, rewrites)]
    for path, texts in rewrites.items():
        if texts:
            context.workspace.edit(path).rewrite(texts)
    for path, old in copies:
        editor = context.workspace.edit(path)
        editor.set(["parameter_defaults", names[old]], editor.value("parameter_defaults", old))


def _users(context: Context) -> Iterator[tuple[Template, Resource, Instance, list[Mention]]]:
    """Each resource of the design whose type is the file in hand, and where it is mentioned."""
    if context.file == context.root:
        return
    for stack in context.analysis.run.stacks.values():
        users = [
            (resource, instance)
            for resource in stack.resources.values()
            for instance in resource.instances
            if instance.type.template == context.file
        ]
        read = defaultdict(list)
        names = {resource.name for resource, _ in users}
        for mention in mentions_of(stack.template, "resources", names) if users else ():
            read[mention.name].append(mention)
        yield from ((stack.template, *own, read[own[0].name]) for own in users)


def _in_parent(
    parent: Template, resource: Resource, instance: Instance, read: list[Mention],
    kind: str, old: str, new: str,
) -> Iterator[tuple[Node, str]]:  # fmt: skip
    if kind == "parameter":
        if pair := entries(child(resource.pair.value, *instance.path)).get(old):
            yield pair.key, new
        return
    depth = len(instance.names) - 1
    for mention in read:
        steps = items(child(parent.root, *mention.path, mention.function))[1:]
        if mention.function not in ("get_attr", "Fn::GetAtt") or not steps:
            continue
        if (
            depth
            and len(steps) > 1
            and string(steps[0]) in ("attributes", "outputs", "outputs_list")
        ):
            steps = steps[1:]
        # `resource.0.name` reads from one member; `resource.name` from inside a nested stack.
        words = (string(steps[0]) or "").split(".")
        at = 2 if depth and words[0] == "resource" else 0
        if at and len(words) == 2 and len(steps) > 1:
            steps, words, at = steps[1:], (string(steps[1]) or "").split("."), 0
        wanted = [old] if kind == "output" else ["resource", old]
        if kind in ("output", "resource") and words[at : at + len(wanted)] == wanted:
            words[at + len(wanted) - 1] = new
            yield steps[0], ".".join(words)


def _in_environments(
    context: Context, kind: str, old: str, new: str, rewrites: Rewrites
) -> list[str]:
    """Returns those whose default another template still needs under the old name."""
    is_root, copies = context.file == context.root, []
    places: list[tuple[str, ...]] = []
    if kind == "resource" and is_root:
        places = [("resource_registry", "resources")]
    elif kind == "parameter":
        places = [("parameter_defaults",), ("parameter_merge_strategies",)]
        places += [("parameters",)] * is_root
    for path in context.all_environments if places else ():
        root = context.workspace.edit(path).document.root
        for place in places:
            if pair := entries(child(root, *place)).get(old):
                shared = (
                    place[0] != "parameters" and kind == "parameter" and _elsewhere(context, old)
                )
                if not shared:
                    rewrites[path].append((pair.key, new))
                elif place == ("parameter_defaults",):
                    copies.append(path)
        for node in (
            items(child(root, "encrypted_param_names")) if kind == "parameter" and is_root else ()
        ):
            rewrites[path] += [(node, new)] * (string(node) == old)
    return copies


def _elsewhere(context: Context, name: str) -> bool:
    templates = (stack.template for stack in context.analysis.run.stacks.values())
    return any(own.path != context.file and name in own.parameters for own in templates)
