"""A form for any path of a TOSCA file or its settings."""

from __future__ import annotations

from typing import Any

from designer.engine.model.views import FormField
from designer.engine.source import bundle, spans
from designer.engine.source.limits import InputError
from designer.engine.source.tree import (
    Map,
    Node,
    Path,
    Scalar,
    Seq,
    child,
    entries,
    is_null,
    items,
    path_at,
    plain,
)
from designer.engine.tosca import fitting, grammar, wording
from designer.engine.tosca.assist import facts
from designer.engine.tosca.assist.slots import Slot, Slots
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.edits import arranging
from designer.engine.tosca.edits.context import SHORT_KEYS, Context
from designer.engine.tosca.entities import Entity, NodeTemplate
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.rules import names
from designer.engine.tosca.running.inputs import as_text
from designer.engine.tosca.variables import SECTIONS, Replaced

ENTITIES = {
    "node": "resource",
    "input": "parameter",
    "output": "output",
    "group": "group",
    "policy": "policy",
    "relationship": "relationship",
    "workflow": "workflow",
}
_MOST_FIELDS, _MOST_SHOWN = 1500, 60
_USUAL = {
    *("capabilities", "host", "num_cpus", "mem_size", "disk_size", "cidr", "size", "port"),
    *("count", "interfaces", "Standard", "implementation", "node", "members", "targets"),
    *("derived_from", "default", "properties", "value", "values", *SECTIONS),
}
_BRIEF = ("implementation", "artifact", "import", "schema", "repository")
"""Constructs that are shown as one line until they are written as a map."""
_FLATTENED = {"capability": "properties", "assigned_interface": "operations"}
"""Levels of the grammar that would only add indentation."""
_KINDS = {
    "integer": "integer",
    "float": "number",
    "boolean": "boolean",
    "list": "list",
    "range": "list",
    "map": "map",
    "complex": "map",
    "any": "any",
}
_OF_SHAPES = {
    "flag": "boolean",
    "count": "integer",
    "number": "number",
    "range": "list",
    "metadata": "map",
    "sets": "map",
    "settings": "map",
    "any": "any",
    "value": "any",
    "names": "any",
    "anchored": "map",
}
_BLANKS: dict[str, Any] = {
    **{own: {"type": "string"} for own in ("property", "attribute", "parameter", "input")},
    **{own: {} for own in ("operation", "sets")},
    "requirement": {"dependency": ""},
    "constraint": {"min_length": 1},
    "artifact": {"file": ""},
}


