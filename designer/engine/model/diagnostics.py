"""Rules, and what they report."""

from __future__ import annotations

from collections import Counter
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
RULES: dict[str, Rule] = {}


class Rule(NamedTuple):
    id: str
    severity: Severity
    summary: str


def rule(id: str, severity: Severity, summary: str) -> Rule:
    """Declare a rule. Ids are stable: users silence rules by them."""
    if id in RULES:
        raise ValueError(f"two rules are called {id}")
    RULES[id] = Rule(id, severity, summary)
    return RULES[id]


class Fix(NamedTuple):
    title: str
    operation: dict[str, Any]


class Place(NamedTuple):
    file: str
    line: int
    column: int
    message: str


class Diagnostic(NamedTuple):
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: Severity
    message: str
    node: str | None = None
    fix: Fix | None = None
    related: tuple[Place, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "fix": self.fix._asdict() if self.fix else None,
            "related": [place._asdict() for place in self.related],
        }

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


def only_in(these: list[Diagnostic], those: list[Diagnostic]) -> list[Diagnostic]:
    """The errors and warnings that one side has and the other lacks, wherever their lines went."""

    def key(own: Diagnostic) -> Any:
        return own.rule, own.message, own.node

    others, found = Counter(map(key, those)), []
    for own in these:
        others[key(own)] -= 1
        if others[key(own)] < 0 and own.severity != "info":
            found.append(own)
    return found
