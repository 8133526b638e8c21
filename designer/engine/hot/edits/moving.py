"""What moving resources between templates needs: copy, paste, extract and inline share it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from designer.engine.hot import references, template
from designer.engine.hot.catalogue import HOT_KEY
from designer.engine.hot.mentions import Mention, mentions
from designer.engine.hot.template import Template
from designer.engine.source import bundle, render, spans
from designer.engine.source.editor import Editor, Workspace
from designer.engine.source.files import File
from designer.engine.source.style import Style
from designer.engine.source.tree import entries

SECTIONS = ("parameters", "conditions", "resources")


class Scratch:
    """A template that is reshaped on the side, before its entries are put where they belong."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.workspace = Workspace({path: File(text.encode())}, confirmed=True)
        self.editor: Editor = self.workspace.edit(path)

    @property
    def template(self) -> Template:
        return template.load(self.workspace, self.path)

    @property
    def text(self) -> str:
        return self.editor.document.text

    def rename(self, section: str, names: dict[str, str]) -> None:
        """All at once, so that two names can even swap."""
        changed = {old: new for old, new in names.items() if old != new}
        own = self.template
        keys = [
            (p.key, changed[p.name])
            for p in entries(self.editor.node(section)).values()
            if p.name in changed
        ]
        uses = [
            (m.node, changed[m.name])
            for m in mentions(own)
            if m.section == section and m.name in changed
        ]
        self.editor.rewrite(keys + uses)

    def relocate(self, to: str) -> None:
        """Keep file references true for a template that will stand at another path."""
        self.editor.rewrite(
            (own.node, bundle.relative(to, own.path))
            for own in references.in_template(self.template.source)
            if not bundle.is_url(own.written) and bundle.resolve(to, own.written) != own.path
        )

    def lifted(self, section: str) -> dict[str, Any]:
        document = self.editor.document
        return {
            name: spans.lift(document, pair)
            for name, pair in entries(self.editor.node(section)).items()
        }


def needs_of(
    source: Template, names: Collection[str], section: str = "resources"
) -> dict[str, list[str]]:
    """These entries, with the conditions and parameters that they use, in the file's order."""
    wanted: dict[str, set[str]] = {own: set() for own in SECTIONS}
    pending = [(section, name) for name in names]
    for where, name in pending:
        if name in getattr(source, where) and name not in wanted[where]:
            wanted[where].add(name)
            if where != "parameters":
                pending += [
                    m[:2] for m in mentions(source, where, name) if m.section != "resources"
                ]
    return {own: [name for name in getattr(source, own) if name in wanted[own]] for own in SECTIONS}


def fragment(
    source: Template, wanted: dict[str, list[str]], style: Style, version: str = ""
) -> str:
    """A template of only these entries, each with its own text and comments."""
    style = Style() if style.json else style
    document, blocks = source.source.document, [f"{HOT_KEY}: {version or source.version.name}"]
    for section, names in wanted.items():
        pairs = entries(source.root.entries[section].value) if names else {}
        if lifted := {name: spans.lift(document, pairs[name]) for name in names}:
            blocks.append(render.entry(section, lifted, style, 0))
    return "\n\n".join(blocks) + "\n"


def outermost(found: Iterable[Mention]) -> list[Mention]:
    """Without calls that stand inside another of them, and last first, so paths stay true."""
    calls = list({own.path: own for own in found}.values())
    paths = {own.path for own in calls}
    return [
        own
        for own in reversed(calls)
        if not any(own.path[:n] in paths for n in range(len(own.path)))
    ]


def depends_on(editor: Editor, name: str) -> list[str]:
    value = editor.value("resources", name, "depends_on")
    return [own for own in (value if isinstance(value, list) else [value]) if isinstance(own, str)]


def set_all_depends_on(editor: Editor, targets: dict[str, list[str]]) -> None:
    editor.in_bulk(
        (["resources", name, "depends_on"], partial(set_depends_on, editor, name, own))
        for name, own in targets.items()
    )


def set_depends_on(editor: Editor, name: str, targets: Iterable[str]) -> None:
    wanted, path = list(dict.fromkeys(targets)), ["resources", name]
    if not wanted:
        editor.remove(path, ["depends_on"])
    elif wanted != depends_on(editor, name):
        editor.set(
            [*path, "depends_on"],
            wanted if len(wanted) > 1 else wanted[0],
            ("depends_on", "properties"),
        )
