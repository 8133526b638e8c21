"""What the editor shows of a design, and how that differs from what it was last sent."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from designer.designs import offers, storage
from designer.designs.models import Contents, Draft, Version
from designer.engine import dialects, discovery
from designer.engine.dialects import Analysis, check
from designer.engine.hot.categories import category
from designer.engine.hot.cloud import Cloud
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.graph import Edge, Graph, GraphNode
from designer.engine.model.homes import homes
from designer.engine.model.identity import follow
from designer.engine.model.views import FormField, Outline
from designer.engine.source import bundle
from designer.engine.source.cache import Cache
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.tosca.running import trying

MOST_DIAGNOSTICS = 1000
_SEVERITIES = ("error", "warning", "info")


class Box(NamedTuple):
    """A node on the canvas."""

    id: str
    node: GraphNode
    within: str
    member_category: str
    path: list[str | int] | None
    """Of its form, if it is not one of the design's own nodes."""


class GraphChange(NamedTuple):
    """Edges name nodes by name. With `whole`, the client drops what it had."""

    token: str
    whole: bool
    boxes: list[Box]
    removed_boxes: list[str]
    edges: list[Edge]
    removed_edges: list[Edge]


class FileEntry(NamedTuple):
    path: str
    role: str
    is_text: bool


class MissingFile(NamedTuple):
    path: str
    written: str
    is_url: bool


class Picture(NamedTuple):
    file: str
    root: str
    environments: list[str]
    files: list[FileEntry]
    missing: list[MissingFile]
    diagnostics: list[Diagnostic]
    counts: dict[str, int]
    graph: GraphChange | None
    """Null while the file cannot be read as a template."""
    outline: Outline | None
    positions: dict[str, list[float]]
    form: FormField | None
    """Of the node that was asked for, so that the panel follows an edit in the same reply."""


_sent: Cache[tuple[object, dict[str, Box], set[Edge]]] = Cache(300_000)


def analyse(
    contents: Draft | Version, files: Mapping[str, File], cloud: Cloud | None = None
) -> Analysis:
    ignored = contents.design.project.ignored_rules
    return check(files, contents.root, contents.environments, cloud=cloud, ignore=ignored)


def identify(
    contents: Contents, files: Mapping[str, File], path: str, renamed: Mapping[str, str]
) -> None:
    with suppress(InputError):
        known = contents.identities.get(path)
        current = follow(known, list(dialects.nodes(files, path)), renamed)
        if current is not known:
            contents.identities = contents.identities | {path: current}


def picture(
    contents: Draft | Version,
    file: str = "",
    known: str = "",
    cloud: Cloud | None = None,
    files: Mapping[str, File] | None = None,
    node: str = "",
    lens: str = "",
    values: Mapping[str, Any] | None = None,
) -> Picture:
    files = files or storage.files_of(contents)
    file = file if file in files else contents.root
    analysis = analyse(contents, files, cloud)
    roles = dict.fromkeys(contents.environments, "environment") | {contents.root: "template"}
    entries = [
        FileEntry(path, roles.get(path) or discovery.role(files, path), own.is_text)
        for path, own in sorted(files.items())
    ]
    diagnostics = analysis.diagnostics
    is_template = any(own.path == file and own.role == "template" for own in entries)
    if is_template and file not in analysis.run.sources and file not in analysis.run.unreadable:
        # Nothing uses it yet, so it is checked by itself.
        settings = (
            contents.environments
            if dialects.name_of(files, file) == dialects.name_of(files, contents.root) == "tosca"
            else []
        )
        analysis = check(
            files, file, settings, cloud=cloud, ignore=contents.design.project.ignored_rules
        )
        diagnostics = list({own[:8]: own for own in diagnostics + analysis.diagnostics}.values())
    if lens and dialects.name_of(files, file) == "tosca":
        diagnostics = list(
            {
                own[:8]: own for own in diagnostics + trying.try_out(analysis, lens, values or {})
            }.values()
        )
    view = dialects.of(files, file).view(analysis, file, lens) if is_template else None
    ids = _ids(contents, files, file, view.graph) if view else {}
    change = (
        graph_change(view.graph, ids, known, (type(contents), contents.id, file, lens))
        if view
        else None
    )
    chosen = [name for name, id in ids.items() if id == node and not lens] if node else []
    used = contents.environments
    idle = [own.path for own in entries if own.role == "environment" and own.path not in used]
    listed = sorted(diagnostics, key=lambda own: _SEVERITIES.index(own.severity))[:MOST_DIAGNOSTICS]
    return Picture(
        file,
        contents.root,
        contents.environments,
        entries,
        [
            MissingFile(path, written, bundle.is_url(written))
            for path, written in analysis.run.missing.items()
        ],
        offers.with_environments(listed, files, used, idle),
        {name: sum(own.severity == name for own in diagnostics) for name in _SEVERITIES},
        change,
        view.outline if view else None,
        {
            box.id: contents.positions[box.id]
            for box in (change.boxes if change else ())
            if box.id in contents.positions
        },
        view.form(chosen[0]) if view and chosen else None,
    )


def _ids(
    contents: Draft | Version, files: Mapping[str, File], path: str, drawn: Graph
) -> dict[str, str]:
    if drawn.paths is not None:
        return {own.name: own.name for own in drawn.nodes}
    before = contents.identities
    identify(contents, files, path, {})
    if contents.identities is not before and isinstance(contents, Draft):
        Draft.objects.filter(id=contents.id, revision=contents.revision).update(
            identities=contents.identities
        )
    return contents.identities[path]["present"]  # type: ignore[no-any-return]


def graph_change(
    drawn: Graph, ids: Mapping[str, str], known: str = "", owner: object = None
) -> GraphChange:
    home = homes(drawn)
    boxes = {
        ids[node.name]: Box(
            ids[node.name],
            node,
            home.get(node.name, ""),
            node.member and category(node.member),
            drawn.paths[node.name] if drawn.paths else None,
        )
        for node in drawn.nodes
    }
    edges = drawn.all_edges(blanket=False)
    edge_set = set(edges)
    sent = _sent.get(known)
    _, old_boxes, old_edges = sent if sent and sent[0] == owner else (None, {}, set())
    change = GraphChange(
        known,
        not sent or sent[0] != owner,
        [box for id, box in boxes.items() if old_boxes.get(id) != box],
        list(old_boxes.keys() - boxes.keys()),
        [edge for edge in edges if edge not in old_edges],
        list(old_edges - edge_set),
    )
    if any(change[1:]):
        change = change._replace(token=secrets.token_hex(8))
        _sent.put(change.token, (owner, boxes, edge_set), len(boxes) + len(edges) + 10)
    return change