class Forms:
    def __init__(self, analysis: Analysis, file: str) -> None:
        self.analysis, self.topology, self.file = analysis, analysis.service, file
        self.document = bundle.read(analysis.run.files, file).document
        self.is_settings = file != analysis.root
        self.slots = Slots(analysis, self.document.root, is_settings=self.is_settings)
        self.major, self.room, self.top = self.slots.major, _MOST_FIELDS, 0

    def at(self, path: Path) -> FormField:
        slot, self.top = self.slots.at(path), len(path)
        self.is_machine = isinstance(slot.owner, NodeTemplate) and slot.owner.is_a("compute")
        form = self._build(slot, list(path))
        if path and (pair := entries(child(self.document.root, *path[:-1])).get(str(path[-1]))):
            form.line = self.document.line(pair.key)
        form.entity = _entity(slot.shape)
        if isinstance(own := slot.owner, Entity):
            form.help = own.type.help if own.type else ""
            form.links = facts.links_of(self.analysis, own)
        if isinstance(own, NodeTemplate):
            form.actions = list(arranging.choices(self.topology, own))
        if kind := self.topology.module.own.get(form.entity, {}).get(form.name):
            form.links = facts.relatives(self.analysis, kind)
        return form

    def _kind(self, slot: Slot) -> str:
        if slot.schema and slot.schema.type:
            return _KINDS.get(slot.schema.base, "string")
        if slot.shape[0] in "[<{":
            return "map" if slot.shape[0] == "{" else "list"
        is_brief = slot.shape in _BRIEF and not isinstance(slot.node, Map)
        is_value = (
            slot.shape in grammar.DEFINITIONS
            and not is_null(slot.node)
            and not grammar.is_definition(slot.node, self.major)
        )
        if slot.shape in grammar.constructs(self.major) and not is_value:
            return "string" if is_brief else "map"
        kind = (
            "any"
            if is_value or (slot.shape == "target" and isinstance(slot.node, Seq))
            else _OF_SHAPES.get(slot.shape, "string")
        )
        if (
            kind == "any"
            and isinstance(slot.node, Map | Seq)
            and slot.shape != "target"
            and not call_of(slot.node, self.major)
        ):
            return "map" if isinstance(slot.node, Map) else "list"
        return kind

    def _build(self, slot: Slot, path: list[str | int], depth: int = 0) -> FormField:
        self.room -= 1
        name, kind, node = str(path[-1]) if path else "", self._kind(slot), slot.node
        form = FormField(path, name, kind, "unset", slot.help, usual=name in _USUAL)
        below = [str(own) for own in path[self.top :] if own not in ("properties", "operations")]
        form.label = ".".join(below) or name
        if name == "host" and slot.shape == "capability":
            form.usual = self.is_machine
        form.usual &= name != "count" or len(path) == self.top + 1
        form.calls = slot.shape == "value" and not self.is_settings
        self._describe(form, slot)
        is_short = (
            kind == "map"
            and slot.shape in SHORT_KEYS
            and not (isinstance(node, Map) or is_null(node))
        )
        if node is not None:
            self._read(form, node, is_short)
        offered = self.slots.offered(slot)
        wanted = form.mode == "literal" or (
            form.mode == "unset"
            and offered is not None
            and depth < 3
            and (slot.keys is not None or slot.owner or slot.schema)
        )
        if kind in ("map", "list") and wanted:
            form.children = self._children(
                slot, path, offered, depth + (node is None) * bool(slot.schema), is_short
            )
            if slot.keys is not None and node is None:
                form.usual &= any(own.usual or own.required for own in form.children)
        form.free = kind == "map" and (offered is None or slot.section == "inputs")
        if kind == "list" or form.free:
            form.blank = self._blank(slot)
        return form

    def _blank(self, slot: Slot) -> Any:
        def first(kind: str) -> str:
            return next(iter(self.topology.module.names(f"{kind}_type")), "")

        if slot.schema:
            return fitting.blank(slot.schema.entries)
        inner = slot.shape[1:-1] if slot.shape[0] in "[<{" else slot.shape
        if inner == "requirement_definition":
            body = {key: first(key) for key in ("capability", "relationship")}
            return {f"needs_{len(items(slot.node)) + 1}": body}
        if inner in ("capability_definition", "relationship_definition", "interface"):
            return {"type": first(inner.removesuffix("_definition"))}
        return _BLANKS.get(inner, "")

    def _describe(self, form: FormField, slot: Slot) -> None:
        if schema := slot.schema:
            needed = schema.required and not (schema.default or schema.fixed)
            form.required = needed and schema.at is not None and slot.section != "attributes"
            form.choices, form.constraints = wording.tests_of(schema)
            form.fixed = schema.fixed is not None
            if schema.type and schema.type.units:
                form.constraints.insert(0, wording.noun(schema.type))
            origin = (
                slot.owner.origin(slot.section, form.name)
                if isinstance(slot.owner, Entity) and slot.section
                else None
            )
            if written := origin.written if origin and origin.by else schema.default:
                form.default = as_text(plain(written.node))
            if origin and origin.by:
                form.origin, form.required = f"From {origin.by}.", False
                form.usual |= "policy" in origin.by
        elif slot.shape == "set":
            form.choices = list(self.analysis.settings.sets)
        elif slot.shape[0] == "@" or slot.shape == "target":
            kinds = "node" if slot.shape == "target" else slot.shape[1:]
            form.suggestions = names.choices(self.topology.module, self.topology, kinds)[:500]
        elif slot.shape == "implementation":
            paths = bundle.paths_near(self.analysis.run.files, self.file)
            form.suggestions = [
                bundle.relative(self.file, own)
                for own in paths
                if own.endswith((".sh", ".py", ".yml"))
            ][:200]

    def _read(self, form: FormField, node: Node, is_short: bool) -> None:
        document = self.document
        form.line, form.end_line = (document.lines.position(own)[0] for own in document.span(node))
        if len(form.path) > self.top or isinstance(node, Scalar):
            form.text = spans.text_of(document, node)
        function, written = call_of(node, self.major) or ("", None)
        argument = plain(written)
        if function == "get_input" and isinstance(argument, str):
            form.mode, form.value = "parameter", argument
        elif (
            function == "get_attribute"
            and isinstance(argument, list)
            and len(argument) == 2
            and all(isinstance(own, str) for own in argument)
        ):
            form.mode, form.value = "attribute", argument
        elif isinstance(node, Replaced):
            form.mode, form.value, form.kind = "literal", form.text.strip("'\""), "string"
            form.origin, form.choices = f"The variable gives {node.text}.", []
        elif is_short or (not function and self.room > 0 and _fits(form.kind, node)):
            form.mode = "literal"
            if isinstance(node, Scalar) and not is_short:
                exact = isinstance(node.value, str | bool) or node.value is None
                form.value = node.value if exact else node.written
                if self.major == 2 and form.calls and str(form.value)[:2] == "$$":
                    form.value = form.value[1:]
        else:
            form.mode = "expression"

    def _children(
        self,
        slot: Slot,
        path: list[str | int],
        offered: list[str] | None,
        depth: int,
        is_short: bool,
    ) -> list[FormField]:
        steps: list[str | int] = list(dict.fromkeys([*entries(slot.node), *(offered or ())]))
        if isinstance(slot.node, Seq) and not is_short:
            steps = list(range(len(slot.node.items)))
        if slot.shape == "file":  # each entry of the others has a form of its own
            steps = [own for own in steps if not str(own).endswith(("_types", "_template"))]
        found: list[FormField] = []
        for step in steps:
            inner, place = self.slots.below(slot, step), [*path, step]
            if is_short and step == SHORT_KEYS[slot.shape]:
                inner = inner._replace(node=slot.node)
            if slot.shape[0] == "<" and len(named := entries(inner.node)) == 1:
                inner, place = self.slots.below(inner, *named), [*place, *named]
            own = self._build(inner, place, depth)
            if step == _FLATTENED.get(slot.shape) and own.children is not None:
                found[:0] = own.children
            else:
                found.append(own)
        return found


def _entity(shape: str) -> str:
    """The kind of entry, as operations call it. A shape with @ is only the name of one."""
    return shape if shape.endswith("_type") and shape[0] != "@" else ENTITIES.get(shape, "")


def _fits(kind: str, node: Node) -> bool:
    if isinstance(node, Scalar):
        return kind not in ("map", "list") or node.value is None
    return len(items(node)) <= _MOST_SHOWN and kind == ("map" if isinstance(node, Map) else "list")


def form_for(context: Context, path: Path, offset: int | None = None) -> FormField:
    """With an offset, of the node, type or other entry that stands there."""
    document = context.editor.document
    if path and str(path[0]).startswith("#"):
        return facts.about(context.analysis, str(path[0])[1:], str(path[-1]))
    if offset is not None:
        whole = path_at(document, offset)
        above = (whole[:n] for n in range(2, min(len(whole), 4) + 1))
        path = next((own for own in above if _entity(context.shape(own))), [])
    if path and child(document.root, *path) is None:
        raise InputError(f"{context.file} has no {'.'.join(map(str, path))}.")
    return Forms(context.analysis, context.file).at(path)
