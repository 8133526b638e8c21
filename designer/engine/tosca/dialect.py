"""TOSCA, as the rest of Hotplate sees a dialect."""

from __future__ import annotations

from collections.abc import Iterable

from designer.engine.model.context import splice
from designer.engine.model.dialect import Dialect, View
from designer.engine.model.graph import Graph
from designer.engine.model.renames import Nodes
from designer.engine.model.views import Entry, Input, Link, Outline, Section
from designer.engine.source import bundle, documents
from designer.engine.source.bundle import Files
from designer.engine.source.tree import child, entries, string
from designer.engine.tosca import graph, loading, versions
from designer.engine.tosca.assist import cursor, forms
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.compare import compare
from designer.engine.tosca.edits import add, arranging, clipboard, connect, naming, values
from designer.engine.tosca.edits.context import Context
from designer.engine.tosca.running import inputs

_BLANK = f"""\
{documents.TOSCA_KEY}: {versions.NEWEST}

imports:
  - profile: {loading.SIMPLE_PROFILE}

service_template:
  node_templates: {{}}
"""


def _nodes(files: Files, path: str) -> Nodes:
    root = bundle.read(files, path).document.root
    return entries(child(versions.service_in(root), "node_templates"))


def _outline(analysis: Analysis) -> Outline:
    own, key = analysis.service, analysis.service.module.topology_key

    def listed(section: str) -> list[Link]:
        return [Link("", name, [key, section, name]) for name in own.section(section)]

    settings = next(iter(analysis.environments), "")
    sections = [
        Section(
            "inputs", "parameter", "Values that are asked for when deploying.", listed("inputs")
        ),
        Section("outputs", "output", "What the service reports once it runs.", listed("outputs")),
        Section("groups", "group", "Sets of nodes.", listed("groups")),
        Section(
            "policies",
            "policy",
            "Rules for nodes and groups.",
            [Link("", each.name, each.path) for each in own.policies],
        ),
        Section(
            "keyword variables",
            "variable",
            "Words such as a type, chosen outside the template.",
            [Link("", name, [], settings) for name in analysis.variables],
        ),
    ]
    for section, entity in (("relationship_templates", "relationship"), ("workflows", "workflow")):
        if found := listed(section):
            sections.append(Section(f"{entity}s", "", "", found))
    for kind in dict.fromkeys(("node", "data", "capability", "relationship", *versions.KINDS)):
        defined = [
            Link("", name, [f"{kind}_types", name]) for name in own.module.own[f"{kind}_type"]
        ]
        sections.append(Section(f"{kind} types", f"{kind}_type", "", defined))
    return Outline("tosca", [key, "node_templates"], list(own.inputs), sections)


def _drawn(analysis: Analysis, lens: str) -> Graph:
    if lens in ("deploy", "undeploy"):
        return graph.of_plan(getattr(analysis.by_default, lens))
    if lens == "instances":
        return graph.of_instances(analysis.by_default.world)
    return graph.of_types(analysis) if lens == "types" else graph.of_nodes(analysis)


def _view(analysis: Analysis, file: str, lens: str) -> View | None:
    if file != analysis.root:
        analysis = Analysis(analysis.run.files, file, analysis.environments, {})
    if analysis.topology is None:
        return None
    outline = _outline(analysis)
    return View(
        _drawn(analysis, lens),
        outline,
        lambda name: forms.Forms(analysis, file).at([*outline.nodes, name]),
    )


def _palette(context: Context, _paths: list[str]) -> list[Entry]:
    """The design's own types first, then the normative ones, then the modelling profile's."""
    known = context.analysis.module.names("node_type") if context.analysis.module else {}
    found = [
        Entry(
            name,
            graph.category(kind),
            kind.help[:160],
            everyday=not (kind.module.built_in and ("Abstract" in name or "Root" in name)),
        )
        for name, kind in sorted(
            known.items(), key=lambda own: (own[0].startswith("hotplate."), own[1].module.built_in)
        )
    ]
    shipped = entries(child(documents.parse(loading.shipped("modelling.yaml")).root, "node_types"))
    return found + [
        Entry(name, "idea", string(child(pair.value, "description")) or "", everyday=True)
        for name, pair in shipped.items()
        if name not in known
    ]


def _inputs(analysis: Analysis, held: Iterable[str]) -> list[Input]:
    return inputs.describe(analysis, set(held)) if analysis.topology else []


DIALECT = Dialect(
    blank=_BLANK,
    blank_settings="keyword_variables: {}\n",
    context=Context,
    operations={
        "splice": splice,
        "set": values.set_value,
        "unset": values.unset,
        "add_entry": add.add_entry,
        "add_resource": add.add_resource,
        "add_connected": connect.add_connected,
        "connect": connect.connect,
        "disconnect": connect.disconnect,
        "pair": arranging.pair,
        "place": arranging.place,
        "rename": naming.rename,
        "delete": naming.delete,
        "paste": clipboard.paste,
        "extract_parameter": values.extract_parameter,
    },
    move_file=values.move_file,
    nodes=_nodes,
    view=_view,
    compare=compare,
    inputs=_inputs,
    form=forms.form_for,
    palette=_palette,
    complete=cursor.complete,
    hint=cursor.hint,
    connections=connect.connections,
    attributes=cursor.attributes,
    copy=clipboard.copy,
)
