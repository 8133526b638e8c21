"""Remove entries from many maps and lists of a file, without parsing it again for each."""

from __future__ import annotations

from functools import reduce
from operator import getitem
from typing import Any

from designer.engine.source.editor import Editor, Workspace
from designer.engine.source.limits import InputError
from designer.engine.source.splicing import Splicer
from designer.engine.source.tree import Map, Seq, entries, items

Removals = dict[tuple[str | int, ...], set[Any]]
"""The keys or positions that go, by the path of their map or list."""


def remove(editor: Editor, removals: Removals) -> None:
    outermost = [
        path
        for path in removals
        if not any(step in removals.get(path[:at], ()) for at, step in enumerate(path))
    ]
    # From the back, so that positions in lists stay true.
    outermost.sort(key=lambda path: [(type(step) is int, step) for step in path], reverse=True)
    partly: Removals = {}
    for path in outermost:
        node = editor.node(*path)
        if len(removals[path]) < len(entries(node) or items(node)):
            partly[path] = removals[path]
        else:
            editor.remove(path, removals[path])
    if len(partly) < 2 or not _at_once(editor, partly):
        for path, steps in partly.items():
            editor.remove(path, steps)


def _at_once(editor: Editor, removals: Removals) -> bool:
    """False, with nothing changed, if anchors or unusual YAML need the editor's care."""
    document, wanted, changes = editor.document, editor.value(), []
    if any(part.anchors or part.repeats for part in document.bases):
        return False
    splicer = Splicer(document, editor.style)
    for path, steps in removals.items():
        node, holder = editor.node(*path), reduce(getitem, path, wanted)
        assert isinstance(node, Map | Seq)
        if isinstance(node, Map) and "<<" in (pair.name for pair in node.pairs):
            return False
        names = [pair.name for pair in node.pairs] if isinstance(node, Map) else range(len(holder))
        changes += splicer.remove(node, {at for at, name in enumerate(names) if name in steps})
        for step in sorted(steps, reverse=True):
            del holder[step]
    trial = Workspace(editor.workspace).edit(editor.path)
    try:
        trial.change(changes)
        is_sound = trial.value() == wanted
    except InputError:
        return False
    if is_sound:
        editor.change(changes)
    return bool(is_sound)
