"""Set or remove one value, and turn one into a parameter."""

from __future__ import annotations

import re
from typing import Any

from designer.engine.hot import references
from designer.engine.hot.edits.context import Context
from designer.engine.hot.mentions import mentions
from designer.engine.model.context import ABSENT, typed
from designer.engine.model.words import snake
from designer.engine.source import bundle
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Path, plain

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


def set_value(
    context: Context,
    path: Path,
    value: Any = ABSENT,
    yaml: str | None = None,
    parameter: str | None = None,
    reference: str | None = None,
    attribute: list[str] | None = None,
) -> None:
    if not path:
        raise InputError("The path is empty.")
    if yaml is not None:
        value = typed(yaml)
    elif parameter or reference or attribute:
        hot = context.template.version.is_hot
        calls = {"get_param": parameter, "get_resource": reference, "get_attr": attribute}
        name, argument = next(own for own in calls.items() if own[1])
        value = {name if hot else "Fn::GetAtt" if attribute else "Ref": argument}
    if value is ABSENT:
        raise InputError("Give one of value, yaml, parameter, reference and attribute.")
    context.put(path, value)


def unset(context: Context, path: Path) -> None:
    if not path:
        raise InputError("The path is empty.")
    if context.editor.node(*path) is not None:
        context.drop(path)


def add_entry(context: Context, kind: str, name: str) -> None:
    """A new parameter, output or condition, valid as it stands."""
    starters = {"parameter": {"type": "string"}, "output": {"value": ""}, "condition": True}
    if kind not in starters:
        raise InputError(f"Only a {', '.join(starters)} is added this way.")
    context.need_hot()
    context.check_new_name(name, kind + "s")
    if kind == "condition":
        context.need_version("2016-10-14", "A condition")
    context.put([kind + "s", name], starters[kind])
    context.added = [kind + "s", name]


def extract_parameter(context: Context, path: Path, name: str | None = None) -> None:
    context.need_hot()
    node, template = context.editor.node(*path), context.template
    if node is None or len(path) < 3 or path[0] not in ("resources", "outputs"):
        raise InputError("Choose a value of a resource or an output.")
    value = plain(node)
    start, end = template.source.document.span(node)
    calls = any(
        own.path[: len(path)] == tuple(path) for own in mentions(template, *map(str, path[:2]))
    )
    span = template.source.document.span
    files = any(start <= span(own.node)[0] < end for own in references.in_template(template.source))
    if calls or files or value is None or re.search(r"%index%", str(value)):
        raise InputError("Only a plain value can become a parameter's default.")
    key = next(str(step) for step in reversed(path) if isinstance(step, str))
    name = name or context.fresh_name(snake(f"{path[1]}_{key}"))
    context.check_new_name(name, "parameters")
    words = isinstance(value, list) and all(isinstance(own, str) for own in value)
    kind = _TYPES.get(type(value), "comma_delimited_list" if words else "json")
    context.put(path, {"get_param": name})
    context.put(["parameters", name], {"type": kind, "default": value})


def move_metadata(context: Context) -> None:
    value = context.editor.value("metadata")
    context.metadata = value if isinstance(value, dict) else {"metadata": value}
    context.editor.remove([], ["metadata"])


def move_file(context: Context, to: str, paths: list[str]) -> None:
    """Make every reference follow a file that is about to move. `paths` are all the files."""
    old, workspace = context.file, context.workspace
    for path in paths:
        if path in context.all_environments:
            named = references.in_environment(bundle.read(workspace, path))
        else:
            source = references.as_template(workspace, path)
            named = references.in_template(source) if source else []
        texts = [
            (
                own.node,
                bundle.relative(to if path == old else path, to if own.path == old else own.path),
            )
            for own in named
            if old in (path, own.path)
            and not bundle.is_url(own.written)
            and bundle.is_inside(own.path)
        ]
        if texts:
            workspace.edit(path).rewrite(texts)
