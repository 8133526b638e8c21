"""Edit a bundle's files by path. Each step splices only its own span, and checks its result."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from designer.engine.source import bundle, documents, render
from designer.engine.source.bundle import Files
from designer.engine.source.files import File, NotTextError, Splice
from designer.engine.source.limits import InputError
from designer.engine.source.splicing import Change, Splicer, written_at
from designer.engine.source.style import Style, style_of
from designer.engine.source.syntax import YamlError
from designer.engine.source.tree import (
    Alias,
    Document,
    Lines,
    Map,
    Node,
    Pair,
    Path,
    Scalar,
    Seq,
    child,
    is_null,
    plain,
)


class NeedsConfirmationError(InputError):
    """The edit is possible, and does more than the user may expect."""


class Workspace:
    """The files as they are after the splices so far. The originals are not touched."""

    def __init__(self, files: Files, *, confirmed: bool = False) -> None:
        self.confirmed = confirmed
        self.changed: dict[str, File] = {}
        self.splices: list[Splice] = []
        self._files = files
        self._editors: dict[str, Editor] = {}

    def get(self, path: str, /) -> File | None:
        return self.changed.get(path) or self._files.get(path)

    def near(self, path: str) -> list[str]:
        return sorted({*bundle.paths_near(self._files, path), *self.changed})

    def apply(self, splices: Sequence[Splice]) -> None:
        self.changed |= bundle.changed(self, splices)
        self.splices += splices

    def edit(self, path: str) -> Editor:
        if path not in self._editors:
            self._editors[path] = Editor(self, path)
        return self._editors[path]

    def confirm(self, question: str) -> None:
        if not self.confirmed:
            raise NeedsConfirmationError(question)


class Editor:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path
        self.style: Style = style_of(self.document)
        self._held: tuple[list[Change], list[tuple[Path, Any]]] | None = None
        """Inside `in_bulk`, the changes and their checks that wait for the end of a round."""

    @property
    def document(self) -> Document:
        try:
            return bundle.read(self.workspace, self.path).document
        except YamlError as error:
            file = self.workspace.get(self.path)
            line = Lines(file.text).position(error.offset)[0] if file else 1
            raise InputError(f"{self.path}:{line}: {error} Mend the text first.") from error
        except NotTextError as error:
            raise InputError(f"{self.path}:{error.line}: {error}") from error

    def node(self, *path: str | int) -> Node | None:
        return child(self.document.root, *path)

    def value(self, *path: str | int) -> Any:
        return plain(self.node(*path))

    def change(self, changes: Iterable[Change]) -> None:
        """Several changes at once, each in the offsets of the present text."""
        if self._held:
            self._held[0].extend(changes)
            return
        ordered = sorted(set(changes), reverse=True)
        self.workspace.apply([Splice(self.path, *own) for own in ordered])

    def in_bulk(self, edits: Iterable[tuple[Path, Callable[[], None]]]) -> None:
        """Each makes one `set` or `remove` at its path. Those in one entry keep their order.

        Every edit would read the file again, so a round makes one in each entry at once.
        """
        tangled = any(part.anchors for part in self.document.bases)
        queues: dict[tuple[str | int, ...], list[Callable[[], None]]] = defaultdict(list)
        alone: list[Callable[[], None]] = []
        for path, edit in edits:
            (alone if tangled or len(path) < 3 else queues[tuple(path[:2])]).append(edit)
        for round_ in zip_longest(*queues.values()):
            self._held = [], []
            changes, checks = self._held
            try:
                for edit in filter(None, round_):
                    edit()
            finally:
                self._held = None
            self.change(changes)
            for path, wanted in checks:
                self._verify(path, wanted)
        for edit in alone:
            edit()

    def set_all(self, values: Iterable[tuple[Path, Any]]) -> None:
        self.in_bulk((path, partial(self.set, path, value)) for path, value in values)

    def rewrite(self, texts: Iterable[tuple[Node, str]]) -> None:
        """Put other text in scalars, keeping their quotes."""
        changes = []
        for node, text in texts:
            self._ask_if_shared(node)
            quote = node.style if isinstance(node, Scalar) and node.style in ("'", '"') else ""
            changes.append(
                (*self.document.span(node), render.scalar(text, self.style, flow=True, quote=quote))
            )
        self.change(changes)

    def set(self, path: Path, value: Any, order: Sequence[str] = ()) -> None:
        """Creates what is missing on the way. A new key goes where `order` puts it."""
        wanted = render.meaning(value)
        if self.node(*path) is not None and _same(self.value(*path), wanted):
            return
        self._set(list(path), value, order)
        self._verify(path, wanted)

    def extend(self, path: Path, new: dict[str, Any], order: Sequence[str] = ()) -> None:
        """Add many keys to a map, in three steps however many they are."""
        keys = list(new)
        for key in keys[:1] + keys[-1:]:
            self.set([*path, key], new[key], order)
        parent = self.node(*path)
        if isinstance(parent, Map) and parent.pairs and parent.pairs[-1].name in keys[-1:]:
            splicer, last = Splicer(self.document, self.style), parent.pairs[-1]
            between = {key: new[key] for key in keys if key not in parent.entries}
            if between and not self._borrowed(path):
                self.change([splicer.insert_before(parent, between, last)])
        for key, value in new.items():
            self.set([*path, key], value)

    def append(self, path: Path, value: Any) -> None:
        node = self.node(*path)
        self.set([*path, len(node.items) if isinstance(node, Seq) else 0], value)

    def remove(self, path: Path, steps: Collection[str | int]) -> None:
        """Take these keys or positions out of the map or list at `path`."""
        parent, old = self.node(*path), self.value(*path)
        if not isinstance(parent, Map | Seq):
            return
        rest: Any
        if isinstance(parent, Map):
            rest = {key: own for key, own in old.items() if key not in steps}
            indexes = {n for n, pair in enumerate(parent.pairs) if pair.name in steps}
            written = [pair.written for pair in parent.pairs]
        else:
            rest = [own for n, own in enumerate(old) if n not in steps]
            indexes = {n for n in range(len(old)) if n in steps}
            written = parent.written
        if len(rest) == len(old):
            return
        inherited = any(own.keys() & steps for own in _merged_into(parent))
        if not rest or inherited or self._borrowed(path):
            self._set(list(path), rest, (), whole=True)
        elif self._release([written[n] for n in indexes]):
            self.remove(path, steps)
        else:
            self._ask_along(path)
            self.change(Splicer(self.document, self.style).remove(parent, indexes))
        self._verify(path, rest)

    def _set(
        self, path: list[str | int], value: Any, order: Sequence[str], *, whole: bool = False
    ) -> None:
        document = self.document
        node, splicer = document.root, Splicer(document, self.style)
        if not path or not isinstance(node, Map):
            if not is_null(node) and path:
                raise InputError(f"{self.path} is not a map.")
            start, end = document.span(node) if node else (len(document.text),) * 2
            fresh = "\n" * bool(document.text[:start].rpartition("\n")[2])
            text = render.block(_changed(None, path, value), self.style, 0)
            self.change([(start, end, fresh + text + "\n" * (node is None))])
            return
        for depth, step in enumerate(path):
            assert isinstance(node, Map | Seq)
            self._ask_if_shared(node)
            rest, slot = path[depth + 1 :], _slot(node, step)
            if slot is None or (
                isinstance(slot, Pair) and isinstance(node, Map) and not _owns(node, slot)
            ):
                # A key that a merge brings in is overridden here, and its source left alone.
                new = _changed(plain(slot.value) if slot else None, rest, value)
                key = str(step) if isinstance(node, Map) else None
                self.change(splicer.insert(node, key, new, _successor(node, step, order)))
                return
            written = written_at(node, slot)
            if rest and _can_enter(written, rest[0]):
                node = written
                continue
            target = written.target if isinstance(written, Alias) else written
            new = _changed(plain(target), rest, value)
            if not whole and _same_shape(written, new):
                leaves: Iterable[Any] = new.items() if isinstance(new, dict) else enumerate(new)
                for key, own in leaves:
                    self.set([*path[: depth + 1], key], own)
            elif self._release([written], keep=written):
                self._set(path, value, order, whole=whole)
            else:
                self._ask_if_shared(written)
                self.change([splicer.replace(node, slot, new)])
            return

    def _borrowed(self, path: Path) -> bool:
        """Whether the path passes through an alias or a merge."""
        node = self.document.root
        for step in path:
            assert isinstance(node, Map | Seq)
            slot = _slot(node, step)
            if isinstance(slot, Pair) and isinstance(node, Map) and not _owns(node, slot):
                return True
            assert slot is not None
            node = written_at(node, slot)
            if isinstance(node, Alias):
                return True
        return False

    def _ask_along(self, path: Path) -> None:
        for depth in range(len(path) + 1):
            if node := self.node(*path[:depth]):
                self._ask_if_shared(node)

    def _ask_if_shared(self, node: Node) -> None:
        users = (
            [alias for alias in node.part.aliases if alias.target is node]
            if node in node.part.anchors
            else []
        )
        if users:
            name = node.part.anchors[node]
            self.workspace.confirm(
                f"This is part of &{name}, so it also changes {self._lines(users)}."
            )

    def _release(self, doomed: list[Node], keep: Node | None = None) -> bool:
        """Write out the aliases whose anchors are about to go. True if there were any."""

        def inside(node: Node) -> bool:
            return any(own.start <= node.start and node.end <= own.end for own in doomed)

        orphans = [
            alias
            for alias in (doomed[0].part.aliases if doomed else ())
            if alias.target is not keep and inside(alias.target) and not inside(alias)
        ]
        if orphans:
            self.workspace.confirm(
                f"An anchor here is used on {self._lines(orphans)}, which gets its own copy."
            )
            span = self.document.span
            self.change(
                (*span(own), render.inline(plain(own.target), self.style)) for own in orphans
            )
        return bool(orphans)

    def _lines(self, nodes: Sequence[Node]) -> str:
        document = self.document
        numbers = [str(document.line(node)) for node in nodes[:8]]
        return ("lines " if len(nodes) > 1 else "line ") + ", ".join(numbers)

    def _verify(self, path: Path, wanted: Any) -> None:
        """Unusual YAML may defeat an edit. Then nothing changes, which is better than a guess."""
        if self._held:
            self._held[1].append((path, wanted))
            return
        file = self.workspace.get(self.path)
        try:
            sound = file and _same(plain(child(documents.parse(file.text).root, *path)), wanted)
        except YamlError:
            sound = False
        if not sound:
            where = ".".join(map(str, path))
            raise InputError(
                f"{where} is written in a way that cannot be edited safely. Use the text."
            )


def _same(first: Any, second: Any) -> bool:
    """Equal, with true and 1 told apart."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_same, first, second))
    return repr(first) == repr(second)


