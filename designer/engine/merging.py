"""Merge two edits of a design. Nothing is decided for a conflict until someone chooses."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from designer.engine import dialects, discovery
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.rename import rename_resources
from designer.engine.model import renames
from designer.engine.model.renames import Renames
from designer.engine.source import lines, merging
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File, Splice
from designer.engine.source.limits import InputError
from designer.engine.source.lines import Clash


class Tree(NamedTuple):
    files: Mapping[str, File]
    root: str
    environments: list[str]


class Conflict(NamedTuple):
    id: str
    file: str
    about: str
    base: str
    mine: str
    theirs: str
    editable: bool
    """Text of one's own may be chosen, besides a side."""


class Choice(NamedTuple):
    side: str
    """`mine`, `theirs`, or `text`."""
    text: str = ""


class Merge:
    """`tree` is the result once `conflicts` is empty."""

    def __init__(
        self,
        base: Tree,
        mine: Tree,
        theirs: Tree,
        choices: Mapping[str, Choice],
        known: tuple[Renames, Renames] = ({}, {}),
    ) -> None:
        self.conflicts: list[Conflict] = []
        self._choices = choices
        self._sides = [base, mine, theirs]
        if mine.files != theirs.files:
            self._align_names((_renames(base, mine, known[0]), _renames(base, theirs, known[1])))
        paths = {path for own in self._sides for path in own.files}
        files = {path: own for path in sorted(paths) if (own := self._file(path))}
        root = self._whole("", "The root template", [own.root for own in self._sides])
        listed = ["\n".join(own.environments) for own in self._sides]
        chosen = self._sides[self._whole("", "The environments in use", listed)].environments
        self.tree = Tree(files, self._sides[root].root, [own for own in chosen if own in files])
        if not self.conflicts and self.tree.root not in files:
            raise InputError(f"One side deleted {self.tree.root}, which the other made the root.")

    def _ask(self, file: str, about: str, clash: Clash, *, editable: bool) -> Choice | None:
        id = hashlib.sha256(repr((file, about, clash)).encode()).hexdigest()[:16]
        choice = self._choices.get(id)
        if choice is None or (choice.side == "text" and not editable):
            self.conflicts.append(Conflict(id, file, about, *clash, editable))
            return None
        return choice

    def _whole(self, file: str, about: str, keys: list[str], shown: Clash | None = None) -> int:
        """Which side to take: 1 for mine, 2 for theirs."""
        if (agreed := lines.trivially(*keys)) is not None:
            return 1 if agreed == keys[1] else 2
        choice = self._ask(file, about, shown or Clash(*keys), editable=False)
        return 2 if choice and choice.side == "theirs" else 1

    def _align_names(self, renamed: tuple[Renames, Renames]) -> None:
        """Make each rename on all sides, so that it carries the other's edits and references."""
        for path in renamed[0].keys() | renamed[1].keys():
            mine, theirs = (own.get(path, {}) for own in renamed)
            wanted: list[dict[str, str]] = [{}, {}, {}]
            for old in sorted(mine.keys() | theirs.keys()):
                names = [old, mine.get(old, old), theirs.get(old, old)]
                new = names[self._whole(path, f"The new name of {old}", names)]
                for own, name in zip(wanted, names, strict=True):
                    own |= {name: new} if name != new else {}
            self._sides = [
                _renamed(tree, path, own) for tree, own in zip(self._sides, wanted, strict=True)
            ]

    def _file(self, path: str) -> File | None:
        files = [own.files.get(path) for own in self._sides]
        base, mine, theirs = files
        hashes = [own.hash if own else "" for own in files]
        textual = mine and theirs and all(own.is_text for own in files if own)
        if not (mine and theirs and textual) or lines.trivially(*hashes) is not None:
            shown = Clash(*map(_described, files)) if lines.trivially(*hashes) is None else None
            return files[self._whole(path, "The whole file", hashes, shown)]
        is_yaml = discovery.role(self._sides[1].files, path) != "file"
        merge = merging.merge if is_yaml else lines.merge
        text, line = [], 1
        for own in merge(base.text if base else "", mine.text, theirs.text):
            text.append(own if isinstance(own, str) else self._decided(path, line, own))
            line += (own if isinstance(own, str) else own.mine).count("\n")
        return mine.apply([Splice(path, 0, len(mine.text), "".join(text))])

    def _decided(self, path: str, line: int, clash: Clash) -> str:
        choice = self._ask(path, f"Near line {line}", clash, editable=True) or Choice("mine")
        if choice.side != "text":
            return clash.theirs if choice.side == "theirs" else clash.mine
        return choice.text if choice.text[-1:] in ("", "\n") else choice.text + "\n"


def _renamed(tree: Tree, path: str, names: dict[str, str]) -> Tree:
    """As far as this side allows: it may have deleted a resource, or taken its new name."""
    # HOT renames many in one pass over the file.
    at_once = names and dialects.name_of(tree.files, path) == "hot"
    for batch in [names] if at_once else [{old: new} for old, new in names.items()]:
        workspace = Workspace(tree.files, confirmed=True)
        with suppress(InputError):
            dialect, context = dialects.editing(workspace, *tree[1:], path)
            if isinstance(context, Context):
                rename_resources(context, batch)
            else:
                for old, new in batch.items():
                    dialect.perform(context, {"op": "rename", "old": old, "new": new})
            tree = tree._replace(files={**tree.files, **workspace.changed})
    return tree


def _described(file: File | None) -> str:
    if file is None:
        return ""
    return file.text if file.is_text else f"{len(file.data):,} bytes, SHA-256 {file.hash}"


def _renames(old: Tree, new: Tree, known: Renames) -> Renames:
    found = {}
    for path, file in new.files.items():
        former = old.files.get(path)
        if former and former.hash != file.hash and discovery.role(new.files, path) == "template":
            with suppress(InputError):
                before, after = dialects.nodes(old.files, path), dialects.nodes(new.files, path)
                found[path] = renames.between(before, after, known.get(path, {}))
    return found
