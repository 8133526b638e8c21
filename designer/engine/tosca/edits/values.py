"""Set or remove one value, turn one into an input, and follow a file that moves."""

from __future__ import annotations

from typing import Any

from designer.engine.model.context import ABSENT, typed
from designer.engine.model.words import snake
from designer.engine.source import bundle
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node, Path, Scalar, string, walk
from designer.engine.tosca import loading
from designer.engine.tosca.assist.slots import Slots
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.measures import as_written

_TYPES = {bool: "boolean", int: "integer", float: "float", str: "string", list: "list", dict: "map"}


def set_value(
    context: Context,
    path: Path,
    value: Any = ABSENT,
    yaml: str | None = None,
    parameter: str | None = None,
    attribute: list[str] | None = None,
) -> None:
    if not path:
        raise InputError("The path is empty.")
    if yaml is not None:
        value = typed(yaml, core=True)
        if type(value) is float and str(value) != yaml.strip() and "version" in str(path[-1]):
            value = yaml.strip()
    elif parameter or attribute:
        function = context.module.call("get_input" if parameter else "get_attribute")
        value = {function: parameter or attribute}
    elif isinstance(value, str) and value[:1] == "$" and context.shape(path) == "value":
        # Text stays text: unless it names a variable, its dollar is escaped.
        is_call = context.module.major == 2 and value[1:] not in context.analysis.variables
        value = "$" * is_call + value
    if value is ABSENT:
        raise InputError("Give one of value, yaml, parameter and attribute.")
    context.put(path, value)


def unset(context: Context, path: Path) -> None:
    if not path:
        raise InputError("The path is empty.")
    context.drop(path)


def extract_parameter(context: Context, path: Path, name: str | None = None) -> None:
    node, module = context.editor.node(*path), context.module
    is_in_entry = len(path) > 3 and path[0] == module.topology_key and path[1] != "inputs"
    if node is None or not is_in_entry or any(call_of(own, module.major) for own in walk(node)):
        raise InputError("Only a plain value of the service can become an input's default.")
    name = name or context.fresh_name(snake(f"{path[2]}_{path[-1]}"))
    context.need_usable(name)
    if name in context.topology.inputs:
        raise InputError(f"There is already an input called {name}.")
    value, schema = context.editor.value(*path), Slots(context.analysis).at(path).schema
    spelled = {own: word for word, own in module.names("data_type").items()}
    kind = (
        spelled.get(schema.type, schema.type.name)
        if schema and schema.type
        else _TYPES.get(type(value), "string")
    )
    if kind == "version" and isinstance(node, Scalar):
        value = str(as_written(node))
    entry = (
        {"entry_schema": spelled.get(inner, inner.name)}
        if schema and schema.entry and (inner := schema.entry.type)
        else {}
    )
    place = context.path("inputs", name)
    context.put(path, {module.call("get_input"): name})
    context.put(place, {"type": kind, **entry, "default": value})


def move_file(context: Context, to: str, paths: list[str]) -> None:
    """Imports, scripts and artifacts follow a file that is about to move."""
    old, workspace, files = context.file, context.workspace, set(paths)
    for path, root in list(loading.candidates(workspace, old, "")):
        texts: list[tuple[Node, str]] = []
        for node in walk(root):
            written = string(node) or ""
            # A word with no dot or slash is more likely a node or a type than a file.
            if not {".", "/"} & set(written) or bundle.is_url(written):
                continue
            target = bundle.resolve(path, written)
            if target in files and old in (path, target):
                referrer, moved = (to if own == old else own for own in (path, target))
                texts.append((node, bundle.relative(referrer, moved)))
        if texts:
            workspace.edit(path).rewrite(texts)
