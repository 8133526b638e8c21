"""Copy and paste. The clipboard holds a small service, which can also be pasted as text."""

from __future__ import annotations

from designer.engine.model.words import unique
from designer.engine.source import documents, render, spans
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries, path_at
from designer.engine.tosca.edits import mentions
from designer.engine.tosca.edits.context import Context

_SCRATCH = "clipboard.yaml"


def copy(context: Context, names: list[str]) -> str:
    topology, document = context.topology, context.editor.document
    chosen = {context.node(own).name for own in names}
    used = mentions.of(context.analysis, "parameter", set(topology.inputs))
    read = {
        own.value
        for own in used
        if (path := path_at(document, document.span(own)[0]))[1:2] == ["node_templates"]
        and path[2] in chosen
    }
    body = {
        section: lifted
        for section, wanted in (("inputs", read), ("node_templates", chosen))
        if (
            lifted := {
                name: spans.lift(document, pair)
                for name, pair in entries(context.editor.node(*context.path(section))).items()
                if name in wanted
            }
        )
    }
    whole = {
        documents.TOSCA_KEY: context.editor.value(documents.TOSCA_KEY),
        context.module.topology_key: body,
    }
    return render.block(whole, context.editor.style._replace(json=False), 0) + "\n"


def paste(context: Context, text: str) -> None:
    here = context.topology
    if not documents.is_tosca(text):
        top = entries(documents.parse_whole(text, core=True).root)
        if not top or not all(child(pair.value, "type") for pair in top.values()):
            raise InputError("The clipboard holds no TOSCA nodes.")
        version = context.editor.value(documents.TOSCA_KEY)
        text = (
            f"{documents.TOSCA_KEY}: {version}\n{here.module.topology_key}:\n  node_templates:\n"
            f"{render.indented(text, '    ')}"
        )
    scratch = Context(
        Workspace({_SCRATCH: File(text.encode())}, confirmed=True), _SCRATCH, [], _SCRATCH
    )
    if scratch.module.major != here.module.major or not scratch.topology.nodes:
        raise InputError("The clipboard holds no nodes in this version of TOSCA.")
    _rename_apart(scratch, {*here.nodes, *here.groups})
    for section, present in (("inputs", here.inputs), ("node_templates", here.nodes)):
        pairs = entries(scratch.editor.node(*scratch.path(section)))
        new = {
            name: spans.lift(scratch.editor.document, pair)
            for name, pair in pairs.items()
            if name not in present
        }
        path = [here.module.topology_key, section]
        if new and present:
            context.editor.extend(path, new)
        elif new:
            context.put(path, new)
    context.select = list(scratch.topology.nodes)


def _rename_apart(scratch: Context, present: set[str]) -> None:
    """In one step, since each step is followed by a check of the whole clipboard."""
    pairs, fresh = scratch.topology.section("node_templates"), {}
    taken = present | pairs.keys()
    for name in (own for own in pairs if own in present):
        fresh[name] = unique(name, taken)
        taken.add(fresh[name])
    uses = [
        (own, fresh[own.value]) for own in mentions.of(scratch.analysis, "resource", set(fresh))
    ]
    scratch.editor.rewrite([*((pairs[old].key, new) for old, new in fresh.items()), *uses])
