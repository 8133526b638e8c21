"""A design for other tools: as plain TOSCA, as a CSAR, and as HOT."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from designer.engine.model.diagnostics import Diagnostic
from designer.engine.source import render
from designer.engine.source.bundle import Files
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.style import Style
from designer.engine.source.tree import Node, child, entries, items, path_at, plain
from designer.engine.tosca import codes
from designer.engine.tosca.check import Analysis, check
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.functions import call_of
from designer.engine.tosca.heat.compiler import compile_to_hot
from designer.engine.tosca.heat.output import without_settings
from designer.engine.tosca.measures import as_written, text_of
from designer.engine.tosca.modules import Module
from designer.engine.tosca.running import trying
from designer.engine.tosca.variables import Replaced

META = "TOSCA-Metadata/TOSCA.meta"


def plain_files(
    files: Mapping[str, File],
    root: str,
    environments: Sequence[str],
    variables: Mapping[str, str] | None = None,
) -> dict[str, File]:
    """Variables, functions where 1.x takes only text, and values from policies are written in."""
    workspace = Workspace(files, confirmed=True)
    analysis = Analysis(files, root, environments, variables or {})
    for module in analysis.run.modules.values():
        editor, span = workspace.edit(module.path), module.source.document.span
        texts = [*_of_variables(module, editor.style), *_of_calls(analysis, module, editor.style)]
        editor.change((*span(node), text) for node, text in texts)
    context = Context(workspace, root, [], root)
    for node in analysis.service.nodes.values():
        path = [node.module.topology_key, "node_templates", node.name, "properties"]
        for name, origin in node.shared.items():
            if not child(node.body, "properties", name):
                given, is_version = (
                    origin.written.node,
                    node.shape.properties[name].base == "version",
                )
                context.put([*path, name], as_written(given) if is_version else plain(given))
    changed = {**files, **workspace.changed}
    return {path: own for path, own in changed.items() if path not in environments}


def _of_variables(module: Module, style: Style) -> Iterator[tuple[Node, str]]:
    pending = [module.root] if module.root else []
    for node in pending:  # not `walk`, which follows the text and so misses what was replaced
        if isinstance(node, Replaced):
            # A number keeps its digits, and stays a number.
            is_number = type(node.value) is float
            yield node, node.text if is_number else render.inline(node.value, style)
        pending += [*items(node), *(own.value for own in entries(node).values())]


def _of_calls(analysis: Analysis, module: Module, style: Style) -> Iterator[tuple[Node, str]]:
    """Those that stand where 1.x takes only text."""
    document = module.source.document
    for found in module.found.items if module.major == 1 else ():
        if found.rule is not codes.PORTABILITY or not call_of(found.node, 1):
            continue
        world, where = analysis.by_default.world, path_at(document, document.span(found.node)[0])
        here = world.instances(str(where[2])) if where[1:2] == ["node_templates"] else []
        value = world.evaluate(module, found.node, next(iter(here), None))
        if not isinstance(value, str | int | float):
            place = f"{module.path}:{document.line(found.node)}"
            raise InputError(f"{place}: This has no value to write in. Give its input a default.")
        yield found.node, render.inline(text_of(value), style)


def as_hot(
    files: Files,
    root: str,
    environments: Sequence[str],
    values: Mapping[str, Any],
    cloud: Any,
    variables: Mapping[str, str] | None = None,
    path: str = "",
) -> tuple[str, list[Diagnostic]]:
    """The text is empty if there are errors. It names scripts from `path`, or from the root."""
    analysis = check(files, root, environments, variables=variables)
    if analysis.errors:
        return "", analysis.errors
    service = trying.with_inputs(analysis, without_settings(values))
    text = compile_to_hot(service, dict(values), cloud, path).text
    world = service.world
    return "" if world.errors() else text, [*world.diagnostics(), *world.assumed.values()]


def csar_meta(files: Mapping[str, File], root: str) -> dict[str, File]:
    """Unless the design came with its own."""
    if META in files or "TOSCA.meta" in files:
        return {}
    is_new = Analysis(files, root, [], {}).service.module.major == 2
    head = "CSAR-Version: 2.0" if is_new else "TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1"
    text = f"{head}\nCreated-By: Hotplate\nEntry-Definitions: {root}\n"
    return {"TOSCA.meta" if is_new else META: File(text.encode())}