def _slot(node: Map | Seq, step: str | int) -> Pair | int | None:
    if isinstance(node, Map):
        return node.entries.get(str(step))
    if not isinstance(step, int) or not 0 <= step <= len(node.items):
        raise InputError(f"The list has no position {step}.")
    return step if step < len(node.items) else None


def _owns(node: Map, pair: Pair) -> bool:
    return not node.part.aliases or any(own is pair for own in node.pairs)


def _merged_into(node: Map | Seq) -> list[dict[str, Pair]]:
    merges = (
        [pair.value for pair in node.pairs if pair.name == "<<"] if isinstance(node, Map) else []
    )
    sources = [
        own for merge in merges for own in (merge.items if isinstance(merge, Seq) else [merge])
    ]
    return [own.entries for own in sources if isinstance(own, Map)]


def _can_enter(node: Node, step: str | int) -> bool:
    """An empty `{}` or `[]` is replaced whole, so that what goes into it can be a block."""
    if isinstance(node, Map):
        return isinstance(step, str) and bool(node.pairs)
    return isinstance(node, Seq) and isinstance(step, int) and bool(node.items)


def _same_shape(node: Node, value: Any) -> bool:
    """Then only the leaves are rewritten, and the comments between them stay."""
    if isinstance(node, Map):
        return isinstance(value, dict) and bool(value) and value.keys() == node.entries.keys()
    return isinstance(node, Seq) and isinstance(value, list) and len(value) == len(node.items) > 0


def _successor(node: Map | Seq, step: str | int, order: Sequence[str]) -> Pair | None:
    if not isinstance(node, Map) or step not in order:
        return None
    later = order[order.index(step) + 1 :]
    return next((pair for pair in node.pairs if pair.name in later), None)


def _changed(old: Any, path: Path, value: Any) -> Any:
    """A copy of `old` with the value at the path."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        listed = list(old) if isinstance(old, list) else []
        listed[step : step + 1] = [
            _changed(listed[step] if step < len(listed) else None, rest, value)
        ]
        return listed
    mapped = dict(old) if isinstance(old, dict) else {}
    mapped[step] = _changed(mapped.get(step), rest, value)
    return mapped
