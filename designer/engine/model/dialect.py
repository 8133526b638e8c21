"""What a dialect provides. `Any` stands for its own kinds of analysis and context."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from designer.engine.model.changes import Comparison
from designer.engine.model.context import Editing
from designer.engine.model.graph import Graph
from designer.engine.model.renames import Nodes, Renames
from designer.engine.model.views import (
    Completion,
    Connections,
    Entry,
    FormField,
    Hint,
    Input,
    Outline,
)
from designer.engine.source.bundle import Files
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Path


class View(NamedTuple):
    graph: Graph
    outline: Outline
    form: Callable[[str], FormField]
    """Of the node of a name."""


class Dialect(NamedTuple):
    blank: str
    blank_settings: str
    context: Callable[..., Editing[Any]]
    operations: Mapping[str, Callable[..., object]]
    move_file: Callable[[Any, str, list[str]], None]
    nodes: Callable[[Files, str], Nodes]
    """Raises InputError."""
    view: Callable[[Any, str, str], View | None]
    """Of a file of an analysis, through a lens. None while the file cannot be read."""
    compare: Callable[[Any, Any, Renames], Comparison]
    inputs: Callable[[Any, Iterable[str]], list[Input]]
    form: Callable[[Any, Path, int | None], FormField]
    palette: Callable[[Any, list[str]], list[Entry]]
    complete: Callable[[Any, int, Iterable[str]], tuple[int, list[Completion]]]
    hint: Callable[[Any, int], Hint | None]
    connections: Callable[[Any, str], Connections]
    attributes: Callable[[Any, str], list[str]]
    copy: Callable[[Any, list[str]], str]

    def perform(self, context: Editing[Any], operation: dict[str, Any]) -> None:
        """Raises InputError, after which the workspace is to be thrown away."""
        arguments = {key: value for key, value in operation.items() if key not in ("op", "file")}
        function = self.operations.get(operation.get("op", ""))
        if function is None:
            raise InputError(f"There is no operation {operation.get('op')} for {context.file}.")
        try:
            inspect.signature(function).bind(context, **arguments)
        except TypeError as error:
            raise InputError(f"{operation['op']}: {error}.") from error
        function(context, **arguments)
