"""Merge drafts and versions: their files, and the ids and positions that go with them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from designer.designs import storage
from designer.designs.models import Contents, Draft, Version
from designer.designs.storage import Snapshot
from designer.engine import dialects
from designer.engine.merging import Choice, Merge, Tree
from designer.engine.model.identity import follow
from designer.engine.model.renames import Renames
from designer.engine.source import bundle
from designer.engine.source.limits import InputError


def renamed(old: Contents | Snapshot, new: Contents | Snapshot) -> Renames:
    found = {}
    for path in old.identities.keys() & new.identities.keys():
        names = {id: name for name, id in new.identities[path]["present"].items()}
        before = old.identities[path]["present"]
        found[path] = {was: names[id] for was, id in before.items() if names.get(id, was) != was}
    return found


class Merged(Merge):
    def __init__(
        self, base: Version, mine: Draft | Version, theirs: Version, choices: Mapping[str, Choice]
    ) -> None:
        self._all = first, second, third = [storage.snapshot(own) for own in (base, mine, theirs)]
        known = renamed(first, second), renamed(first, third)
        super().__init__(Tree(*first[:3]), Tree(*second[:3]), Tree(*third[:3]), choices, known)

    def snapshot(self) -> Snapshot:
        base, mine, theirs = self._all
        bundle.check(self.tree.files)
        moved = {id: own for id, own in mine.positions.items() if own != base.positions.get(id)}
        paths = (mine.identities.keys() | theirs.identities.keys()) & self.tree.files.keys()
        identities = {path: self._identities(path) for path in paths}
        return Snapshot(*self.tree, identities, theirs.positions | moved)

    def _identities(self, path: str) -> Any:
        sides = [own.identities[path] for own in self._all[1:] if path in own.identities]
        with suppress(InputError):
            names = list(dialects.nodes(self.tree.files, path))
            ids = sides[0]["present"] | sides[-1]["present"]
            unique = {ids[name]: name for name in names if name in ids}
            present = {name: id for id, name in unique.items()}
            order = [name for name in names if name in present]
            return follow({"present": present, "order": order, "gone": sides[0]["gone"]}, names, {})
        return sides[0]
