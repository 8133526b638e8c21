"""Evaluate one resource, output or condition, noting what it uses and what is wrong with it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from designer.engine.hot import codes, lookalikes
from designer.engine.hot.conditions import Formula
from designer.engine.hot.functions import table
from designer.engine.hot.functions.call import Call, CallError
from designer.engine.hot.values import OMITTED, UNKNOWN, Unknown, afforded, show
from designer.engine.model.diagnostics import Rule, Severity
from designer.engine.model.findings import Findings
from designer.engine.source.tree import Map, Node, Path, Scalar, Seq, child, string

if TYPE_CHECKING:
    from designer.engine.hot.scope import Question, Scope


class Use(NamedTuple):
    """A mention of a resource."""

    kind: str
    name: str
    node: Node
    label: str
    guards: tuple[Formula, ...]
    active: bool
    """Heat surely reads it with the values at hand."""
    attribute: str = ""


class Spot(NamedTuple):
    """Where a value was written, as nearly as that can be told."""

    node: Node
    key: Node | None
    exact: bool
    parameter: str | None


def reads_secret(node: Node, places: list[int]) -> bool:
    """`places` are sorted. An alias can bring in text from anywhere, so then any secret counts."""
    inside = bisect_left(places, node.start) < bisect_left(places, node.end)
    return inside or bool(places and node.part.aliases)


class Evaluator:
    def __init__(self, scope: Scope, *, dormant: bool = False) -> None:
        self.scope = scope
        self.version = scope.template.version
        self.functions = table.for_values(self.version)
        self.found = Findings(dormant=dormant or scope.dormant)
        self.asked: dict[Question, Any] = {}
        """Everything outside the entry that its result depends on."""
        self.uses: list[Use] = []
        self.secrets: list[tuple[str, Node]] = []
        """Each hidden value that was read: its parameter, and where."""
        self.label = ""
        self.guards: tuple[Formula, ...] = ()
        self.failure: Severity | None = None
        """How bad it is when a function fails. A failed output does not fail the stack."""
        self.early = False
        """Heat evaluates this before any attribute has a value."""
        self.index_word = ""
        self.arms: dict[Node, Node | None] = {}
        self.suspects: dict[Node, int] = {}
        self._lists: dict[tuple[Node, int], list[Node]] = {}

    def ask(self, *question: str) -> Any:
        answer, self.asked[question] = self.scope.answer(question)
        return answer

    def value(self, node: Any) -> Any:
        kind = type(node)
        if kind is Scalar:
            value = node.value
            if type(value) is str and "get_" in value:
                lookalikes.check_text(self, node)
            return value
        if kind is Seq:
            return [own for item in node.items if (own := self.value(item)) is not OMITTED]
        entries = node.entries
        if len(entries) == 1:
            for name, pair in entries.items():
                if function := self.functions.get(name):
                    try:
                        return afforded(function(Call(self, node, pair)))
                    except CallError as error:
                        severity = None if error.static else self.failure
                        self.found.add(codes.ARGUMENTS, error.node, str(error), severity)
                        return UNKNOWN
                lookalikes.check_key(self, node, pair)
        elif not lookalikes.TELLING.isdisjoint(entries):
            lookalikes.check_siblings(self, node)
        value = self.value
        return {
            name: own for name, pair in entries.items() if (own := value(pair.value)) is not OMITTED
        }

    def is_call(self, node: Node | None) -> bool:
        return (
            isinstance(node, Map)
            and len(node.entries) == 1
            and (next(iter(node.entries)) in self.functions)
        )

    def truth(self, node: Node) -> bool | None:
        """A condition, by name or written in place. None if it is not known yet."""
        return self.as_truth(self.condition_value(node), node)

    def condition_value(self, node: Node) -> Any:
        saved = self.functions, self.failure, self.early
        self.functions, self.failure, self.early = table.for_conditions(self.version), None, False
        value = self.value(node)
        self.functions, self.failure, self.early = saved
        return value

    def as_truth(self, value: Any, node: Node) -> bool | None:
        if isinstance(value, str):
            defined, result = self.ask("condition", value)
            if not defined:
                names, message = self.scope.template.conditions, f"There is no condition {value}."
                self.found.unknown(codes.UNKNOWN_CONDITION, node, value, names, message)
            return result  # type: ignore[no-any-return]
        if value is None or isinstance(value, bool):
            return value is not False
        if type(value) is not Unknown:
            message = (
                f"A condition is true, false or a condition's name, not {self.show(value, node)}."
            )
            self.found.add(codes.CONDITION, node, message)
        return None

    @contextmanager
    def guarded(self, guard: Formula, *, taken: bool | None) -> Iterator[None]:
        saved = self.guards, self.found.dormant
        self.guards += (guard,)
        self.found.dormant |= taken is not True
        try:
            yield
        finally:
            self.guards, self.found.dormant = saved

    def use(self, kind: str, name: str, node: Node, attribute: str = "") -> None:
        active = not self.found.dormant
        self.uses.append(Use(kind, name, node, self.label, self.guards, active, attribute))

    def show(self, value: Any, node: Node) -> str:
        places = sorted(at.start for _, at in self.secrets)
        return show(value, secret=reads_secret(node, places))

    def locate(self, node: Node, path: Path) -> Spot:
        """Follow a path through the text for as long as it is written out."""
        key, remaining = None, list(path)
        while True:
            while (arm := self.arms.get(node)) is not None:
                node = arm
            if not remaining or self.is_call(node):
                break
            step = remaining[0]
            if isinstance(node, Map) and step in node.entries:
                _, key, node, _ = node.entries[str(step)]
            elif isinstance(node, Seq) and isinstance(step, int):
                kept = self._kept(node)
                if step >= len(kept):
                    break
                key, node = None, kept[step]
            else:
                break
            del remaining[0]
        argument = child(node, "get_param") if self.is_call(node) else None
        return Spot(node, key, not remaining, string(argument) or string(child(argument, 0)))

    def _kept(self, node: Seq) -> list[Node]:
        """Without the items that an `if` leaves out. Each finding in a long list asks for this."""
        key = node, len(self.arms)
        if key not in self._lists:
            self._lists[key] = [own for own in node.items if self.arms.get(own, own) is not None]
        return self._lists[key]

    def report(
        self, rule: Rule, spot: Spot, message: str, severity: Severity | None = None, **more: Any
    ) -> None:
        index = self.suspects.get(spot.node)
        if index is not None and not self.found.dormant and not severity:
            # The lookalike is the cause, and here Heat does refuse it.
            self.found.items[index] = self.found.items[index]._replace(severity="error")
            return
        wide = not isinstance(spot.node, Scalar) and spot.key and not self.is_call(spot.node)
        empty = spot.node.start == spot.node.end
        node = spot.key if spot.key and (wide or empty) else spot.node
        self.found.add(rule, node, message, severity, parameter=spot.parameter, **more)
