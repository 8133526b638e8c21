"""Compare two checked designs."""

from __future__ import annotations

from collections.abc import Iterator

from designer.engine.hot.check import Analysis
from designer.engine.hot.compare.stacks import Walk
from designer.engine.hot.compare.terms import Frame
from designer.engine.model import budget
from designer.engine.model.changes import Comparison, EntryChange, gravity
from designer.engine.model.renames import Renames
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node, entries, plain

MOST_ENTRIES = 200_000
_OF_ENTRIES = ("parameters", "conditions", "outputs", "parameter_defaults", "resource_registry")


def compare(old: Analysis, new: Analysis, renamed: Renames | None = None) -> Comparison:
    """Raises InputError if either root cannot be read."""
    for own in (old, new):
        if own.stack is None or own.run.unreadable:
            raise InputError(str(next(iter(own.run.unreadable.values()))))
    assert old.stack
    assert new.stack
    if new.stack.entries > MOST_ENTRIES:
        raise InputError(f"A comparison follows at most {MOST_ENTRIES:,} nested entries.")
    with budget.fresh(2):
        changes = Walk(renamed or {}).stacks(Frame(old.stack), Frame(new.stack))
    return Comparison(sorted(changes, key=gravity, reverse=True), list(_entries(old, new)))


def _entries(old: Analysis, new: Analysis) -> Iterator[EntryChange]:
    # Both lists start with the root, and their paths differ when two folders are compared.
    roots = {next(iter(new.run.sources)): next(iter(old.run.sources))}
    for path, source in new.run.sources.items():
        former = old.run.sources.get(roots.get(path, path))
        if former is None or former.document is source.document:
            continue
        before, after = _named(former.document.root), _named(source.document.root)
        for name in after | before:
            if name not in before or name not in after:
                yield EntryChange(path, name, "added" if name in after else "removed")
            elif before[name] is not after[name] and plain(before[name]) != plain(after[name]):
                yield EntryChange(path, name, "changed")


def _named(root: Node | None) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for section, pair in entries(root).items():
        if section.lower() in _OF_ENTRIES:
            found |= {f"{section}.{name}": own.value for name, own in entries(pair.value).items()}
        elif section.lower() != "resources":
            found[section] = pair.value
    return found
