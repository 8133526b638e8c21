"""What the text editor offers at the cursor: completions, help and the way to a definition."""

from __future__ import annotations

import re
from collections.abc import Iterable

from designer.engine.model.views import Completion, Hint
from designer.engine.source import spans
from designer.engine.source.files import Splice
from designer.engine.source.indentation import KEY, path_before, typed_before
from designer.engine.source.tree import Node, child, entries, path_at
from designer.engine.tosca import wording
from designer.engine.tosca.assist.slots import Slot, Slots
from designer.engine.tosca.edits import mentions
from designer.engine.tosca.edits.context import SHORT_KEYS, Context
from designer.engine.tosca.functions import FUNCTIONS, OLD_FUNCTIONS, QUERIES
from designer.engine.tosca.grammar import constructs
from designer.engine.tosca.rules import names
from designer.engine.tosca.schemas import Schema
from designer.engine.tosca.types import Type


def attributes(context: Context, name: str) -> list[str]:
    node = context.topology.nodes.get(name)
    return sorted({*node.shape.attributes, *node.shape.properties}) if node else []


def _slots(context: Context) -> Slots:
    source = context.analysis.run.sources.get(context.file)
    return Slots(
        context.analysis, source.document.root if source else None, is_settings=context.is_settings
    )


def complete(context: Context, offset: int, _paths: Iterable[str]) -> tuple[int, list[Completion]]:
    file = context.workspace.get(context.file)
    text = file.text if file else ""
    path, (before, word) = path_before(text, offset), typed_before(text, offset)
    if context.analysis.topology is None:  # the line in hand may be what breaks the text
        context.workspace.apply(
            [Splice(context.file, offset - len(before), spans.line_end(text, offset), "")]
        )
    if context.analysis.topology is None:
        return offset, []
    slots, in_value = _slots(context), bool((match := KEY.match(before)) and match[3])
    slot = slots.at(path)
    if (listed := _in_call(context, before[-400:].removesuffix(word))) is not None:
        return offset - len(word), [Completion(own) for own in listed]
    if in_value and "{" not in before:
        options = _values(context, slot) + [
            Completion(f"${own}", "A keyword variable") for own in context.analysis.variables
        ]
    else:
        present = entries(slot.node) if 0 not in path else {}
        keys = [own for own in slots.offered(slot) or () if own not in present]
        options = [
            Completion(own, slots.below(slot, own).help, f"{own}: ") for own in keys
        ] or _values(context, slot)
    if slot.shape == "value" and ("{" in before or word[:1] == "$"):
        known = (
            sorted(OLD_FUNCTIONS)
            if slots.major == 1
            else [*QUERIES[2], *FUNCTIONS, *slots.topology.module.names("function")]
        )
        options += [
            Completion(own := slots.topology.module.call(name), "A function", f"{own}: ")
            for name in known
        ]
    return offset - len(word), options


def _in_call(context: Context, lead: str) -> list[str] | None:
    topology = context.analysis.service
    if re.search(r"get_input: *\[? *$", lead):
        return list(topology.inputs)
    if re.search(r"get_(property|attribute|artifact): *\[ *$", lead):
        return ["SELF", *topology.nodes]
    if found := re.search(r"get_(?:property|attribute): *\[ *([^\s,]+) *, *$", lead):
        return attributes(context, found[1])
    return None


def _values(context: Context, slot: Slot) -> list[Completion]:
    topology, shape = context.analysis.service, slot.shape.strip("[]")
    if slot.schema:
        listed = wording.tests_of(slot.schema)[0] or ["true", "false"] * (
            slot.schema.base == "boolean"
        )
        return [Completion(str(own)) for own in listed]
    if shape in SHORT_KEYS:
        shape = constructs(topology.module.major)[shape].short
    kinds = "node" if shape == "target" else shape[1:] if shape[0] == "@" else ""
    found = (
        names.choices(topology.module, topology, kinds)
        if kinds
        else ["true", "false"] * (shape == "flag")
    )
    return [
        Completion(
            own, getattr(names.meaning(topology.module, topology, kinds, own)[1], "help", "")
        )
        for own in found
    ]


def hint(context: Context, offset: int) -> Hint | None:
    analysis, document = context.analysis, context.editor.document

    def under_cursor(node: Node) -> bool:
        start, end = document.span(node)
        return start <= offset <= end

    module = context.module
    for node, file in () if context.is_settings else module.import_nodes:
        if under_cursor(node) and context.workspace.get(file):
            return Hint(file, "A file of this design.", file, 1)
    for node, kind, thing in () if context.is_settings else mentions.mentions(analysis, module):
        if thing is not None and under_cursor(node):
            owner, key = (
                thing.at
                if isinstance(thing, Schema) and thing.at
                else (getattr(thing, "module", module), getattr(thing, "key", node))
            )
            text = (
                thing.help
                if isinstance(thing, Type)
                else f"Of type {getattr(thing, 'type', None) or kind}. {getattr(thing, 'help', '')}"
            )
            place = () if owner.built_in else (owner.path, owner.source.document.line(key))
            return Hint(node.value, text.strip() or f"A {kind.replace('_', ' ')}.", *place)
    path = path_at(document, offset)
    pair = entries(child(document.root, *path[:-1])).get(str(path[-1])) if path else None
    if pair is None or not under_cursor(pair.key):
        return None
    slot = _slots(context).at(path)
    if (schema := slot.schema) and schema.type:
        said = [
            schema.type.name,
            *wording.tests_of(schema)[1],
            *["required"] * (schema.required and not schema.default),
        ]
        return Hint(pair.name, f"{slot.help} ({'; '.join(said)})".strip())
    return Hint(pair.name, slot.help) if slot.help else None
