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
from designer.engine.source.tree import Node, child, path_at, plain
from designer.engine.tosca import codes
from designer.engine.tosca.check import Analysis, check
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.evaluator import call_of
from designer.engine.tosca.heat.compiler import compile_to_hot
from designer.engine.tosca.heat.output import SETTINGS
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
        editor = workspace.edit(module.path)
        span = module.source.document.span
        editor.change(
            (*span(node), render.inline(value, editor.style))
            for node, value in _resolved(analysis, module)
        )
    context = Context(workspace, root, [], root)
    for node in analysis.service.nodes.values():
        for name, origin in node.shared.items():
            if not child(node.body, "properties", name):
                context.put(
                    [node.module.topology_key, "node_templates", node.name, "properties", name],
                    plain(origin.written.node),
                )
    return {
        path: own
        for path, own in ({**files, **workspace.changed}).items()
        if path not in environments
    }


def _resolved(analysis: Analysis, module: Module) -> Iterator[tuple[Node, Any]]:
    pending = [module.root] if module.root else []
    for node in pending:  # not `walk`, which follows the text and so misses what was replaced
        if isinstance(node, Replaced):
            yield (
                node,
                node.text
                if type(node.value) is float and str(node.value) != node.text
                else node.value,
            )
        pending += [
            *getattr(node, "items", ()),
            *(own.value for own in getattr(node, "entries", {}).values()),
        ]
    document = module.source.document
    for found in module.found.items:
        if found.rule is codes.PORTABILITY and module.major == 1 and call_of(found.node, 1):
            where = path_at(document, document.span(found.node)[0])
            here = (
                analysis.by_default.world.instances(str(where[2]))
                if where[1:2] == ["node_templates"]
                else []
            )
            value = analysis.by_default.world.evaluate(module, found.node, next(iter(here), None))
            if not isinstance(value, str | int | float):
                raise InputError(
                    f"{module.path}:{document.line(found.node)}: This has no value to write "
                    "in. Give its input a default."
                )
            yield found.node, value


def as_hot(
    files: Files, root: str, environments: Sequence[str], values: Mapping[str, Any], cloud: Any,
    variables: Mapping[str, str] | None = None, path: str = "",
) -> tuple[str, list[Diagnostic]]:  # fmt: skip
    """The text is empty if there are errors. It names scripts from `path`, or from the root."""
    analysis = check(files, root, environments, variables=variables)
    if analysis.errors:
        return "", analysis.errors
    service = trying.with_inputs(
        analysis, {key: own for key, own in values.items() if key not in SETTINGS}
    )
    text = compile_to_hot(service, dict(values), cloud, path).text
    problems = service.world.diagnostics()
    return text * all(own.severity != "error" for own in problems), problems


def csar_meta(files: Mapping[str, File], root: str) -> dict[str, File]:
    """Unless the design came with its own."""
    if META in files or "TOSCA.meta" in files:
        return {}
    is_new = Analysis(files, root, [], {}).service.module.major == 2
    head = "CSAR-Version: 2.0" if is_new else "TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1"
    return {
        "TOSCA.meta" if is_new else META: File(
            f"{head}\nCreated-By: Hotplate\nEntry-Definitions: {root}\n".encode()
        )
    }
