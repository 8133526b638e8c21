"""A form for any path of a file: the schema and the text's values, side by side."""

from __future__ import annotations

from typing import Any

from designer.engine.hot.assist import help
from designer.engine.hot.assist.schema import Schema, Slot
from designer.engine.hot.check import Analysis
from designer.engine.hot.constraints import describe
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.links import targets_at
from designer.engine.hot.stack import Stack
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
    items,
    path_at,
    plain,
)

_MOST_FIELDS = 1500
_MOST_SHOWN = 60
_USUAL = {
    *("image", "flavor", "networks", "key_name", "user_data", "security_groups", "size", "cidr"),
    *("network", "subnet", "port", "rules", "protocol", "port_range_min", "port_range_max"),
    *("remote_ip_prefix", "count", "properties", "config", "cloud_config", "policies", "port_id"),
    *("external_gateway_info", "public_key", "default", "label", "parameters", "min", "max"),
}


class Forms:
    def __init__(self, analysis: Analysis, file: str, stack: Stack | None) -> None:
        self.schema = Schema(analysis, stack)
        self.cloud = analysis.run.cloud
        self.stack = stack
        self.document = bundle.read(analysis.run.files, file).document
        self.room = _MOST_FIELDS

    def at(self, path: Path) -> FormField:
        form = self._build(self.schema.at(path), list(path), child(self.document.root, *path))
        if len(path) == 2 and (pair := entries(child(self.document.root, path[0])).get(form.name)):
            form.line, form.entity = self.document.line(pair.key), str(path[0]).lower()[:-1]
        resource = self.stack.resources.get(str(path[1])) if self.stack and len(path) == 2 else None
        if resource and resource.header.type and path[0] == "resources":
            form.help = help.for_type(resource.header.type.name)
        return form

    def _build(self, slot: Slot, path: list[str | int], node: Node | None) -> FormField:
        own, self.room = slot.field, self.room - 1
        kind = own.kind
        if kind == "any" and not self._call(node):
            kind = "map" if isinstance(node, Map) else "list" if isinstance(node, Seq) else "any"
        name = str(path[-1]) if path else ""
        form = FormField(path, name, kind, "unset", slot.help, own.required, name in _USUAL)
        form.calls, form.default = slot.calls, own.default
        form.update = own.update if slot.owner and len(slot.steps) == 1 else ""
        self._describe(form, slot)
        if node is not None:
            self._read(form, node)
        whole = len(path) <= 3 and own.fields is not None
        if kind in ("map", "list") and (form.mode == "literal" or (form.mode == "unset" and whole)):
            form.children = self._children(slot, path, node)
        form.free = kind == "map" and own.fields is None
        if kind == "list":
            item = own.item.kind if own.item else "string"
            form.blank = {"map": {}, "list": [], "integer": 0, "number": 0}.get(item, "")
        return form

    def _describe(self, form: FormField, slot: Slot) -> None:
        own = slot.field
        for rule in own.constraints:
            if rule.kind == "allowed_values" and own.kind != "list":
                form.choices = list(rule.argument)
            elif rule.kind != "custom" or "." not in rule.argument:
                form.constraints.append(describe(rule))
        if self.cloud and own.refers_to:
            form.suggestions = self.cloud.names(own.refers_to)
        wanted = targets_at(slot.owner, ".".join(slot.steps)) if slot.owner else None
        if wanted and self.stack:
            form.refers_to = [
                name
                for name, resource in self.stack.resources.items()
                if resource.header.type and not wanted.isdisjoint(resource.header.type.lineage)
            ]

    def _call(self, node: Node | None) -> str:
        names = list(entries(node))
        version = self.stack.template.version if self.stack else None
        known = (
            version
            and len(names) == 1
            and names[0] in version.functions | version.condition_functions
        )
        return names[0] if known else ""

    def _read(self, form: FormField, node: Node) -> None:
        document = self.document
        start, end = document.span(node)
        form.line, form.end_line = (
            document.lines.position(start)[0],
            document.lines.position(end)[0],
        )
        if len(form.path) > 1 or isinstance(node, Scalar):
            form.text = spans.text_of(document, node)
        function = self._call(node) if len(form.path) > 1 else ""
        argument: Any = plain(child(node, function)) if function else None
        simple = {"get_param": "parameter", "get_resource": "reference"}.get(function)
        if simple and isinstance(argument, str):
            form.mode, form.value = simple, argument  # type: ignore[assignment]
        elif (
            function == "get_attr"
            and len(items(child(node, function))) == 2
            and all(isinstance(own, str) for own in argument)
        ):
            form.mode, form.value = "attribute", argument
        elif not function and _fits(form.kind, node) and self.room > 0:
            form.mode = "literal"
            if isinstance(node, Scalar):
                # JSON cannot carry infinity, and a browser rounds long numbers.
                exact = isinstance(node.value, str | bool) or node.value is None
                form.value = node.value if exact else node.written
        else:
            form.mode = "expression"

    def _children(self, slot: Slot, path: list[str | int], node: Node | None) -> list[FormField]:
        steps: list[str | int] = list(range(len(items(node))))
        if not isinstance(node, Seq):
            offered = [
                name for name, own in (slot.field.fields or {}).items() if own.status == "supported"
            ]
            steps = list(dict.fromkeys([*entries(node), *offered]))
        if not path and self.stack:  # each entry of these has a form of its own
            steps = [
                own
                for own in steps
                if str(own).lower() not in ("parameters", "conditions", "resources", "outputs")
            ]
        return [
            self._build(self.schema.below(slot, [*path, step]), [*path, step], child(node, step))
            for step in steps
        ]


def _fits(kind: str, node: Node) -> bool:
    if isinstance(node, Scalar):
        return kind not in ("map", "list") or node.value is None
    small = len(items(node)) <= _MOST_SHOWN
    return small and kind == ("map" if isinstance(node, Map) else "list")


def form_for(context: Context, path: Path, offset: int | None = None) -> FormField:
    """With an offset, of the resource, parameter, output or condition that stands there."""
    is_environment = context.file in context.all_environments
    document = context.editor.document
    if offset is not None:
        path = path_at(document, offset)[:2]
        path = path if not is_environment and len(path) == 2 and isinstance(path[1], str) else []
    if path and child(document.root, *path) is None:
        raise InputError(f"{context.file} has no {'.'.join(map(str, path))}.")
    return Forms(context.analysis, context.file, None if is_environment else context.stack).at(path)


def attributes_of(stack: Stack, name: str) -> list[str]:
    kind = stack.resources[name].header.type if name in stack.resources else None
    if kind is None:
        return []
    more = stack.scope.answer(("attributes", name))[0] if kind.open_attributes else None
    return sorted({*kind.attributes, *(more or ())})
