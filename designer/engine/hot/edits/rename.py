"""Rename a resource, parameter, output or condition, with every reference, across files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from designer.engine.hot.edits.context import Context
from designer.engine.hot.instances import Instance
from designer.engine.hot.mentions import mentions_of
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
    rewrites: Rewrites = defaultdict(list)
    declared = child(template.root, getattr(template.words, section))
    # A repeated key is renamed too, or the definition that was lost would come back.
    keys = [pair.key for pair in getattr(declared, "pairs", ()) if pair.name == old]
    named = [own.node for own in mentions_of(template, section, {old})]
    rewrites[context.file] += [
        (node, new) for node in [*keys, *named] or [entries(declared)[old].key]
    ]
    for parent, resource, instance in _users(context):
        for node, text in _in_parent(parent, resource, instance, kind, old, new):
            rewrites[parent.path].append((node, text))
    copies = _in_environments(context, kind, old, new, rewrites)
    for path, texts in rewrites.items():
        context.workspace.edit(path).rewrite(texts)
    for path in copies:
        editor = context.workspace.edit(path)
        editor.set(["parameter_defaults", new], editor.value("parameter_defaults", old))


def _users(context: Context) -> Iterator[tuple[Template, Resource, Instance]]:
    """Each resource, in any template of the design, whose type is the file in hand."""
    if context.file == context.root:
        return
    for stack in context.analysis.run.stacks.values():
        for resource in stack.resources.values():
            for instance in resource.instances:
                if instance.type.template == context.file:
                    yield stack.template, resource, instance


def _in_parent(
    parent: Template, resource: Resource, instance: Instance, kind: str, old: str, new: str
) -> Iterator[tuple[Node, str]]:
    if kind == "parameter":
        if pair := entries(child(resource.pair.value, *instance.path)).get(old):
            yield pair.key, new
        return
    depth = len(instance.names) - 1
    for mention in mentions_of(parent, "resources", {resource.name}):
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
