"""HOT, as the rest of Hotplate sees a dialect."""

from __future__ import annotations

from collections.abc import Iterable

from designer.engine.hot import catalogue, graph, launch, template
from designer.engine.hot.assist import cursor, forms, palette
from designer.engine.hot.check import Analysis
from designer.engine.hot.compare.designs import compare
from designer.engine.hot.edits import clipboard, connect, values
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.operations import OPERATIONS
from designer.engine.model.dialect import Dialect, View
from designer.engine.model.views import Connections, Input, Link, Neighbour, Outline, Section, Way

_SECTIONS = {
    "parameters": "Values that are asked for when deploying.",
    "conditions": "Tests that switch resources on and off.",
    "outputs": "What the stack reports once it is built.",
}


def _view(analysis: Analysis, file: str, _lens: str) -> View | None:
    stack = analysis.stack_of(file)
    if stack is None:
        return None
    own = stack.template
    sections = [
        Section(
            title, title[:-1], help,
            [Link("", name, [getattr(own.words, title), name]) for name in getattr(own, title)],
        )
        for title, help in _SECTIONS.items()
    ]  # fmt: skip
    return View(
        graph.build(stack),
        Outline("hot", [own.words.resources], list(own.parameters), sections),
        lambda name: forms.Forms(analysis, file, stack).at([own.words.resources, name]),
    )


def _connections(context: Context, source: str) -> Connections:
    existing = {
        name: [Way(way.id, way.title) for way in ways]
        for name, ways in connect.ways_from(context, source).items()
        if len(ways) > 1
    }
    new = connect.new_neighbours(context, source)
    waiting = Way("depends_on", "Only wait for it (depends_on)")
    return Connections(
        existing, [Neighbour(name, Way(own.id, own.title)) for name, own in new], waiting
    )


def _inputs(analysis: Analysis, held: Iterable[str]) -> list[Input]:
    return launch.inputs(analysis.stack, set(held)) if analysis.stack else []


DIALECT = Dialect(
    blank=f"heat_template_version: {catalogue.NEWEST.name}\n\nresources:\n",
    blank_settings="parameters: {}\n",
    context=Context,
    operations=OPERATIONS,
    move_file=values.move_file,
    nodes=lambda files, path: template.load(files, path).resources,
    view=_view,
    compare=compare,
    inputs=_inputs,
    form=forms.form_for,
    palette=lambda context, paths: palette.entries(context.analysis, paths),
    complete=cursor.complete,
    hint=cursor.hint,
    connections=_connections,
    attributes=lambda context, name: forms.attributes_of(context.stack, name),
    copy=clipboard.copy,
)
